package standinphone

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
)

// How the inspector protocol of a phone differs from that of the WebKit behind the stand-in.

type message struct {
	ID     int64
	Method string
	Params struct {
		TargetID, Message, Expression string
		TargetInfo                    struct{ TargetID, Type string }
		FrameID                       string
		Frame                         frame
		Cookie                        struct{ Domain string }
	}
	Result struct{ FrameTree *frameTree }
}

// unwrap gives a message, and the one that it carries to or from a target, if any.
func unwrap(data []byte) (outer, inner message) {
	// What cannot be read is left for WebKit to refuse.
	_ = json.Unmarshal(data, &outer)
	_ = json.Unmarshal([]byte(outer.Params.Message), &inner)
	return outer, inner
}

func withoutGesture(command []byte) []byte {
	return bytes.ReplaceAll(command, []byte(`\"emulateUserGesture\":true`), []byte(`\"emulateUserGesture\":false`))
}

// refusalOf answers a command that this phone does not have.
func refusalOf(outer, inner message, habits Habits) (answers [][]byte, refused bool) {
	target := outer.Params.TargetID
	if !habits.Recent || inner.Method != "Page.navigate" && !strings.HasPrefix(target, "frame-") {
		return nil, false
	}
	refusal := fmt.Sprintf(`{"id":%d,"error":{"code":-32601,"message":"'%s' was not found"}}`, inner.ID, inner.Method)
	return [][]byte{
		fmt.Appendf(nil, `{"id":%d,"result":{}}`, outer.ID),
		fmt.Appendf(nil, `{"method":"Target.dispatchMessageFromTarget","params":{"targetId":%q,"message":%q}}`, target, refusal),
	}, true
}

// asTold is what the phone sends in place of one of WebKit's messages.
func asTold(data []byte, habits Habits) [][]byte {
	if !habits.Recent {
		return [][]byte{data}
	}
	outer, inner := unwrap(data)
	switch page := outer.Params.TargetInfo; {
	case inner.Method == "Page.frameScheduledNavigation" || inner.Method == "Page.frameStoppedLoading":
		return nil
	case outer.Method == "Target.targetCreated" && page.Type == "page":
		// A frame has a target, which moves to another process as it does under site isolation.
		const created = `{"method":"Target.targetCreated","params":{"targetInfo":{"targetId":%q,"type":"frame","isProvisional":%t}}}`
		first, next := "frame-1-"+page.TargetID, "frame-2-"+page.TargetID
		return [][]byte{
			data, fmt.Appendf(nil, created, first, false), fmt.Appendf(nil, created, next, true),
			fmt.Appendf(nil, `{"method":"Target.didCommitProvisionalTarget","params":{"oldTargetId":%q,"newTargetId":%q}}`, first, next),
			fmt.Appendf(nil, `{"method":"Target.targetDestroyed","params":{"targetId":%q}}`, first),
		}
	}
	return [][]byte{data}
}
