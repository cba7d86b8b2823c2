package gtk

import (
	"time"
	"unsafe"

	"github.com/iossafari/ios-safari/keyboard"
)

// GdkEventType.
const (
	motionNotify  = 3
	buttonPress   = 4
	secondPress   = 5
	buttonRelease = 7
	keyPress      = 8
	keyRelease    = 9
	leaveNotify   = 11
	scroll        = 31
)

// Phase is a step of a touch.
type Phase int32

// The phases have the values of their GdkEventTypes.
const (
	Begin  Phase = 37
	Update Phase = 38
	End    Phase = 39
)

// The X keysyms of keys that type no character.
const (
	BackSpace = 0xff08
	Return    = 0xff0d
)

// GdkModifierType.
const shiftMask, metaMask, button1Mask, button2Mask, button3Mask = 1, 1 << 28, 1 << 8, 1 << 9, 1 << 10

type eventHeader struct {
	kind   int32
	window Value
	_      int8
	time   uint32
}

// mouseEvent is GdkEventButton, and GdkEventMotion but for the button.
type mouseEvent struct {
	_             eventHeader
	x, y          float64
	_             Value
	state, button uint32
	_             Value
	rootX, rootY  float64
}

// touchEvent is GdkEventTouch.
type touchEvent struct {
	_            eventHeader
	x, y         float64
	_            Value
	state        uint32
	sequence     Value
	_            int32
	_            Value
	rootX, rootY float64
}

// keyEvent is GdkEventKey.
type keyEvent struct {
	_             eventHeader
	state, keysym uint32
	_             int32
	_             Value
	keycode       uint16
}

// Contact is one report from the touch screen.
type Contact struct {
	Phase Phase
	At    keyboard.Point // on the X screen
	Time  time.Duration  // by the X server's clock, which a busy simulator does not delay
	// Mirror is set when there is a second finger, opposite the first through this point.
	Mirror *keyboard.Point
}

// The X pointer's buttons are all that can be done to the phone.
const (
	FingerButton    = 1
	PrintButton     = 2
	MirrorButton    = 3 // while it is held, a second finger mirrors the first through where it was pressed
	PortraitButton  = 8
	LandscapeButton = 9
	FlightButton    = 10 // turns flight mode on, or off again
)

// TakeInput hands on what the X pointer does, and keeps all real input from the widgets, which would see a mouse and a
// hardware keyboard.
func TakeInput(finger func(Contact), turn func(landscape bool), printPage, switchFlightMode func()) {
	var (
		down   bool
		mirror *keyboard.Point
	)
	Call("gdk_event_handler_set", onEvent(), register(func(event, _, _ Value) Value {
		header, mouse := at[eventHeader](event), at[mouseEvent](event)
		report := func(phase Phase) {
			down = phase != End
			finger(Contact{phase, keyboard.Point{X: mouse.rootX, Y: mouse.rootY}, time.Duration(header.time) * time.Millisecond, mirror})
		}
		switch kind := header.kind; {
		case kind == buttonPress && mouse.button == FingerButton:
			report(Begin)
		case kind == motionNotify && down:
			report(Update)
		case kind == buttonRelease && mouse.button == FingerButton && down:
			report(End)
		case kind == buttonPress && mouse.button == MirrorButton:
			mirror = &keyboard.Point{X: mouse.rootX, Y: mouse.rootY}
		case kind == buttonRelease && mouse.button == MirrorButton:
			mirror = nil
		case kind == buttonPress && (mouse.button == PortraitButton || mouse.button == LandscapeButton):
			turn(mouse.button == LandscapeButton)
		case kind == buttonPress && mouse.button == PrintButton:
			printPage()
		case kind == buttonPress && mouse.button == FlightButton:
			switchFlightMode()
		case (kind < motionNotify || kind > leaveNotify) && kind != scroll:
			Call("gtk_main_do_event", event)
		}
		return 0
	}), 0)
}

// ClaimTouchScreen makes GDK say that there is a touch screen and no mouse, from which WebKit takes the pointer and
// hover media features. It must come before any WebKit object. GDK has no call for it, so this replaces a method.
func ClaimTouchScreen() {
	const touch, keys = 2, 8
	type seatClass struct {
		_            [20]Value // GObjectClass and three signals
		capabilities Value
	}
	at[seatClass](*at[Value](seat())).capabilities = callback(func(Value) Value { return touch | keys })()
}

func seat() Value { return Call("gdk_display_get_default_seat", Call("gdk_display_get_default")) }

// emit sends an event straight to the widget's own handler, past GTK's gesture recognisers.
func emit(widget Value, signal string, kind int32, fill func(event Value)) {
	event := Call("gdk_event_new", int(kind))
	defer Call("gdk_event_free", event)
	header := at[eventHeader](event)
	header.window = Call("g_object_ref", Call("gtk_widget_get_window", widget))
	header.time = uint32(Call("g_get_monotonic_time") / 1000)
	device := "gdk_seat_get_pointer"
	if kind == keyPress || kind == keyRelease {
		device = "gdk_seat_get_keyboard"
	}
	Call("gdk_event_set_device", event, Call(device, seat()))
	fill(event)
	var handled int32
	Call("g_signal_emit_by_name", widget, signal, event, unsafe.Pointer(&handled))
}

// Spot is one place, in a widget's coordinates and in the screen's.
type Spot struct {
	X, Y, ScreenX, ScreenY float64
	// Time is when a finger was there, if that is known. A busy page gets its touches late, and must not take that for speed.
	Time time.Duration
}

// Touch sends one step of a touch to a web view. Each touch has its own positive number.
func Touch(view Value, phase Phase, number int, spot Spot) { touch(view, phase, number, 0, spot) }

// TouchUnheard is Touch with the Meta key, which has the page's scripts hide it.
func TouchUnheard(view Value, phase Phase, number int, spot Spot) {
	touch(view, phase, number, metaMask, spot)
}

func touch(view Value, phase Phase, number int, state uint32, spot Spot) {
	emit(view, "touch-event", int32(phase), func(event Value) {
		e := at[touchEvent](event)
		e.x, e.y, e.rootX, e.rootY, e.sequence = spot.X, spot.Y, spot.ScreenX, spot.ScreenY, Value(number)
		e.state = state
		if spot.Time != 0 {
			at[eventHeader](event).time = uint32(spot.Time.Milliseconds())
		}
	})
}

func mouse(view Value, signal string, kind int32, state, button uint32, spot Spot) {
	emit(view, signal, kind, func(event Value) {
		e := at[mouseEvent](event)
		e.x, e.y, e.rootX, e.rootY, e.state, e.button = spot.X, spot.Y, spot.ScreenX, spot.ScreenY, state, button
	})
}

// Pointer sends a web view one step of a touch as the mouse's third button. An older WebKitGTK makes pointer events only
// for a mouse, and that button gives trusted ones without focusing, selecting or clicking.
func Pointer(view Value, phase Phase, spot Spot) {
	switch phase {
	case Begin:
		mouse(view, "button-press-event", buttonPress, 0, 3, spot)
	case Update:
		mouse(view, "motion-notify-event", motionNotify, button3Mask, 0, spot)
	case End:
		mouse(view, "button-release-event", buttonRelease, button3Mask, 3, spot)
	}
}

// MoveUnheard moves a web view's mouse, and so its :hover. The page's scripts hide mouse events that lack the Meta key.
func MoveUnheard(view Value, spot Spot) { move(view, 0, spot) }

// Move sends a web view the mouse's move that follows a tap.
func Move(view Value, spot Spot) { move(view, metaMask, spot) }

// move claims that the second button is down, which the scripts hide too. After a move with no button WebKit holds all
// further ones back until its next frame, and merges them: see WebPage::mouseEvent.
func move(view Value, state uint32, spot Spot) {
	mouse(view, "motion-notify-event", motionNotify, state|button2Mask, 0, spot)
}

// PressUnheard has WebKit count a first click, for a second that follows a tap which had none.
func PressUnheard(view Value, spot Spot) { mouse(view, "button-press-event", buttonPress, 0, 1, spot) }

// Click sends a web view the press and release that follow that move. The tap may be the second of a pair.
func Click(view Value, spot Spot, second bool) {
	press := int32(buttonPress)
	if second {
		press = secondPress
	}
	mouse(view, "button-press-event", press, metaMask, 1, spot)
	mouse(view, "button-release-event", buttonRelease, metaMask|button1Mask, 1, spot)
}

// Keysym is the X keysym that types a character.
func Keysym(c rune) int { return Call("gdk_unicode_to_keyval", int(c)).Int() }

// PressKey sends a web view the press and release of a key.
func PressKey(view Value, keysym int) {
	keycode, shifted := physicalKey(keysym)
	fill := func(event Value) {
		e := at[keyEvent](event)
		e.keysym, e.keycode = uint32(keysym), keycode
		if shifted {
			e.state = shiftMask
		}
	}
	emit(view, "key-press-event", keyPress, fill)
	emit(view, "key-release-event", keyRelease, fill)
}

// physicalKey finds the keysym on the X keyboard, which gives a page its KeyboardEvent.code.
func physicalKey(keysym int) (keycode uint16, shifted bool) {
	var (
		keys  Value
		count int32
	)
	keymap := Call("gdk_keymap_get_for_display", Call("gdk_display_get_default"))
	if !Call("gdk_keymap_get_entries_for_keyval", keymap, keysym, unsafe.Pointer(&keys), unsafe.Pointer(&count)).Bool() {
		return 0, false
	}
	defer Call("g_free", keys)
	key := at[struct{ keycode, group, level int32 }](keys)
	return uint16(key.keycode), key.level == 1
}
