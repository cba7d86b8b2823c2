package mcpserver

import (
	"strings"
	"testing"
)

func TestACancelledRequestGetsNoAnswerHoweverThatIsSpelt(t *testing.T) {
	for _, answer := range []string{
		`{"jsonrpc":"2.0","id":7,"result":{}}`,
		`{ "id": 7, "jsonrpc": "2.0", "result": {} }`,
		`{"result":{"id":8},"jsonrpc":"2.0","id":7}`,
	} {
		var out strings.Builder
		s := newStream(&out)
		s.note([]byte(`{"id":7,"method":"tools/call"}`))
		s.note([]byte(`{"method":"notifications/cancelled","params":{"requestId":7}}`))
		const notice = `{"method":"notifications/progress","params":{"id":7}}`
		_, _ = s.Write([]byte(notice))
		_, _ = s.Write([]byte(answer))
		if out.String() != notice || s.unanswered() != 0 {
			t.Errorf("%s: sent %s, and %d requests are open", answer, &out, s.unanswered())
		}
	}
}
