package record

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/jsontext"
	"github.com/iossafari/ios-safari/internal/base/secret"
	"github.com/iossafari/ios-safari/internal/phone/journal"
)

// masked is how the page scripts give the value of a password, card or one-time-code field.
const masked = "•••"

var (
	// typedArgument is what a tool puts into a field. It is a secret if the field is.
	typedArgument = map[string]string{"fill": "value", "type_text": "text", "keyboard_check": "value"}
	// secretArguments are logins, whatever the page.
	secretArguments = map[string][]string{"emulate": {"credentials", "headers"}, "cookies": {"value"}, "storage": {"value"}}
)

func decodeArgs(raw json.RawMessage) map[string]any {
	args := map[string]any{}
	decoder := json.NewDecoder(bytes.NewReader(raw))
	decoder.UseNumber()
	if decoder.Decode(&args) != nil || args == nil {
		return map[string]any{} // the call is refused
	}
	return args
}

func (t *Take) typed() string {
	name, types := typedArgument[t.Tool]
	if !types {
		return ""
	}
	return fmt.Sprint(cmp.Or(decodeArgs(t.Args)[name], any("")))
}

// password is what the call has put into a secret field, with the field's name.
func (t *Take) password(result string) (name, value string) {
	switch field := t.Seen.Field; {
	case t.Client == Person:
	case field != nil && field.Secret:
		return field.Label, t.typed()
	case strings.Contains(result, `"value":"`+masked):
		return "password", t.typed()
	}
	return "", ""
}

// learnLogins tells the phone's keeper of the tokens and passwords that a call is given, before any page has them.
func (t *Take) learnLogins() {
	secrets := t.witness.keeper.Journal.Secrets
	args := decodeArgs(t.Args)
	text := func(name string) string {
		value, _ := args[name].(string)
		return value
	}
	secrets.AddAddress(text("url"))
	switch t.Tool {
	case "emulate":
		_, password, _ := strings.Cut(text("credentials"), ":")
		t.witness.hide(password, "PASSWORD", secret.Typed)
	case "cookies", "storage":
		secrets.AddStored(text("name")+text("key"), text("value"))
	}
}

// typesOpenly reports whether the page has shown that what the call types is no secret.
func (t *Take) typesOpenly(result string) bool {
	if field := t.Seen.Field; field != nil {
		return !field.Secret
	}
	return strings.Contains(result, `"value":`+jsontext.Of(t.typed())) || strings.Contains(result, `"checked":`)
}

func (t *Take) shownArgs(result string) string {
	name, types := typedArgument[t.Tool]
	if !types && secretArguments[t.Tool] == nil {
		return string(t.Args)
	}
	args := decodeArgs(t.Args)
	hidden := secretArguments[t.Tool]
	if types && !t.typesOpenly(result) {
		hidden = []string{name}
	}
	for name := range args {
		if slices.Contains(hidden, name) {
			args[name] = masked
		}
	}
	return jsontext.Of(args)
}

func (t *Take) shownResult(outcome journal.Outcome, result string) string {
	if outcome == journal.Done && secretArguments[t.Tool] != nil && t.Tool != "emulate" {
		return "Left out, since it may hold a login."
	}
	return result
}

var notInName = regexp.MustCompile(`[^A-Z0-9]+`)

// A shell has these already, and a step must not type their values.
var shellVariable = regexp.MustCompile(
	`^(\d|$|(USER|USERNAME|LOGNAME|NAME|HOME|HOST|HOSTNAME|PATH|PWD|MAIL|LANG|LANGUAGE|SHELL|TERM|EDITOR|DISPLAY|CI|UID)$)`)

// Variable names a secret after its label. Within a recording each value, or each field, has a name of its own.
func (w *Witness) Variable(label, identity string) string {
	const longest = 30
	name := notInName.ReplaceAllString(strings.ToUpper(label), "_")
	name = strings.Trim(name[:min(len(name), longest)], "_")
	if shellVariable.MatchString(name) {
		name = strings.TrimSuffix("TYPED_"+name, "_")
	}
	r := w.current.Load()
	if r == nil {
		return name
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if known, ok := r.variables[identity]; ok {
		return known
	}
	free := name
	for n := 2; slices.Contains(r.summary.Variables, free); n++ {
		free = fmt.Sprintf("%s_%d", name, n)
	}
	r.variables[identity], r.summary.Variables = free, append(r.summary.Variables, free)
	return free
}
