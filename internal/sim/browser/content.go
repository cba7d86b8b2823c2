package browser

import (
	"github.com/iossafari/ios-safari/internal/sim/gtk"
	"github.com/iossafari/ios-safari/internal/sim/looks"
	"github.com/iossafari/ios-safari/internal/sim/shim"
)

// WebKitUserContentInjectedFrames, WebKitUserScriptInjectionTime and WebKitUserStyleLevel.
const allFrames, topFrame, atStart, userLevel = 0, 1, 0, 0

// content is what gives pages the model's scripts and styles.
type content struct {
	manager gtk.Value
	styles  [2]style // by the frames that they are for
	// awaiting has an answer for each frame that waits to hear that its touch is over.
	awaiting []func()
}

type style struct {
	css   string
	sheet gtk.Value
}

// newContent has the scripts report to receive. The caller owns a reference to the manager.
func (e engine) newContent(receive func(message string)) *content {
	manager := gtk.Call("webkit_user_content_manager_new")
	gtk.Call("webkit_user_content_manager_add_script", manager, e.script)
	gtk.Call("webkit_user_content_manager_add_script", manager, e.bridge)
	gtk.Call("webkit_user_content_manager_register_script_message_handler_in_world", manager, shim.Handler, shim.Handler)
	manager.On("script-message-received", func(result, _, _ gtk.Value) gtk.Value {
		receive(gtk.Call("jsc_value_to_string", gtk.Call("webkit_javascript_result_get_js_value", result)).TakeText())
		return 0
	})
	c := &content{manager: manager}
	gtk.Call("webkit_user_content_manager_register_script_message_handler_with_reply", manager, shim.TouchHandler, shim.Handler)
	manager.On("script-message-with-reply-received", func(message, reply, _ gtk.Value) gtk.Value {
		gtk.Call("g_object_ref", message)
		gtk.Call("webkit_script_message_reply_ref", reply)
		c.awaiting = append(c.awaiting, func() {
			gtk.Call("webkit_script_message_reply_return_value", reply, message)
			gtk.Call("webkit_script_message_reply_unref", reply)
			gtk.Call("g_object_unref", message)
		})
		return gtk.Handled
	})
	return c
}

// endTouch tells those frames. Running a script would use up the user activation that the tap has given them.
func (c *content) endTouch() {
	for _, answer := range c.awaiting {
		answer()
	}
	c.awaiting = nil
}

func (c *content) setStyles(forAllFrames, forTopFrame string) {
	for frames, css := range [...]string{allFrames: shim.Style + looks.Controls + forAllFrames, topFrame: forTopFrame} {
		old := c.styles[frames]
		if css == old.css {
			continue
		}
		sheet := gtk.Call("webkit_user_style_sheet_new", css, frames, userLevel, 0, 0)
		gtk.Call("webkit_user_content_manager_add_style_sheet", c.manager, sheet)
		if old.sheet != 0 {
			gtk.Call("webkit_user_content_manager_remove_style_sheet", c.manager, old.sheet)
			gtk.Call("webkit_user_style_sheet_unref", old.sheet)
		}
		c.styles[frames] = style{css, sheet}
	}
}
