package phone

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/keyboard"
)

// How many strokes one character may take, and how many of those may give no key at all.
const maxStrokes, maxSilences = 24, 3

// maxTyped is the longest text, in characters. At a second a key it is half an hour on iOS.
const maxTyped = 2000

// Typing is a text for the focused field.
type Typing struct {
	Clear   bool // first empty the field
	Deletes int  // first press the delete key so often
	Text    string
	Submit  bool          // press the return key afterwards
	Delay   time.Duration // after each key
}

// Typed is a text of which the page has seen every key.
type Typed struct {
	Field      string        `json:"field"`
	Keys       keyboard.Kind `json:"keys"`
	Characters int           `json:"typed"`
	Corrected  int           `json:"corrected,omitempty"` // strokes that gave the wrong key, or none
	Inserted   int           `json:"inserted,omitempty"`  // characters that have no key, and so gave the page no key event
	Value      string        `json:"value"`
	Submitted  bool          `json:"submitted,omitempty"`
	Note       string        `json:"note,omitempty"`
}

// keysOf is what a typist has learnt about: the keys lie elsewhere once the phone has turned.
type keysOf struct {
	kind keyboard.Kind
	area keyboard.Rect
}

// typing is one call of Type while it runs.
type typing struct {
	Typing
	keys   Keys
	watch  *page.KeyWatch
	typist *keyboard.Typist
	holds  page.FieldValue
	secret bool
	left   bool
	result Typed
}

// Type touches the keys for a text, and waits for the page to see each. A wrong key is deleted and tried again
// elsewhere. An accented letter or an emoji is inserted. Text that a user could not enter is refused before any touch.
func (k Keys) Type(ctx context.Context, tab *page.Tab, job Typing) (typed Typed, err error) {
	if utf8.RuneCountInString(job.Text) > maxTyped {
		return Typed{}, fmt.Errorf("the text is longer than %d characters. fill sets any text without the keyboard", maxTyped)
	}
	focus, err := typingFocus(ctx, tab)
	if err != nil {
		return Typed{}, err
	}
	job.Text = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(job.Text)
	watch, err := tab.Keyboard.WatchKeys(ctx, focus.Element, job.Text, job.Delay)
	if err != nil {
		return Typed{}, err
	}
	defer func() { err = cmp.Or(err, watch.End(ctx)) }()
	t := &typing{Typing: job, keys: k, watch: watch, holds: watch.Holds}
	t.result = Typed{Field: focus.Selector, Keys: watch.Opening.Attributes.Traits().Kind}
	t.open(watch.Opening)
	if err := t.refusal(); err != nil {
		return Typed{}, fmt.Errorf("nothing was typed in %s: %w", focus.Selector, err)
	}
	if err := t.run(ctx); err != nil {
		k.phone.typists.Delete(keysOf{t.result.Keys, k.phone.Screen.Handset().Keys})
		return Typed{}, fmt.Errorf("typing in %s stopped after %d of %d characters: %w",
			focus.Selector, t.result.Characters, utf8.RuneCountInString(job.Text), err)
	}
	return t.result, nil
}

// typingFocus is the field that the keyboard is up for.
func typingFocus(ctx context.Context, tab *page.Tab) (*page.Focus, error) {
	if tab.Hidden() {
		return nil, errHiddenTab
	}
	focus, err := tab.Keyboard.Focused(ctx)
	if err == nil && (focus == nil || !focus.KeyboardUp || !focus.TextField || focus.NoKeyboard != "") {
		err = fmt.Errorf("there is no keyboard to type on: %s. Open it with keyboard_show", whyNoKeyboard(focus))
	}
	return focus, err
}

// open takes up the typist of the field's keyboard, with what it has learnt so far.
func (t *typing) open(field page.KeyboardOpening) {
	state := field.State()
	t.secret = t.secret || field.Secret
	handset := t.keys.phone.Screen.Handset()
	known, ok := t.keys.phone.typists.Load(keysOf{state.Traits.Kind, handset.Keys})
	if !ok {
		known = keyboard.NewTypist(handset, state)
		t.keys.phone.typists.Store(keysOf{state.Traits.Kind, handset.Keys}, known)
	}
	t.typist = known.(*keyboard.Typist)
	t.typist.Reopen(state, field.Resumed)
}

func (t *typing) refusal() error {
	kind := t.result.Keys
	if kind.IsPad() && (t.Submit || strings.Contains(t.Text, "\n")) {
		return fmt.Errorf("the %s has no return key: tap the form's button", kind)
	}
	for i, c := range []rune(t.Text) {
		// A pad has no key to hold for an accent, and no way to another keyboard.
		if t.lacksKey(c) && (kind.IsPad() || unicode.IsControl(c)) {
			return fmt.Errorf("no key of the %s keyboard gives character %d%s. fill sets any text without the keyboard",
				kind, i+1, t.unlessSecret(", %q", c))
		}
	}
	return nil
}

func (t *typing) lacksKey(c rune) bool { return t.result.Keys.Refuse(string(c)) != nil }

func (t *typing) unlessSecret(format string, a ...any) string {
	if t.secret {
		return ""
	}
	return fmt.Sprintf(format, a...)
}

func (t *typing) run(ctx context.Context) error {
	if t.Clear && t.holds.Value != "" {
		if err := t.clear(ctx); err != nil {
			return err
		}
	}
	for range t.Deletes {
		if err := t.press(ctx, keyboard.Backspace); err != nil {
			return err
		}
	}
	for rest := t.Text; rest != ""; {
		entered, err := t.enterStart(ctx, rest)
		if err != nil {
			return err
		}
		t.result.Characters += utf8.RuneCountInString(entered)
		rest = rest[len(entered):]
	}
	// A line break at the end is often meant to submit, which leaves nothing in the field.
	t.result.Value = t.holds.Value
	if !t.holds.Intact && !strings.HasSuffix(t.Text, "\n") {
		t.result.Note = "The page saw every key, but the field does not hold the text as typed: " +
			"the page or the keyboard changed or moved it."
	}
	t.result.Submitted = t.Submit
	if t.Submit {
		return t.press(ctx, "\n")
	}
	return nil
}

// enterStart presses the key of a text's first character. If it has none, it inserts all that come before the next key,
// since an emoji may be several.
func (t *typing) enterStart(ctx context.Context, text string) (entered string, err error) {
	keyless := strings.IndexFunc(text+" ", func(c rune) bool { return c == ' ' || !t.lacksKey(c) })
	if keyless == 0 || t.left {
		_, size := utf8.DecodeRuneInString(text)
		return text[:size], t.press(ctx, text[:size])
	}
	entered = text[:keyless]
	seen, err := t.watch.Insert(ctx, entered, t.Text)
	t.left, t.holds = seen.Left, seen.Holds
	if seen.Opened != nil {
		t.open(*seen.Opened)
	}
	t.result.Inserted += utf8.RuneCountInString(entered)
	return entered, cmp.Or(err, deadline.Pause(ctx, t.keys.phone.Spec.Quiet)) // for the keyboard to follow the caret
}

// clear selects all that the field holds, and presses the delete key. A mask may leave its own frame.
func (t *typing) clear(ctx context.Context) error {
	if err := t.watch.SelectAll(ctx); err != nil {
		return err
	}
	before := t.holds.Value
	if err := t.press(ctx, keyboard.Backspace); err != nil {
		return err
	}
	if t.holds.Value == before && strings.ContainsFunc(before, func(c rune) bool { return unicode.IsLetter(c) || c >= '1' && c <= '9' }) {
		return fmt.Errorf("the page did not let the field be cleared: it still holds %q", before)
	}
	emptied := t.watch.Opening
	emptied.Before, emptied.Resumed = "", true
	t.open(emptied)
	return nil
}

// press goes on until the page has seen the key, and none that was wrong is left in the field.
func (t *typing) press(ctx context.Context, key string) error {
	var wrong, silences int
	var gave []string
	for range maxStrokes {
		meant := key
		if wrong > 0 {
			meant = keyboard.Backspace
		}
		seen, err := t.stroke(ctx, meant)
		switch {
		case err != nil:
			return err
		case seen.Text == key && wrong == 0:
			return nil
		case seen.Text == meant:
			wrong--
			continue
		case seen.Text == "":
			silences++
		case seen.Inserted:
			wrong += utf8.RuneCountInString(seen.Text)
		}
		t.result.Corrected++
		gave = append(gave, seen.Text)
		if silences == maxSilences {
			break
		}
	}
	return fmt.Errorf("the next key%s was not found: %d touches missed it%s, and %d wrong characters are left in the field. "+
		"Take a screenshot, or use fill", t.unlessSecret(", %q,", key), len(gave), t.unlessSecret(" and gave %q", gave), wrong)
}

// straightQuotes undoes the keyboard's smart punctuation.
var straightQuotes = strings.NewReplacer("‘", "'", "’", "'", "“", `"`, "”", `"`)

func (t *typing) stroke(ctx context.Context, key string) (seen page.KeyReport, err error) {
	if t.left {
		return seen, errors.New("the field lost the focus, and the keyboard went with it")
	}
	stroke := t.typist.Plan(key)
	if stroke == nil {
		return seen, fmt.Errorf("the keyboard that is up now has no key for the next character%s", t.unlessSecret(", %q", key))
	}
	if err := t.watch.Allow(ctx, key); err != nil {
		return seen, err
	}
	if err := t.keys.phone.input.strike(ctx, t, key, stroke); err != nil {
		return seen, err
	}
	if seen, err = t.watch.Next(ctx); err != nil {
		return seen, err
	}
	seen.Text, t.left, t.holds = straightQuotes.Replace(seen.Text), seen.Left, seen.Holds
	t.typist.Saw(stroke, seen.Text)
	if seen.Opened != nil {
		t.open(*seen.Opened)
	}
	return seen, nil
}

func (touches) strike(ctx context.Context, t *typing, _ string, stroke keyboard.Stroke) error {
	return t.keys.touchKeys(ctx, stroke, t.Delay)
}

func (k Keys) touchKeys(ctx context.Context, stroke keyboard.Stroke, delay time.Duration) error {
	for _, at := range stroke {
		if err := cmp.Or(k.finger.tapKey(ctx, at), deadline.Pause(ctx, delay)); err != nil {
			return err
		}
	}
	return nil
}
