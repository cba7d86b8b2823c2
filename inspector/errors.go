package inspector

import (
	"errors"
	"fmt"
)

var (
	// ErrDetached is in the error of a call on a session that is over, though the link is not.
	ErrDetached = errors.New("the inspector is no longer attached to the page")
	// ErrTargetGone is in the error of a call that will never be answered, because the page moved to another process.
	ErrTargetGone = errors.New("the page's process was replaced before it answered")

	errTabClosed = fmt.Errorf("%w: the tab was closed, or its web process ended", ErrDetached)
	errPeerGone  = fmt.Errorf("%w: Safari quit or dropped its inspector connection", ErrDetached)
)

// CommandError is WebKit's refusal of a command.
type CommandError struct {
	Method  string `json:"-"`
	Code    int    `json:"code"` // -32601 unknown method, -32602 bad parameters, -32000 it failed
	Message string `json:"message"`
}

func (e *CommandError) Error() string { return fmt.Sprintf("%s: %s", e.Method, e.Message) }

// IsUnknownMethod reports whether the error is WebKit's for a command that its version does not have.
// See WebKit's InspectorBackendDispatcher.cpp.
func IsUnknownMethod(err error) bool {
	refused, ok := errors.AsType[*CommandError](err)
	return ok && refused.Code == -32601
}

// ScriptError is an exception, or a rejected promise, in evaluated JavaScript.
type ScriptError struct {
	Description string
}

func (e *ScriptError) Error() string { return e.Description }
