package rules

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"
)

// Patch is a change to a page, in the parts that apply.
type Patch struct {
	// Proven is set only once the patch has been tried in the page and has held.
	Proven bool   `json:"proven"`
	CSS    string `json:"css,omitempty"`
	Script string `json:"script,omitempty"`
	// Attributes are to be set on Target.
	Attributes map[string]string `json:"attributes,omitempty"`
	// Head is markup for the document's head.
	Head string `json:"head,omitempty"`
	// Target is a selector for what the patch changes, unless that is the whole page.
	Target string `json:"target,omitempty"`
}

// followScript sets the attribute and the variables that the patches for the keyboard use.
//
//go:embed follow.js
var followScript string

// followViewport is the same remedy in words.
const followViewport = "on visualViewport's resize and scroll events, set the container's height to " +
	"visualViewport.height and its top to visualViewport.offsetTop"

// cssRule makes each declaration important, since libraries place their elements by inline styles.
func cssRule(selector string, declarations ...string) string {
	return selector + " {\n  " + strings.Join(declarations, " !important;\n  ") + " !important;\n}\n"
}

// styled is the patch that gives an element these declarations. One that a style sheet cannot name gets none.
func styled(b Box, declarations ...string) []Patch {
	if b.Lasting == "" {
		return nil
	}
	return []Patch{{CSS: cssRule(b.Lasting, declarations...), Target: b.Lasting}}
}

// styledUnder is styled, for as long as the root matches a selector that goes by followScript.
func styledUnder(root string, b Box, declarations ...string) []Patch {
	if b.Lasting == "" {
		return nil
	}
	return []Patch{{CSS: cssRule(root+" "+b.Lasting, declarations...), Script: followScript, Target: b.Lasting}}
}

// keyboardRoot matches the root while followScript sees the keyboard.
const keyboardRoot = "html[data-keyboard]"

func withKeyboard(b Box, declarations ...string) []Patch {
	return styledUnder(keyboardRoot, b, declarations...)
}

// attributed is the patch that sets attributes of an element.
func attributed(b Box, attributes map[string]string) []Patch {
	if b.Lasting == "" {
		return nil
	}
	return []Patch{{Attributes: attributes, Target: b.Lasting}}
}

// revealPatch only keeps the caret in view.
func revealPatch() []Patch { return []Patch{{Script: followScript}} }

// capPatch has a field that has grown with its text scroll instead.
func (v View) capPatch() []Patch {
	if v.Moment != AfterWriting {
		return nil
	}
	return withKeyboard(Box{Lasting: v.Field.Wrapper}, "max-height: calc(var(--vv-height) * 0.4)", "overflow-y: auto")
}

// followPatches make one of the surfaces around b follow the visual viewport, each in the way that suits its place.
func (v View) followPatches(b Box) []Patch {
	var patches []Patch
	for _, id := range b.Holders {
		// Where it lay before the keyboard came says what it is.
		scene := v.Before
		surface, existed := withID(scene.Surfaces, id)
		if !existed {
			scene = v.Scene
			surface, _ = withID(scene.Surfaces, id)
		}
		patches = append(patches, scene.followPatch(surface)...)
	}
	return patches
}

func (s Scene) followPatch(surface Surface) []Patch {
	r, layout := s.laidOut(surface.Rect), s.Viewport.Layout
	scrolls := []string{"overflow-y: auto", "box-sizing: border-box"}
	dock := []string{"top: auto", "bottom: var(--vv-bottom)", "max-height: var(--vv-height)"}
	switch {
	case r.Height >= layout.Height-slack && r.Width >= layout.Width*0.9:
		fit := []string{"position: fixed", "inset: var(--vv-top) 0 auto", "height: var(--vv-height)", "min-height: 0", "transform: none"}
		return slices.Concat(withKeyboard(surface.Box, fit...), withKeyboard(surface.Box, slices.Concat(fit, scrolls)...))
	case !surface.Floats:
		return nil
	case near(r.Center().Y, layout.Height/2, slack):
		top := "top: calc(var(--vv-top) + var(--vv-height) / 2)"
		capped := append([]string{"max-height: calc(var(--vv-height) - 16px)"}, scrolls...)
		// It is centred either by a transform or by its margins.
		between := []string{"top: var(--vv-top)", "bottom: var(--vv-bottom)"}
		return slices.Concat(
			withKeyboard(surface.Box, append([]string{top}, capped...)...),
			withKeyboard(surface.Box, slices.Concat(between, capped)...),
		)
	case r.Y <= slack && s.isBar(r) && !surface.HoldsField:
		return withKeyboard(surface.Box, "top: var(--vv-top)")
	}
	gap := cssPixels(min(max(r.Y, 0), noticeable))
	hang := []string{"top: calc(var(--vv-top) + " + gap + ")", "bottom: auto", "max-height: calc(var(--vv-height) - " + gap + ")"}
	hung := withKeyboard(surface.Box, slices.Concat(hang, scrolls)...)
	docked := slices.Concat(
		withKeyboard(surface.Box, slices.Concat(dock, scrolls)...),
		withKeyboard(surface.Box, slices.Concat(dock, scrolls, []string{"transform: none"})...),
	)
	if r.Y < layout.Height-r.Bottom() {
		return slices.Concat(hung, docked)
	}
	return slices.Concat(docked, hung)
}

// popupPatches put a list at its field, on the side with more room first.
func (v View) popupPatches(popup Popup) []Patch {
	place := func(edge, room, transform string) []Patch {
		return withKeyboard(popup.Box, "position: fixed", "inset: calc(var(--vv-top) + var("+edge+")) auto auto var(--field-left)",
			"max-height: "+room, "min-width: var(--field-width)", "max-width: calc(100vw - var(--field-left))",
			"overflow-y: auto", "box-sizing: border-box", "margin: 0", "transform: "+transform)
	}
	const roomBelow = "calc(var(--vv-height) - var(--field-bottom))"
	below := place("--field-bottom", roomBelow, "none")
	above := place("--field-top", "var(--field-top)", "translateY(-100%)")
	capped := withKeyboard(popup.Box, "max-height: calc(var(--vv-height) - var(--field-bottom) - 8px)",
		"min-height: 0", "overflow-y: auto")
	switch {
	case !popup.Overlay:
		return slices.Concat(v.followPatches(popup.Box), capped)
	case v.roomAbove() > 2*v.roomBelow():
		return slices.Concat(above, below, v.followPatches(v.Field.Box))
	}
	return slices.Concat(v.capList(popup), below, above, capped, v.followPatches(v.Field.Box))
}

// capList shortens the list inside a popup below its field. With only the popup shortened, two boxes would have to be scrolled.
func (v View) capList(popup Popup) []Patch {
	if popup.List == nil || popup.Rect.Y < v.Field.Rect.Y {
		return nil
	}
	const margin = 8
	rest := popup.Rect.Bottom() - v.Field.Rect.Bottom() - popup.List.Rect.Height + margin
	return withKeyboard(*popup.List, "max-height: calc(var(--vv-height) - var(--field-bottom) - "+cssPixels(rest)+")", "min-height: 0")
}

func (s Scene) roomAbove() float64 { return s.Field.Rect.Y }
func (s Scene) roomBelow() float64 { return s.Viewport.Band().Bottom() - s.Field.Rect.Bottom() }

func cssPixels(n float64) string { return fmt.Sprintf("%.0fpx", n) }
