package check

import (
	"context"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/keyboard"
)

// Layer is a pinned element or an open popup.
type Layer struct {
	Selector       string        `json:"selector"`
	Position       string        `json:"position"`
	Rect           keyboard.Rect `json:"rect"`
	BehindKeyboard bool          `json:"behindKeyboard"`
}

// Layers is what floats over the top frame.
type Layers struct {
	Fixed  []Layer `json:"fixed"`
	Popups []Layer `json:"popups"`
}

// ReadLayers lists the pinned elements and open popups, and says which the keyboard hides, in whole or in part.
func ReadLayers(ctx context.Context, tab *page.Tab, v keyboard.Viewport) (Layers, error) {
	var layers Layers
	err := tab.Main().Call(ctx, js.Layers, nil, &layers)
	for _, list := range [][]Layer{layers.Fixed, layers.Popups} {
		for i := range list {
			list[i].BehindKeyboard = v.BehindKeyboard(list[i].Rect)
		}
	}
	return layers, err
}
