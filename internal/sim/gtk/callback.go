package gtk

import (
	"sync"

	"github.com/ebitengine/purego"
)

// Handler receives a signal's first three arguments, without the object, and returns its result.
type Handler func(a, b, c Value) Value

// What a handler of an event returns: whether it dealt with it.
const (
	Unhandled Value = 0
	Handled   Value = 1
)

// A process can make only so many C callbacks, so a few of them dispatch by number to any Go function.
var handlers = struct {
	sync.Mutex
	byID map[Value]Handler
	last Value
}{byID: map[Value]Handler{}}

func register(h Handler) Value {
	handlers.Lock()
	defer handlers.Unlock()
	handlers.last++
	handlers.byID[handlers.last] = h
	return handlers.last
}

func dispatch(id, a, b, c Value) Value {
	handlers.Lock()
	h := handlers.byID[id]
	handlers.Unlock()
	return h(a, b, c)
}

func forget(id Value) {
	handlers.Lock()
	defer handlers.Unlock()
	delete(handlers.byID, id)
}

func once(f func()) Value {
	return register(func(_, _, _ Value) Value {
		f()
		return 0
	})
}

func finish(id Value) Value {
	defer forget(id)
	return dispatch(id, 0, 0, 0)
}

func callback(f any) func() Value {
	return sync.OnceValue(func() Value { return Value(purego.NewCallback(f)) })
}

var (
	onSignal     = callback(dispatch)
	onDisconnect = callback(forget)
	onIdle       = callback(finish)
	onReady      = callback(func(_, _, id Value) { finish(id) })
	onEvent      = callback(func(event, id Value) { dispatch(id, event, 0, 0) })
)

// GConnectFlags. Swapping puts the handler's number first, whatever the signal's arguments are.
const connectAfter, connectSwapped = 1, 2

// On connects a handler to one of the object's signals.
func (v Value) On(signal string, h Handler) { v.connect(signal, h, connectSwapped) }

// After is On for a handler that runs after the object's own.
func (v Value) After(signal string, h Handler) { v.connect(signal, h, connectSwapped|connectAfter) }

func (v Value) connect(signal string, h Handler, flags int) {
	Call("g_signal_connect_data", v, signal, onSignal(), register(h), onDisconnect(), flags)
}

// Post runs f on the main thread. Any goroutine may call it.
func Post(f func()) { Call("g_idle_add_full", 0, onIdle(), once(f), 0) }

// Do is Post, and waits until f has run. The main thread must not call it.
func Do(f func()) {
	done := make(chan struct{})
	Post(func() {
		defer close(done)
		f()
	})
	<-done
}

// PostWhenIdle is Post for a function that must come after all other work.
func PostWhenIdle(f func()) {
	const lowPriority = 300
	Call("g_idle_add_full", lowPriority, onIdle(), once(f), 0)
}

// Evaluate runs a script in a web view's main frame, and calls done once the page has run it or has gone.
func Evaluate(view Value, script string, done func()) {
	Call("webkit_web_view_evaluate_javascript", view, script, len(script), 0, 0, 0, onReady(), once(done))
}

// RoundTrip calls done once a web view's process has handled all that was sent to it, or has gone. Evaluate would do
// that too, but uses up the user activation that a tap has given the page.
func RoundTrip(view Value, done func()) {
	Call("webkit_web_view_can_execute_editing_command", view, "Undo", 0, onReady(), once(done))
}
