package check

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/rules"
	"github.com/iossafari/ios-safari/keyboard"
)

// editor changes the text of the field under check: first by a key or a value, and then by lines.
type editor struct {
	*recorder
	Options
	wasEmpty bool

	asked, allowed bool // of Options.Edit
	edited         bool
	typed, filled  bool // the text came by the keys, or was set because they cannot give it
}

func (e *editor) mayEdit(ctx context.Context) (bool, error) {
	if e.Edit == nil {
		return true, nil
	}
	if e.asked {
		return e.allowed, nil
	}
	allowed, err := e.Edit(ctx)
	e.asked, e.allowed = true, allowed && err == nil
	return e.allowed, err
}

// typeText types the value, or one key: suggestions appear, and fields are rebuilt, only on input.
func (e *editor) typeText(ctx context.Context) error {
	text := e.textToType()
	if text == "" {
		return nil
	}
	if allowed, err := e.mayEdit(ctx); !allowed {
		return err
	}
	// Typing might end a fault that shows now.
	if err := e.photograph(ctx, e.PictureFindings && slices.ContainsFunc(e.news(), isMisplaced)); err != nil {
		return err
	}
	e.edited = true
	e.TakeBack = e.TakeBack || e.Value == ""
	typingErr := e.enter(ctx, text)
	seen, err := e.look(ctx, rules.Typed)
	if err != nil {
		return err
	}
	// Typing stops when the page takes the focus away, which is a finding and not a failure.
	if typingErr != nil && seen.Scene.Focus == rules.FocusHeld {
		return typingErr
	}
	e.timeline.Subject.Masked = seen.Added > utf8.RuneCountInString(text)
	return nil
}

var lineBreaks = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func (e *editor) textToType() string {
	up, field := e.now(), e.timeline.Subject
	if up.Focus != rules.FocusHeld || !up.Viewport.KeyboardUp() {
		return ""
	}
	text := lineBreaks.Replace(e.Value)
	if !field.Multiline() {
		text = strings.ReplaceAll(strings.Trim(text, "\n"), "\n", " ") // here the return key would submit
	}
	// One key could only shorten a list that is open already, and would scroll a hidden field into view.
	hidden := slices.ContainsFunc(e.news(), func(found rules.Finding) bool { return found.Level == rules.Error && isMisplaced(found) })
	if text == "" && e.Probe && e.wasEmpty && len(up.Popups) == 0 && !hidden {
		return probeFor(field.Traits())
	}
	return text
}

// enter sets a text that this field's keys cannot give, so that one value serves a whole form in any language.
func (e *editor) enter(ctx context.Context, text string) error {
	if e.timeline.Subject.Traits().Kind.Refuse(text) != nil {
		e.filled = true
		return e.field.Call(ctx, js.Fill, page.Args{"value": text}, nil)
	}
	e.typed = true
	_, err := e.Hands.Keys.Type(ctx, e.Tab, phone.Typing{Text: text})
	return err
}

// probeFor is a key that is on the keyboard as it opens, so that it takes one touch.
func probeFor(traits keyboard.Traits) string {
	switch {
	case traits.Kind.IsPad() || traits.Kind == keyboard.NumbersAndPunctuation:
		return "1"
	case traits.Capitals != keyboard.CapitalizeNone:
		return "A"
	}
	return "a"
}
