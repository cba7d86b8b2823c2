package phone

import (
	"context"
	"errors"
	"image"
	"image/color"
	"image/draw"
	"math"
	"sync/atomic"
	"time"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/keyboard"
)

// painting is the display of a phone whose screen cannot be seen. It is the part of the page between Safari's bars, as
// WebKit paints it, with the keyboard's area drawn in.
type painting struct {
	phone *Phone
	last  atomic.Pointer[shape]
}

// shape is what a page can tell of the screen.
type shape struct {
	Viewport   keyboard.Viewport
	PixelRatio float64
}

var darkStripe, lightStripe = color.RGBA{0xd1, 0xd4, 0xda, 0xff}, color.RGBA{0xe9, 0xea, 0xee, 0xff}

func (s shape) handset() keyboard.Handset {
	v := s.Viewport
	points := func(css float64) float64 { return math.Round(css * v.Visual.Scale) }
	size := keyboard.Size{Width: points(v.Visual.Width), Height: points(v.Visual.Height + v.KeyboardHeight())}
	return keyboard.Handset{
		Screen: size, PixelRatio: max(1, int(math.Round(s.PixelRatio))), Page: keyboard.Rect{Width: size.Width, Height: size.Height},
		Band: points(v.Visual.Height), AddressBar: keyboard.Point{X: size.Width / 2, Y: size.Height}, // just out of the picture
	}
}

// Handset is as the page last told it.
func (p *painting) Handset() keyboard.Handset {
	if last := p.last.Load(); last != nil {
		return last.handset()
	}
	return keyboard.IPhoneX()
}

// limit has time for the link to be made, which a picture needs.
func (p *painting) limit() time.Duration { return 2*p.phone.Spec.React + p.phone.Spec.Launch }

func (p *painting) caveat() string {
	return "The page painted this, without Safari's bars. The keyboard's area is hatched. "
}

func (p *painting) measure(ctx context.Context, tab *page.Tab) (now shape, err error) {
	if err := tab.Main().Call(ctx, js.ScreenShape, nil, &now); err != nil {
		return now, err
	}
	// A page can forge these, and they size a picture.
	const mostPoints, mostRatio = 2000, 4
	h := now.handset()
	if min(h.Screen.Width, h.Band) < 1 || max(h.Screen.Width, h.Screen.Height) > mostPoints || h.PixelRatio > mostRatio {
		return now, errors.New("the page gives a size for its viewport that no phone has")
	}
	p.last.Store(&now)
	return now, nil
}

func (p *painting) locate(ctx context.Context, tab *page.Tab) (keyboard.Mapping, error) {
	now, err := p.measure(ctx, tab)
	return keyboard.Mapping{Scale: now.Viewport.Visual.Scale}, err
}

func (p *painting) Grab(ctx context.Context) (*image.RGBA, error) {
	tab, err := p.phone.Tabs.Front(ctx)
	if err != nil {
		return nil, err
	}
	now, err := p.measure(ctx, tab)
	if err != nil {
		return nil, err
	}
	visual, handset := now.Viewport.Visual, now.handset()
	corner := image.Pt(int(math.Round(visual.PageLeft)), int(math.Round(visual.PageTop)))
	shown := image.Rect(0, 0, int(math.Ceil(visual.Width)), int(math.Ceil(visual.Height))).Add(corner)
	painted, err := tab.Painter.Paint(ctx, shown, visual.Scale*float64(handset.PixelRatio))
	if err != nil {
		return nil, err
	}
	picture := image.NewRGBA(image.Rectangle{Max: image.Pt(int(handset.Screen.Width), int(handset.Screen.Height)).Mul(handset.PixelRatio)})
	draw.Draw(picture, picture.Rect, painted, image.Point{}, draw.Src)
	drawKeyboardArea(picture, int(handset.Band)*handset.PixelRatio, handset.PixelRatio)
	return picture, nil
}

// drawKeyboardArea hatches all below top, so that nobody takes it for a picture of the keyboard.
func drawKeyboardArea(picture *image.RGBA, top, ratio int) {
	stripe := 12 * ratio
	for y := top; y < picture.Rect.Dy(); y++ {
		for x := range picture.Rect.Dx() {
			picture.SetRGBA(x, y, [...]color.RGBA{darkStripe, lightStripe}[(x+y)/stripe%2])
		}
	}
}
