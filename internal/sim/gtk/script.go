package gtk

import "unsafe"

// TextFunction evaluates a script in this process, apart from any page, and gives the function that it ends with.
func TextFunction(script string) func(string) string {
	context := Call("jsc_context_new")
	function := Call("jsc_context_evaluate", context, script, len(script))
	return func(text string) string {
		argument := new(Call("jsc_value_new_string", context, text))
		defer Call("g_object_unref", *argument)
		result := Call("jsc_value_function_callv", function, 1, unsafe.Pointer(argument))
		defer Call("g_object_unref", result)
		if Call("jsc_context_get_exception", context) != 0 {
			Call("jsc_context_clear_exception", context)
			return text
		}
		return Call("jsc_value_to_string", result).TakeText()
	}
}
