package page

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/iossafari/ios-safari/internal/page/js"
)

// transferChunk is how many bytes of a file cross the link in one message.
const transferChunk = 1 << 20

// File is one that a user chooses.
type File struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Modified int64  `json:"lastModified"` // in Unix milliseconds
	Content  []byte `json:"-"`
}

// Upload gives files to the file field that the target is, labels or holds, and names that field. Any other target is
// given to tap, and must then open a chooser.
func (f Forms) Upload(ctx context.Context, t Target, files []File, tap func(Target) error) (field string, err error) {
	args := Args{"files": files, "ms": f.tab.timing.Slide.Milliseconds()}
	element, err := f.tab.CallOn(ctx, t, js.BeginUpload, args, &field)
	if err != nil {
		return "", err
	}
	frame := element.Frame
	if field == "" {
		if err := tap(Target{Element: element}); err != nil {
			return "", err
		}
		if err := frame.Call(ctx, js.BeginUploadToChooser, args, &field); err != nil {
			return "", fmt.Errorf("%s was tapped, but %w", t.Selector, err)
		}
	}
	if field == "" {
		return "", fmt.Errorf("%s was tapped, but no file chooser opened: name the file field, "+
			"its label or the button that opens it", t.Selector)
	}
	for i, file := range files {
		for part := range slices.Chunk(file.Content, transferChunk) {
			if err := frame.Call(ctx, js.AddToUpload, Args{"file": i, "base64": part}, nil); err != nil {
				return "", fmt.Errorf("sending %s: %w", file.Name, err)
			}
		}
	}
	if err := frame.Call(ctx, js.FinishUpload, args, nil); err != nil && !errors.Is(err, ErrNavigated) {
		return "", err
	}
	return field, nil
}
