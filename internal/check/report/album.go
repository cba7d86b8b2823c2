package report

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"html/template"
	"image"
	"image/draw"
	"image/jpeg"
	"image/png"
	"os"
	"path/filepath"

	"github.com/iossafari/ios-safari/internal/base/picture"
	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/rules"
)

// A figure is a picture where the HTML shows it.
type figure struct {
	Caption string
	Name    string       // of its file, which is beside the report
	Source  template.URL // the file's name, or the picture itself

	path string
}

func figureOf(p check.Picture) *figure {
	name := filepath.Base(p.File)
	caption := map[rules.Moment]string{
		rules.BeforeTap: "Before the tap", rules.OwnFocus: "As the page focused it", rules.KeyboardUp: "Keyboard up",
		rules.KeyboardLost: "The page has closed the keyboard", rules.AfterWriting: "After writing some lines",
		rules.AfterDrag: "After a drag", rules.AfterNext: "After Next", rules.AfterClosing: "After the keyboard closed",
		rules.AtRest: "As the page lies",
	}[p.Moment]
	return &figure{cmp.Or(caption, string(p.Moment)), name, template.URL(name), p.File} //nolint:gosec // a name of ours
}

// An album puts pictures into the HTML, so that the report can be sent as one file. It remembers the thumbnails that
// it has made, because a long run writes its report many times.
type album struct{ thumbnails map[string]template.URL }

// embed spends room, in bytes, on the figures in order. If they do not all fit as they are, it makes them small, and
// the last ones stay links to their files.
func (a *album) embed(figures []*figure, room int) error {
	whole := 0
	for _, f := range figures {
		info, err := os.Stat(f.path)
		if err != nil {
			return err
		}
		whole += base64.StdEncoding.EncodedLen(int(info.Size())) * 21 / 20 // the template spells out each +
	}
	source := a.thumbnail
	if whole <= room {
		source = func(path string) (template.URL, error) {
			data, err := os.ReadFile(path)
			return dataURL("image/png", data), err
		}
	}
	for _, f := range figures {
		data, err := source(f.path)
		if room -= len(data) + 4*bytes.Count([]byte(data), []byte("+")); err != nil || room < 0 {
			return err
		}
		f.Source = data
	}
	return nil
}

func (a *album) thumbnail(path string) (template.URL, error) {
	if made, ok := a.thumbnails[path]; ok {
		return made, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", err
	}
	decoded, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		return "", err
	}
	screen := image.NewRGBA(decoded.Bounds())
	draw.Draw(screen, screen.Rect, decoded, image.Point{}, draw.Src)
	var small bytes.Buffer
	if err := jpeg.Encode(&small, picture.Shrink(screen, 2), &jpeg.Options{Quality: 60}); err != nil {
		return "", err
	}
	if a.thumbnails == nil {
		a.thumbnails = map[string]template.URL{}
	}
	a.thumbnails[path] = dataURL("image/jpeg", small.Bytes())
	return a.thumbnails[path], nil
}

func dataURL(kind string, data []byte) template.URL {
	return template.URL("data:" + kind + ";base64," + base64.StdEncoding.EncodeToString(data)) //nolint:gosec // base64 only
}
