package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/keyboard"
)

const (
	linesAtOnce = 4
	mostLines   = 45
)

// lineMaker is a way to add lines to a field.
type lineMaker int

const (
	// byReturn is only for an empty field, so that a page which sends on that key has nothing to send.
	byReturn lineMaker = iota
	byEditing
	// byWrapping is for a field in which a line break makes no line.
	byWrapping
)

// writingRules watch the caret, the field's buttons and its bars.
var writingRules = []string{"field-hidden", "pushed-off-top", "action-covered", "top-bar-lost", "gap-above-keyboard"}

func (f *fieldCheck) multiline() bool {
	return f.seen.Field.Type == "textarea" || f.seen.Field.Type == "contenteditable"
}

// usable reports whether a person would go on in the field: it has the keyboard, and can be seen.
func (f *fieldCheck) usable() bool {
	return f.now.Focus == keyboard.FocusHeld && f.now.Viewport.KeyboardUp() && !slices.ContainsFunc(f.findings(), func(found keyboard.Finding) bool {
		return found.Rule == "field-hidden" || found.Rule == "pushed-off-top"
	})
}

// write adds lines until the field stops growing, outgrows the screen, or something goes wrong.
func (f *fieldCheck) write(ctx context.Context) error {
	if !f.Thorough || !f.Probe || !f.multiline() || f.seen.Field.Proxy || !f.usable() || f.Value != "" && !f.TakeBack {
		return nil
	}
	if allowed, err := f.mayEdit(ctx); !allowed {
		return err
	}
	maker, err := f.startWriting(ctx)
	if err != nil {
		return err
	}
	for lines, count := 0, 1; lines < mostLines; {
		before := f.now.Field
		if err := f.addLines(ctx, maker, count); err != nil {
			return err
		}
		lines += count
		found, err := f.lookFor(ctx, f.judgeWriting)
		if err != nil {
			return err
		}
		if hasProblem(found) {
			return f.note(ctx, AfterWriting, explained(found, "It comes with a longer text.", writingFix(found)))
		}
		switch grew := advance(before, f.now.Field) > float64(count)*before.Caret.Height/2; {
		case !f.usable(), f.now.Field.Rect.Height > f.now.Viewport.Layout.Height:
			return nil
		case grew:
			count = linesAtOnce
		case lines == 1 && maker != byWrapping:
			maker, count = byWrapping, linesAtOnce
		default:
			return nil
		}
	}
	return nil
}

func (f *fieldCheck) startWriting(ctx context.Context) (lineMaker, error) {
	var empty bool
	err := f.field.Frame.Call(ctx, js.StartWriting, nil, &empty)
	f.wrote, f.TakeBack = true, true
	switch field := f.seen.Field; {
	case strings.EqualFold(field.EnterKeyHint, "send"):
		return byWrapping, err
	case !empty || field.Traits().Kind.IsPad():
		return byEditing, err
	}
	return byReturn, err
}

func (f *fieldCheck) addLines(ctx context.Context, maker lineMaker, count int) error {
	if maker != byReturn {
		return f.field.Frame.Call(ctx, js.AddLines, page.Args{"lines": count, "wrapped": maker == byWrapping}, nil)
	}
	if err := f.field.Frame.Call(ctx, js.CountBreaks, page.Args{"lines": count}, nil); err != nil {
		return err
	}
	if _, err := f.Hands.Keys.Type(ctx, f.Tab, phone.Typing{Text: strings.Repeat("\n", count)}); err != nil {
		// A page may well take the return key for the end of the typing.
		if focus, unknown := f.Tab.Keyboard.Focused(ctx); unknown != nil || focus != nil && focus.Element.Same(f.field) {
			return fmt.Errorf("writing lines: %w", err)
		}
	}
	return nil
}

func (f *fieldCheck) judgeWriting(scene keyboard.Scene) []keyboard.Finding {
	if scene.Focus != keyboard.FocusHeld {
		return nil
	}
	known := f.findings()
	return slices.DeleteFunc(keyboard.Check(keyboard.Observation{Document: f.seen.Document, Field: f.seen.Field, Before: f.seen.Before, Up: scene}),
		func(found keyboard.Finding) bool {
			return !slices.Contains(writingRules, found.Rule) || slices.ContainsFunc(known, isSame(found))
		})
}

// advance is how far the field has grown, or its caret has gone down in it.
func advance(from, to keyboard.FieldBox) float64 {
	return max(to.Rect.Height-from.Rect.Height, (to.Caret.Y-to.Rect.Y)-(from.Caret.Y-from.Rect.Y))
}

func writingFix(found []keyboard.Finding) string {
	if found[0].Rule == "top-bar-lost" {
		return ""
	}
	return "Cap the field's height by visualViewport.height, with overflow-y: auto. If the page scrolls to the caret itself, " +
		"measure against visualViewport.height and not the window's height."
}

// explained adds to findings when they came about, and puts first a fix that is particular to that.
func explained(findings []keyboard.Finding, when, fix string) []keyboard.Finding {
	for i := range findings {
		findings[i].Message += " " + when
		if fix != "" {
			findings[i].Fix = fix + " " + findings[i].Fix
		}
	}
	return findings
}
