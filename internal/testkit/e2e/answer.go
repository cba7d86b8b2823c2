package e2e

import (
	"bytes"
	"encoding/json"
	"image"
	"image/color"
	"image/png"
	"regexp"
	"strings"
	"testing"
)

// Answer is a tool's result.
type Answer struct {
	T       testing.TB
	Text    string
	IsError bool
	PNG     []byte
	Notice  string
}

// Has requires each of the phrases in the text.
func (r Answer) Has(phrases ...string) Answer {
	r.T.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(r.Text, phrase) {
			r.T.Errorf("want %q in: %s", phrase, r.Text)
		}
	}
	return r
}

// Lacks forbids each of the phrases in the text.
func (r Answer) Lacks(phrases ...string) Answer {
	r.T.Helper()
	for _, phrase := range phrases {
		if strings.Contains(r.Text, phrase) {
			r.T.Errorf("do not want %q in: %s", phrase, r.Text)
		}
	}
	return r
}

// Is requires exactly this text.
func (r Answer) Is(want string) {
	r.T.Helper()
	if r.Text != want {
		r.T.Errorf("got %s, want %s", r.Text, want)
	}
}

// Picture decodes the result's picture.
func (r Answer) Picture() image.Image {
	r.T.Helper()
	picture, err := png.Decode(bytes.NewReader(r.PNG))
	if err != nil {
		r.T.Fatalf("the result has no picture: %v", err)
	}
	return picture
}

// Decode reads a result's JSON.
func Decode[T any](r Answer) (value T) {
	r.T.Helper()
	if err := json.Unmarshal([]byte(r.Text), &value); err != nil {
		r.T.Fatalf("%v in: %s", err, r.Text)
	}
	return value
}

// DiffID is the id of an action's diff.
func (r Answer) DiffID() string {
	r.T.Helper()
	return Decode[struct{ Diff struct{ ID string } }](r).Diff.ID
}

// Arrival is the result of a navigation.
type Arrival struct {
	URL, Title, Note string
	Status, Page     int
	Redirects        []string `json:"redirected_from"`
	SameDocument     bool     `json:"same_document"`
}

// At requires a navigation's final address and status.
func (r Answer) At(url string, status int) Arrival {
	r.T.Helper()
	got := Decode[Arrival](r)
	if got.URL != url || got.Status != status {
		r.T.Errorf("want %s with status %d, got %s", url, status, r.Text)
	}
	return got
}

// RequirePicture requires a size, and a colour at each of some points.
func RequirePicture(t *testing.T, got image.Image, size image.Point, colours map[image.Point]color.RGBA) {
	t.Helper()
	if got.Bounds().Size() != size {
		t.Fatalf("the picture is %v, not %v", got.Bounds().Size(), size)
	}
	for at, want := range colours {
		if seen := color.RGBAModel.Convert(got.At(at.X, at.Y)); seen != want {
			t.Errorf("the pixel at %v is %v, not %v", at, seen, want)
		}
	}
}

// Ref is the ref on the snapshot's line that starts so.
func (r Answer) Ref(line string) string {
	r.T.Helper()
	found := regexp.MustCompile(regexp.QuoteMeta(line) + ` (@e\d+)`).FindStringSubmatch(r.Text)
	if found == nil {
		r.T.Fatalf("no ref for %s in:\n%s", line, r.Text)
	}
	return found[1]
}

// WithoutRefs replaces the refs' numbers, which depend on the tests before.
func (r Answer) WithoutRefs() Answer {
	r.Text = regexp.MustCompile(`@e\d+`).ReplaceAllString(r.Text, "@e")
	return r
}

// Tells requires each of the phrases in the notice beside a result.
func (r Answer) Tells(phrases ...string) Answer {
	r.T.Helper()
	Answer{T: r.T, Text: r.Notice}.Has(phrases...)
	return r
}

// PixelsOf lists the points of an area.
func PixelsOf(area image.Rectangle) (pixels []image.Point) {
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			pixels = append(pixels, image.Pt(x, y))
		}
	}
	return pixels
}
