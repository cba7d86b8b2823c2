// Package gtk calls WebKitGTK and the libraries under it with no C compiler: they are loaded when the simulator starts,
// so the program also runs where they are absent. All but Post must be called on the main thread.
package gtk

import (
	"fmt"
	"runtime"
	"sync"
	"unsafe"

	"github.com/ebitengine/purego"
	"golang.org/x/sys/unix"
)

// Library is the one file to load; it brings GTK, GLib, Cairo and Pango with it.
const Library = "libwebkit2gtk-4.1.so.0"

// Value is a C argument or result: a pointer or an integer.
type Value uintptr

var (
	library uintptr
	symbols sync.Map
)

// Load loads the libraries.
func Load() error {
	var err error
	if library, err = purego.Dlopen(Library, purego.RTLD_LAZY|purego.RTLD_GLOBAL); err != nil {
		return fmt.Errorf("load WebKitGTK: %w", err)
	}
	if minor := Call("webkit_get_minor_version").Int(); minor < 44 {
		return fmt.Errorf("WebKitGTK %s is too old: upgrade it to 2.44 or later", Version())
	}
	return nil
}

// Version is that of the WebKitGTK which is loaded.
func Version() string {
	part := func(name string) int { return Call("webkit_get_" + name + "_version").Int() }
	return fmt.Sprintf("%d.%d.%d", part("major"), part("minor"), part("micro"))
}

// Init loads the libraries and connects to the display.
func Init() error {
	if err := Load(); err != nil {
		return err
	}
	// JavaScriptCore's collector thread would interrupt this one with a signal, on a Go stack too small for it.
	Call("jsc_options_set_boolean", "useConcurrentGC", false)
	Call("jsc_options_set_boolean", "useJIT", false)
	if !Call("gtk_init_check", 0, 0).Bool() {
		return fmt.Errorf("GTK cannot open the display")
	}
	bindCairo()
	return nil
}

func symbol(name string) uintptr {
	if known, ok := symbols.Load(name); ok {
		return known.(uintptr)
	}
	address, err := purego.Dlsym(library, name)
	if err != nil {
		panic(err)
	}
	symbols.Store(name, address)
	return address
}

// Call calls a C function. Arguments are Values, ints, bools, strings, and pointers for the function to fill.
func Call(function string, args ...any) Value {
	var pinned runtime.Pinner
	defer pinned.Unpin()
	words := make([]uintptr, len(args))
	for i, arg := range args {
		switch arg := arg.(type) {
		case Value:
			words[i] = uintptr(arg)
		case int:
			words[i] = uintptr(arg)
		case bool:
			if arg {
				words[i] = 1
			}
		case string:
			text := &append([]byte(arg), 0)[0]
			pinned.Pin(text)
			words[i] = uintptr(unsafe.Pointer(text))
		case unsafe.Pointer:
			pinned.Pin(arg)
			words[i] = uintptr(arg)
		default:
			panic(fmt.Sprintf("%s: cannot pass a %T to C", function, arg))
		}
	}
	result, _, _ := purego.SyscallN(symbol(function), words...)
	return Value(result)
}

// at views C memory as a Go type.
func at[T any](v Value) *T { return *(**T)(unsafe.Pointer(&v)) }

// Int is the value as a C int.
func (v Value) Int() int { return int(int32(v)) }

// Bool is the value as a gboolean.
func (v Value) Bool() bool { return v.Int() != 0 }

// Text copies the C string that the value points to; "" for NULL.
func (v Value) Text() string { return unix.BytePtrToString(at[byte](v)) }

// TakeText is Text for a string that the caller has to free.
func (v Value) TakeText() string {
	defer Call("g_free", v)
	return v.Text()
}

// Error reads a GError.
func (v Value) Error() (domain string, code int, message string) {
	e := at[struct {
		domain  uint32
		code    int32
		message Value
	}](v)
	return Call("g_quark_to_string", int(e.domain)).Text(), int(e.code), e.message.Text()
}

// Set sets one property of an object.
func (v Value) Set(property string, value any) { Call("g_object_set", v, property, value, 0) }
