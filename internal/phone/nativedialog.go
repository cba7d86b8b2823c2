package phone

import (
	"context"
	"image"
	"slices"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/keyboard"
)

const (
	// maxNativeDialogs stops at a page that opens one dialog after another.
	maxNativeDialogs = 10
	// alertWidth is that of the system's alerts, in points. It has not been confirmed on iOS.
	alertWidth = 270
)

// CloseNativeDialogs frees a tab that opened a dialog before it was attached, and so before the page scripts could
// take it. The page then answers nothing until a button is tapped. A busy page is as silent and can draw a dialog of
// its own, so whenever there is a doubt nothing is tapped.
func (f Finger) CloseNativeDialogs(ctx context.Context, tab *page.Tab) {
	ph := f.phone
	if ph.Spec.Need(device.Screen) != nil {
		return
	}
	var tapped *image.RGBA
	for range maxNativeDialogs {
		ph.Tabs.CatchUp(ctx, tab)
		if tab.HasAnswered() || ph.Tabs.hadScripts(tab) {
			return
		}
		screen, err := ph.Screen.Screenshot(ctx)
		if err != nil || tapped != nil && !ph.Screen.differ(tapped, screen) {
			return
		}
		cancel, ok := firstDialogButton(screen, ph.Screen.Handset())
		if !ok || tab.HasAnswered() || f.Tap(ctx, cancel) != nil {
			return
		}
		tapped = screen
		ph.Journal.NativeDialog(IDOf(tab), tab.Listed().URL)
	}
}

// noteScripted remembers where a tab is as it is let go of.
func (t *Tabs) noteScripted(tab *page.Tab, listed []inspector.Page) {
	if !tab.HasAnswered() {
		return
	}
	urls := []string{tab.Navigator.LoadedURL()}
	if at := slices.IndexFunc(listed, tab.Listed().Same); at >= 0 {
		urls = append(urls, listed[at].URL)
	}
	t.scripted.Store(IDOf(tab), urls)
}

// hadScripts reports whether the tab is where it was let go of. The page scripts then still take its dialogs.
func (t *Tabs) hadScripts(tab *page.Tab) bool {
	urls, known := t.scripted.Load(IDOf(tab))
	_, now, _ := t.Locate(IDOf(tab))
	return known && slices.Contains(urls.([]string), now.URL)
}

// firstDialogButton finds Cancel or Close: the start of the lowest words in the system's blue, on a pale card of an
// alert's width in the middle of a dimmed page.
func firstDialogButton(screen *image.RGBA, handset keyboard.Handset) (at keyboard.Point, ok bool) {
	const lineHeight, margin = 16, 4
	ratio := handset.PixelRatio
	top, width := int(handset.Page.Y)*ratio, screen.Rect.Dx()
	var words image.Rectangle
	for y := int(handset.Page.Bottom())*ratio - 1; y >= top && (words.Empty() || y > words.Max.Y-lineHeight*ratio); y-- {
		for x := range width {
			if isSystemBlue(screen.RGBAAt(x, y)) {
				words = words.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	if words.Empty() {
		return at, false
	}
	y := (words.Min.Y + words.Max.Y) / 2
	pale := func(x int) bool {
		c := screen.RGBAAt(x, y)
		return min(c.R, c.G, c.B) > 225
	}
	left, right, sliver := (width-alertWidth*ratio)/2, (width+alertWidth*ratio)/2, 2*ratio
	at = keyboard.Point{X: float64(words.Min.X/ratio + margin), Y: float64(y / ratio)}
	return at, pale(left+sliver) && pale(right-sliver) && !pale(left-sliver) && !pale(right+sliver)
}
