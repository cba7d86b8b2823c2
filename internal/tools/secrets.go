package tools

import (
	"encoding/json"
	"slices"

	"github.com/iossafari/ios-safari/internal/base/jsontext"
	"github.com/iossafari/ios-safari/internal/base/secret"
)

// What a tool gives is masked here by the phone's secrets, so that no handler needs to think of them.

// These give what the caller has asked for by name, which is of no use with its secrets masked. Onlookers and traces
// still get it masked.
var revealingTools = []string{"js", "inspector_raw", "cookies", "storage"}

// ownNames are those under which a result has our own words or paths, which a password such as "error" must not garble.
var ownNames = []string{"verdict", "rule", "level", "type", "role", "method", "tool", "check", "time", "path", "device", "kind"}

// reveals is also for a batch, whose steps have been masked one by one.
func (r *runner) reveals() bool {
	return r.wantsSecrets || slices.Contains(revealingTools, r.tool.Name) || r.tool.ofSteps
}

// masked is the result with no secret in its text.
func (r Result) masked(secrets *secret.Masker, own ...string) Result {
	if r.Plain {
		r.Text = secrets.Text(r.Text)
	} else {
		r.Text = secrets.JSON(r.Text, own...)
	}
	return r
}

// asValue is the result's text as a value of JSON.
func (r Result) asValue() (json.RawMessage, error) {
	if r.Plain || !json.Valid([]byte(r.Text)) {
		return jsontext.Compact(r.Text)
	}
	return json.RawMessage(r.Text), nil
}
