package live

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/base/secret"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/phone/journal"
	"github.com/iossafari/ios-safari/internal/record"
	"github.com/iossafari/ios-safari/internal/tools"
	"github.com/iossafari/ios-safari/keyboard"
)

// burstGap is the pause that ends a burst of typing. A burst is told as one call, so that its length does not show.
const burstGap = 700 * time.Millisecond

// An entry is a person's typing in one field. Its text goes into no log: steps have a variable in its place.
type entry struct {
	*page.Description
	tab      *page.Tab
	identity string // the same for as long as the variable is
	began    string // what the field held before
	typed    string
	// parts are masked in what the page logs during the typing. pending are those of a text that may yet turn out to
	// be an ordinary word, whose masking would only garble the logs.
	parts   secret.Masker
	pending []string
}

func (p *person) enter(ctx context.Context, front *page.Tab, focus *page.Focus) error {
	if p.entry != nil && p.entry.Element.Same(focus.Element) {
		return nil
	}
	field, err := front.Reader.Describe(ctx, page.Target{Element: focus.Element})
	if err != nil {
		return err
	}
	held, err := field.Element.Value(ctx)
	if held == "" {
		p.uses[field.Selector]++
	}
	p.entry = &entry{Description: field, tab: front, began: held, identity: fmt.Sprint("field ", field.Selector, p.uses[field.Selector])}
	p.entry.parts.OnlyKnown = true
	return err
}

// typeIn takes keys for as long as they keep coming, and the field keeps the focus.
func (p *person) typeIn(ctx context.Context, in input) error {
	front, focus, err := p.awaitKeyboard(ctx)
	if err == nil {
		err = p.enter(ctx, front, focus)
	}
	if err != nil {
		return err
	}
	e := p.entry
	return p.byHand(ctx, "type_text", args{"selector": e.Selector, "text": ""}, func(ctx context.Context, turn tools.Turn) error {
		name := p.session.Witness().Variable(e.Label, e.identity)
		typed := &record.Entry{Field: e.Selector, Secret: e.Secret}
		turn.Told.Step = &record.Step{Tool: "fill", Args: args{"selector": e.Selector, "value": record.Variable(name)}, Entry: typed}
		defer func() { typed.Text = e.typed }()
		for more := true; more; in, more = p.nextKey(ctx, turn.Phone) {
			err := p.strike(ctx, turn, in)
			p.hide(ctx, turn.Phone, name)
			if err != nil {
				return cmp.Or(context.Cause(ctx), fmt.Errorf("a key did not reach %s", e.Selector)) // err may quote the key
			}
		}
		return nil
	})
}

func (p *person) nextKey(ctx context.Context, ph *phone.Phone) (input, bool) {
	in, ok := p.next(ctx, time.After(burstGap))
	if !ok {
		return in, false
	}
	if in.Do == "type" || in.Do == "paste" || in.Do == "backspace" || in.Do == "down" && keyAt(ctx, ph, in.point(ph)) == textKey {
		if focus, _ := p.entry.tab.Keyboard.Focused(ctx); focus != nil && focus.KeyboardUp && focus.Element.Same(p.entry.Element) {
			return in, true
		}
	}
	p.putBack = &in
	return in, false
}

// strike taps the phone's own key if it has one for the text, so that the page gets what it would from a finger.
func (p *person) strike(ctx context.Context, turn tools.Turn, in input) (err error) {
	e, ph := p.entry, turn.Phone
	e.conceal(ph, e.typed+in.Text)
	if _, size := utf8.DecodeLastRuneInString(e.typed); in.Text == "" {
		e.conceal(ph, e.typed[:len(e.typed)-size])
	}
	switch {
	case in.Do == "down":
		// The page may log the key before it can be asked which that was.
		for plane := range keyboard.Symbols + 1 {
			for _, key := range ph.Screen.Handset().Layout(e.Attributes.Traits().Kind, plane) {
				if key.Area.Contains(in.point(ph)) {
					e.conceal(ph, e.typed+key.Text)
					e.conceal(ph, e.typed+strings.ToUpper(key.Text))
				}
			}
		}
		_, err = p.follow(ctx, turn, in, true)
		e.conceal(ph, "")
		err = cmp.Or(err, deadline.Pause(ctx, ph.Spec.Quiet)) // for the page to take the key
	case in.Do == "backspace":
		_, err = turn.Hands.Keys.Type(ctx, e.tab, phone.Typing{Deletes: 1})
	case in.Do == "paste" || e.Attributes.Traits().Kind.Refuse(in.Text) != nil:
		err = e.Element.Insert(ctx, in.Text)
	default:
		_, err = turn.Hands.Keys.Type(ctx, e.tab, phone.Typing{Text: in.Text})
	}
	return err
}

// conceal covers the time in which a page is likely to log a text, or its last key.
func (e *entry) conceal(ph *phone.Phone, text string) {
	e.pending = append(e.pending, text)
	if e.isPrivate() {
		for _, text := range e.pending {
			journal.AddParts(&e.parts, text)
		}
		e.pending = nil
	}
	ph.Journal.Conceal(ph.Spec.Grace(), &e.parts)
}

func (e *entry) isPrivate() bool {
	return e.Secret || e.Attributes.Type == "email" || e.Attributes.Type == "tel" || secret.Distinctive(e.typed)
}

// hide has the field's new text masked from now on.
func (p *person) hide(ctx context.Context, ph *phone.Phone, name string) {
	e := p.entry
	held, err := e.Element.Value(ctx)
	if err != nil {
		return // the page has gone
	}
	e.typed = added(e.began, held)
	e.conceal(ph, e.typed)
	if e.Secret || secret.Distinctive(e.typed) {
		ph.Journal.Private.Edit(e.identity, secret.Known{Value: e.typed, StandIn: "${" + name + "}", Name: e.Label}, false)
	}
}

// added is the part of a text that is new, between the start and the end that it shares with what was there before.
func added(before, now string) string {
	old, text := []rune(before), []rune(now)
	for len(old) > 0 && len(text) > 0 && old[0] == text[0] {
		old, text = old[1:], text[1:]
	}
	for len(old) > 0 && len(text) > 0 && old[len(old)-1] == text[len(text)-1] {
		old, text = old[:len(old)-1], text[:len(text)-1]
	}
	return string(text)
}
