package check

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/rules"
)

const (
	linesAtOnce = 4
	mostLines   = 45
)

// lineMaker is a way to add lines to a field.
type lineMaker int

const (
	// byReturn is only for an empty field, on a page that is thrown away: that key may do anything.
	byReturn lineMaker = iota
	byEditing
	// byWrapping is for a field in which a line break makes no line.
	byWrapping
	// byDrawing is for an editor that may not be edited. It gets room for lines above its text, which only a style makes.
	byDrawing
)

// write adds lines until the field stops growing, outgrows the screen, or something goes wrong.
func (e *editor) write(ctx context.Context) error {
	field, keepsValue := e.timeline.Subject, e.Value != "" && !e.TakeBack
	if !e.Thorough || !e.Probe || keepsValue || !field.Multiline() || field.Proxy || !e.timeline.CanGoOn() {
		return nil
	}
	allowed, err := e.mayEdit(ctx)
	maker := byDrawing
	if allowed {
		maker, err = e.startWriting(ctx)
	} else if field.Type != "contenteditable" {
		return err // a textarea grows only by its page's script, which would have to hear of an edit
	}
	if err != nil {
		return err
	}
	for lines, count := 0, 1; lines < mostLines; {
		before := e.now().Field
		if err := e.addLines(ctx, maker, count); err != nil {
			return err
		}
		lines += count
		if _, err := e.look(ctx, rules.AfterWriting); err != nil {
			return err
		}
		if slices.ContainsFunc(e.news(), rules.Finding.IsProblem) {
			return e.photographNews(ctx)
		}
		switch grew := advance(before, e.now().Field) > float64(count)*before.Caret.Height/2; {
		case !e.timeline.CanGoOn(), e.now().Field.Rect.Height > e.now().Viewport.Layout.Height:
			return nil
		case grew:
			count = linesAtOnce
		case lines == 1 && maker < byWrapping:
			maker, count = byWrapping, linesAtOnce
		default:
			return nil
		}
	}
	return nil
}

func (e *editor) startWriting(ctx context.Context) (lineMaker, error) {
	var empty bool
	err := e.field.Frame.Call(ctx, js.StartWriting, nil, &empty)
	e.edited, e.TakeBack = true, true
	switch field := e.timeline.Subject; {
	case strings.EqualFold(field.EnterKeyHint, "send"):
		return byWrapping, err
	case !empty || e.LivesOn || field.Traits().Kind.IsPad():
		return byEditing, err
	}
	return byReturn, err
}

func (e *editor) addLines(ctx context.Context, maker lineMaker, count int) error {
	if maker == byDrawing {
		return e.field.Frame.Call(ctx, js.DrawLines, page.Args{"lines": count}, nil)
	}
	if maker != byReturn {
		return e.field.Frame.Call(ctx, js.AddLines, page.Args{"lines": count, "wrapped": maker == byWrapping}, nil)
	}
	if _, err := e.Hands.Keys.Type(ctx, e.Tab, phone.Typing{Text: strings.Repeat("\n", count)}); err != nil {
		// A page may well take the return key for the end of the typing.
		if focus, unknown := e.Tab.Keyboard.Focused(ctx); unknown != nil || focus != nil && focus.Element.Same(e.field) {
			return fmt.Errorf("writing lines: %w", err)
		}
	}
	return nil
}

// advance is how far the field has grown, or its caret has gone down in it.
func advance(from, to rules.FieldBox) float64 {
	return max(to.Rect.Height-from.Rect.Height, (to.Caret.Y-to.Rect.Y)-(from.Caret.Y-from.Rect.Y))
}
