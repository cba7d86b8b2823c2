package endpoint

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"image"
	"image/jpeg"
	"image/png"
	"math"
	"strings"

	"golang.org/x/image/draw"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/base/picture"
	"github.com/iossafari/ios-safari/keyboard"
)

type snapshotParams struct {
	Rect    keyboard.Rect
	OfPage  bool // the rectangle is of the document, and not of the viewport
	CSS     bool // one pixel for each of CSS, and not for each of the screen
	JPEG    bool
	Quality int
}

// snapshot is Page.snapshotRect, in the scale and the format that the client wants.
func (f *frontend) snapshot(ctx context.Context, p snapshotParams) (any, error) {
	// The client knows the viewport's size only in points, and a page that is zoomed out shows more than that.
	if shown := f.phone.Screen.Handset().Page; !p.OfPage && p.Rect == (keyboard.Rect{Width: shown.Width, Height: shown.Height}) {
		viewport, err := f.tab.Viewport(ctx)
		if err != nil {
			return nil, err
		}
		p.Rect.Width, p.Rect.Height = viewport.Layout.Width, viewport.Layout.Height
	}
	whole := func(length float64) int { return int(math.Round(length)) }
	params := inspector.Params{
		"x": whole(p.Rect.X), "y": whole(p.Rect.Y), "width": whole(p.Rect.Width), "height": whole(p.Rect.Height),
		"coordinateSystem": map[bool]string{true: "Page", false: "Viewport"}[p.OfPage],
	}
	var taken struct{ DataURL string }
	if err := f.tab.Command(ctx, "Page.snapshotRect", params, &taken, 0); err != nil {
		return nil, err
	}
	_, encoded, _ := strings.Cut(taken.DataURL, ",")
	if !p.CSS && !p.JPEG {
		return map[string]string{"data": encoded}, nil
	}
	shot, err := png.Decode(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
	if err != nil {
		return nil, err
	}
	if p.CSS {
		small := image.NewRGBA(image.Rect(0, 0, whole(p.Rect.Width), whole(p.Rect.Height)))
		draw.BiLinear.Scale(small, small.Rect, shot, shot.Bounds(), draw.Src, nil)
		shot = small
	}
	if !p.JPEG {
		data, err := picture.PNG(shot)
		return map[string][]byte{"data": data}, err
	}
	var data bytes.Buffer
	err = jpeg.Encode(&data, shot, &jpeg.Options{Quality: cmp.Or(p.Quality, 80)})
	return map[string][]byte{"data": data.Bytes()}, err
}
