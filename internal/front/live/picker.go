package live

import (
	"context"
	"errors"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/tools"
)

var errNoPicker = errors.New("the field’s picker has closed: tap the field again")

// A chosenFile is one from the person's computer.
type chosenFile struct {
	page.File
	Base64 []byte
}

// shownPicker is the open picker, which the view answers with the browser's own.
type shownPicker struct {
	page.Picker
	Label string `json:"label"`
	// Selector tells one field's from the next.
	Selector string `json:"selector"`
}

func findPicker(ctx context.Context, front *page.Tab) (*shownPicker, error) {
	open, err := front.Aimer.OpenPicker(ctx)
	if err != nil || open == nil {
		return nil, err
	}
	field, err := front.Reader.Describe(ctx, page.Target{Element: open.Element})
	if err != nil {
		return nil, err
	}
	return &shownPicker{*open, field.Label, field.Selector}, nil
}

// answerPicker gives the open picker the person's value or files, or closes it.
func (p *person) answerPicker(ctx context.Context, in input) error {
	ph := p.keeper.Current()
	if ph == nil {
		return errNoPicker
	}
	front, err := ph.Tabs.Front(ctx)
	if err != nil {
		return err
	}
	open, err := findPicker(ctx, front)
	switch {
	case err != nil:
		return err
	case open == nil || open.Selector != in.ID:
		return errNoPicker
	case in.Do == "unpick":
		defer signal(p.stirred)
		return open.Close(ctx)
	case open.Type == "file":
		return p.upload(ctx, front, open, in.Files)
	}
	return p.call(ctx, "fill", args{"selector": open.Selector, "value": in.Text})
}

func (p *person) upload(ctx context.Context, front *page.Tab, open *shownPicker, chosen []chosenFile) error {
	files, names := []page.File{}, []string{}
	for _, file := range chosen {
		file.Content = file.Base64
		files, names = append(files, file.File), append(names, file.Name)
	}
	// A browser does not tell where a file is, so the step has its name, for a replay in the folder that holds it.
	return p.byHand(ctx, "upload", args{"selector": open.Selector, "paths": names}, func(ctx context.Context, _ tools.Turn) error {
		_, err := front.Forms.Upload(ctx, page.Target{Element: open.Element}, files, func(page.Target) error { return errNoPicker })
		return err
	})
}
