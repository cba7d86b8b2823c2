package gtk

import (
	"sync"
	"unsafe"

	"github.com/iossafari/ios-safari/keyboard"
)

type cairoBox struct{ x, y, width, height int32 }

func (b cairoBox) rect() keyboard.Rect {
	return keyboard.Rect{X: float64(b.x), Y: float64(b.y), Width: float64(b.width), Height: float64(b.height)}
}

// damaged holds the handlers by GdkWindow, since GDK passes its callback no data.
var damaged = map[Value]func(keyboard.Rect){}

var onDamage = callback(func(window, region Value) {
	boxes := make([]cairoBox, Call("cairo_region_num_rectangles", region).Int())
	for i := range boxes {
		Call("cairo_region_get_rectangle", region, i, unsafe.Pointer(&boxes[i]))
	}
	Call("cairo_region_subtract", region, region)
	for _, box := range boxes {
		if handle := damaged[window]; handle != nil {
			handle(box.rect())
		}
	}
})

// TakeDamage hands each part of a widget that needs painting to handle, and keeps GTK from painting it.
func TakeDamage(widget Value, handle func(keyboard.Rect)) {
	widget.After("realize", func(_, _, _ Value) Value {
		window := Call("gtk_widget_get_window", widget)
		damaged[window] = handle
		Call("gdk_window_set_invalidate_handler", window, onDamage())
		return 0
	})
	widget.On("unrealize", func(_, _, _ Value) Value {
		delete(damaged, Call("gtk_widget_get_window", widget))
		return 0
	})
}

// Place gives a child of a GtkLayout its box now. GTK would wait for its next frame.
func Place(layout, child Value, r keyboard.Rect) {
	box := &cairoBox{int32(r.X), int32(r.Y), int32(r.Width), int32(r.Height)}
	Call("gtk_widget_set_size_request", child, int(box.width), int(box.height))
	Call("gtk_layout_move", layout, child, int(box.x), int(box.y))
	Call("gtk_widget_get_preferred_size", child, 0, 0) // GTK warns of an allocation without it
	Call("gtk_widget_size_allocate", child, unsafe.Pointer(box))
}

// A window that has been destroyed has a scale of 1 on any screen.
var unscaledWindow = sync.OnceValue(func() Value {
	const inputOnly, child = 1, 2
	attributes := &struct {
		_                      Value
		_, _, _, width, height int32
		class                  int32
		_                      Value
		kind                   int32
		_                      [4]Value
	}{width: 1, height: 1, class: inputOnly, kind: child}
	window := Call("g_object_ref", Call("gdk_window_new", 0, unsafe.Pointer(attributes), 0))
	Call("gdk_window_destroy", window)
	return window
})

// SetCoarse has a web view paint one pixel for each of its own, or again as many as the screen has. WebKit asks the
// widget's window for the number when told that it has changed, so another window answers for that moment.
func SetCoarse(view Value, coarse bool) {
	if window := Call("gtk_widget_get_window", view); coarse {
		Call("gtk_widget_set_window", view, unscaledWindow())
		defer Call("gtk_widget_set_window", view, window)
	}
	Call("g_object_notify", view, "scale-factor")
}
