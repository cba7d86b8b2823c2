package rules

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/keyboard"
)

const (
	pageWidth, pageHeight, bandHeight = 375.0, 635.0, 366.0
	fullPan                           = pageHeight - bandHeight
)

// stage is a page in layout coordinates, from which the scenes that iOS would give are derived.
type stage struct {
	Document             Document
	Field                Subject
	Before, Up           Scene
	Typed, After, Closed *Scene
	PanLocked            bool
	scale, pan           float64
}

func (s *stage) findings() []Finding {
	t := Timeline{s.Document, s.Field, []Step{{Moment: BeforeTap, Scene: s.Before}, {Moment: KeyboardUp, Scene: s.Up}}, s.PanLocked}
	for moment, scene := range map[Moment]*Scene{Typed: s.Typed, AfterClosing: s.After, ModalClosed: s.Closed} {
		if scene != nil {
			t.Steps = append(t.Steps, Step{Moment: moment, Scene: *scene})
		}
	}
	return t.Findings()
}

func rect(x, y, width, height float64) Rect { return Rect{X: x, Y: y, Width: width, Height: height} }

type Attributes = keyboard.Attributes

func row(y, height float64) Rect { return rect(0, y, pageWidth, height) }

func viewportAt(scale, visible, pan float64) keyboard.Viewport {
	return keyboard.Viewport{
		Layout: keyboard.Size{Width: pageWidth, Height: pageHeight}, Scroll: keyboard.Point{Y: pan},
		Visual: keyboard.VisualViewport{Width: pageWidth / scale, Height: visible / scale, OffsetTop: pan, PageTop: pan, Scale: scale},
	}
}

// newStage has a sound field at y on a one-screen page, which Safari centres as far as it can.
func newStage(scale, y float64) *stage {
	meta := "width=device-width, initial-scale=1"
	s := &stage{scale: scale, pan: min(max(y+20-bandHeight/scale/2, 0), pageHeight-bandHeight/scale)}
	s.Document.ViewportMeta = &meta
	s.Field = Subject{Attributes: Attributes{Type: "text"}, Selector: "#field", FontSize: 16}
	s.Before = Scene{Viewport: viewportAt(1, pageHeight, 0), DocumentHeight: pageHeight}
	s.Up = Scene{Viewport: viewportAt(scale, bandHeight, s.pan), DocumentHeight: pageHeight, Focus: FocusHeld}
	s.Before.Field = fieldAt(rect(10, y, 280, 40))
	s.moveField(y)
	return s
}

func fieldAt(r Rect) FieldBox {
	return FieldBox{Box: Box{ID: 1, Selector: "#field", Rect: r}, Caret: r, Frame: r}
}

func (s *stage) seen(r Rect) Rect { return r.Offset(keyboard.Point{Y: -s.pan}) }

func (s *stage) moveField(y float64) {
	s.Up.Field = fieldAt(s.seen(rect(10, y, 280, 40)))
	s.Up.Field.Pinned = s.Before.Field.Pinned
}

func (s *stage) pinField() { s.Before.Field.Pinned, s.Up.Field.Pinned = true, true }

func (s *stage) surface(surface Surface, before, up Rect) {
	surface.ID, surface.Selector, surface.Pinned = 10+len(s.Up.Surfaces), "#bar", true
	surface.Rect = before
	s.Before.Surfaces = append(s.Before.Surfaces, surface)
	surface.Rect = s.seen(up)
	s.Up.Surfaces = append(s.Up.Surfaces, surface)
}

func (s *stage) action(action Button, at Rect) {
	action.ID, action.Selector, action.Name, action.Rect = 20, "#send", "Send", at
	s.Before.Actions = append(s.Before.Actions, action)
	action.Rect = s.seen(at)
	s.Up.Actions = append(s.Up.Actions, action)
}

func (s *stage) popup(popup Popup, y float64, options int) {
	popup.ID, popup.Selector, popup.Rect = 30, "#list", s.seen(rect(10, y, 280, 40*float64(options)))
	for i := range options {
		popup.Options = append(popup.Options, s.seen(rect(10, y+40*float64(i), 280, 40)))
	}
	s.Up.Popups = append(s.Up.Popups, popup)
}

// dismiss leaves the last surface at the given place, at the zoom that the focus caused.
func (s *stage) dismiss(at Rect, textLength int) {
	after := s.Before.Surfaces[len(s.Before.Surfaces)-1]
	after.Rect, after.TextLength = at, textLength
	s.After = &Scene{Viewport: viewportAt(s.scale, pageHeight, 0), DocumentHeight: pageHeight, Surfaces: []Surface{after}}
}

func verdicts(s *stage) string {
	var found []string
	for _, f := range s.findings() {
		found = append(found, string(f.Level)+" "+f.Rule+" "+f.Element)
	}
	return strings.Join(found, "; ")
}

var (
	exposed  = Surface{Exposed: true}
	composer = Surface{Exposed: true, HoldsField: true}
	pinned   = Box{Pinned: true}
	dropdown = Popup{Linked: true, Overlay: true}
)

var geometryCases = []struct {
	name   string
	fieldY float64
	build  func(*stage)
	want   string
}{
	{"a field that Safari reveals", 580, func(*stage) {}, ""},
	{"a reveal that is undone", 580, func(s *stage) { s.Up.Viewport, s.pan = viewportAt(s.scale, bandHeight, 0), 0; s.moveField(580) }, "error field-hidden #field"},
	{"a hidden proxy", 100, func(s *stage) { s.Field.Proxy = true; s.moveField(580) }, ""},
	{"a tall textarea with its caret in view", 100, func(s *stage) { s.Up.Field.Rect.Height = 900 }, ""},
	{"a field under the page's bar", 100, func(s *stage) { s.Up.Field.CoveredBy = &pinned }, "error field-hidden #field"},
	{"a field cut off by its scroller", 100, func(s *stage) { s.Up.Field.ClippedBy = &pinned }, "error field-hidden #field"},
	{"a field lifted twice", 500, func(s *stage) { s.pinField(); s.moveField(500 - fullPan - 20) }, "error pushed-off-top #field"},
	{"a dialog's title that a drag brings back", 500, func(s *stage) { dialogTitle(s, 60) }, ""},
	{"a dialog's title beyond any drag", 500, func(s *stage) { dialogTitle(s, -80) }, "error pushed-off-top #title"},

	{"site navigation over a form", 580, func(s *stage) { s.surface(exposed, row(0, 50), row(0, 50)) }, "note top-bar-lost #bar"},
	{"an app's header", 580, func(s *stage) { s.pinField(); s.surface(exposed, row(0, 50), row(0, 50)) }, "warning top-bar-lost #bar"},
	{"a toolbar", 580, func(s *stage) { s.surface(Surface{Exposed: true, TaskControls: true}, row(0, 50), row(0, 50)) }, "warning top-bar-lost #bar"},
	{"a header that follows the pan", 580, func(s *stage) { s.pinField(); s.surface(exposed, row(0, 50), row(s.pan, 50)) }, ""},
	{"a header that hides on scroll", 580, func(s *stage) { s.pinField(); s.surface(exposed, row(0, 50), row(-50, 50)) }, ""},
	{"a header behind a modal", 580, func(s *stage) { s.pinField(); s.surface(Surface{}, row(0, 50), row(0, 50)) }, ""},
	{"a bar off the screen behind a modal", 20, func(s *stage) { s.surface(Surface{BehindModal: true}, row(620, 50), row(620, 50)) }, ""},
	{"a backdrop", 20, func(s *stage) { s.surface(exposed, row(0, pageHeight), row(0, pageHeight)) }, ""},
	{"a tab bar", 20, func(s *stage) { s.surface(exposed, row(585, 50), row(585, 50)) }, "note bar-covered #bar"},

	{"a pinned button", 20, func(s *stage) {
		s.surface(exposed, row(585, 50), row(585, 50))
		s.action(Button{Box: pinned}, row(590, 40))
	}, "warning action-covered #send"},
	{"a pinned button on a page that cannot be dragged", 20, func(s *stage) { s.PanLocked = true; s.action(Button{Box: pinned}, row(590, 40)) }, "error action-covered #send"},
	{"the same with a return key that submits", 20, func(s *stage) {
		s.PanLocked, s.Field.InForm = true, true
		s.action(Button{Box: pinned}, row(590, 40))
	}, "warning action-covered #send"},
	{"a button further down the form", 20, func(s *stage) { s.action(Button{}, row(590, 40)) }, ""},
	{"a button further down a dialog that scrolls", 20, func(s *stage) { s.action(Button{Box: pinned, InFlow: true}, row(590, 40)) }, ""},

	{"a popup under its field", 20, func(s *stage) { s.popup(dropdown, 64, 4) }, ""},
	{"a popup flipped above its field", 580, func(s *stage) { s.popup(dropdown, 456, 3) }, ""},
	{"a popup off by the pan", 580, func(s *stage) { s.popup(dropdown, 620-s.pan, 3) }, "error popup-misplaced #list"},
	{"a popup over the caret", 20, func(s *stage) { s.popup(dropdown, 10, 3) }, "error popup-misplaced #list"},
	{"a popup under the keyboard", 590, func(s *stage) { s.popup(dropdown, 632, 3) }, "error popup-covered #list"},
	{"a scrolling popup that ends under the keyboard", 20, func(s *stage) { s.popup(Popup{Overlay: true, Scrollable: true}, 64, 11) }, "error popup-covered #list"},
	{"a scrolling popup inside the band", 20, func(s *stage) { s.popup(Popup{Overlay: true, Scrollable: true}, 64, 6) }, ""},
	{"a long popup that the page scrolls to", 20, func(s *stage) { s.popup(dropdown, 64, 11) }, "note popup-covered #list"},
	{"a fixed popup longer than the screen", 20, func(s *stage) { s.popup(Popup{Box: pinned, Overlay: true}, 64, 20) }, "error popup-covered #list"},
	{"results in the flow", 20, func(s *stage) { s.popup(Popup{Linked: true}, 64, 11) }, ""},

	{"a composer on the keyboard", 590, func(s *stage) { s.surface(composer, row(585, 50), row(585, 50)) }, ""},
	{"a composer lifted too far", 590, func(s *stage) { s.moveField(490); s.surface(composer, row(585, 50), row(485, 50)) }, "warning gap-above-keyboard #bar"},
	{"the same above a toolbar", 590, func(s *stage) {
		s.moveField(540)
		s.surface(composer, row(585, 50), row(535, 50))
		s.surface(Surface{}, row(700, 50), row(585, 50))
	}, ""},
	{"a floating composer", 540, func(s *stage) { s.surface(composer, row(535, 50), row(535, 50)) }, ""},

	{"a shell that stays short", 20, func(s *stage) { shell(s); s.dismiss(row(0, bandHeight), 0) }, "warning layout-not-restored #bar"},
	{"a shell that grows back", 20, func(s *stage) { shell(s); s.dismiss(row(0, pageHeight), 0) }, ""},
	{"a sheet that gained a message", 500, func(s *stage) { s.surface(composer, row(480, 155), row(480, 155)); s.dismiss(row(450, 185), 20) }, ""},
	{"Safari's bars collapsing", 20, func(s *stage) {
		shell(s)
		s.dismiss(row(80, pageHeight), 0)
		s.After.Viewport.Visual.Height += 80
	}, ""},
	{"a background left scrolled", 20, func(s *stage) {
		s.Closed = &Scene{Readings: map[string]json.RawMessage{"backgroundShift": []byte("-130")}}
	}, "note background-scrolls #field"},

	{"a field replaced by typing", 20, func(s *stage) { s.Typed = &Scene{Focus: FocusRemoved} }, "error keyboard-dismissed #field"},
	{"a blur as the keyboard opens", 20, func(s *stage) { s.Up = Scene{Focus: FocusBlurred} }, "error keyboard-dismissed #field"},
	{"an advance to the next box", 20, func(s *stage) { s.Typed = &Scene{Focus: FocusMoved} }, ""},
	{"a finished code", 20, func(s *stage) { s.Typed = &Scene{Focus: FocusFinished} }, ""},
}

func shell(s *stage) { s.surface(composer, row(0, pageHeight), row(0, bandHeight/s.scale)) }

func dialogTitle(s *stage, movedTo float64) {
	s.Before.DialogTop = []Box{{ID: 40, Selector: "#title", Pinned: true, Rect: row(60, 30)}}
	s.Up.DialogTop = []Box{{ID: 40, Selector: "#title", Pinned: true, Rect: s.seen(row(movedTo, 30))}}
}

// Only iOS zooms, so this is the one place where the rules meet a scale other than 1.
func TestGeometryGivesTheSameFindingsAtAnyZoom(t *testing.T) {
	for _, c := range geometryCases {
		for _, scale := range []float64{1, 16.0 / 14} {
			s := newStage(scale, c.fieldY)
			c.build(s)
			if got := verdicts(s); got != c.want {
				t.Errorf("%s at scale %.2f: found %q, want %q", c.name, scale, got, c.want)
			}
		}
	}
}

func TestZoomIsPredictedFromFontAndViewportTag(t *testing.T) {
	const fits, zooms = "width=device-width", "warning input-zoom #field"
	for _, c := range []struct {
		meta string
		font float64
		want string
	}{
		{fits, 16, ""}, {fits, 15.9, ""}, {fits, 15, zooms}, {"initial-scale=1", 14, zooms},
		{fits + ", maximum-scale=1", 14, ""}, {"WIDTH = device-width; Maximum-Scale = 1.0", 14, ""}, {fits + " maximum-scale=2", 14, zooms},
		{fits + ",user-scalable=no", 14, ""}, {fits + ",user-scalable=0", 14, ""}, {fits + ",user-scalable=yes", 14, zooms},
		{"viewport-fit=cover", 14, `warning no-viewport-meta meta[name="viewport" i]`},
	} {
		s := newStage(1, 20)
		s.Document.ViewportMeta, s.Field.FontSize = &c.meta, c.font
		if got := verdicts(s); got != c.want {
			t.Errorf("%vpx under %q: found %q, want %q", c.font, c.meta, got, c.want)
		}
	}
}

func TestZoomUsesTheDefaultOfIOSAndNamesWhatItCrops(t *testing.T) {
	s := newStage(1, 20)
	s.Field.FontSize, s.Field.DefaultFont = 13.333, true
	s.action(Button{}, rect(300, 20, 65, 40))
	f := s.findings()[0]
	for _, want := range []string{"11px", "145%", `"Send"`} {
		if f.Level != Error || !strings.Contains(f.Message, want) {
			t.Errorf("%s: %q, want an error with %q", f.Level, f.Message, want)
		}
	}
}

func TestAttributesDecideKeyboardAndCorrection(t *testing.T) {
	const wrong, altered = "error wrong-keyboard #field", "warning text-altered #field"
	pad, decimal := Attributes{Type: "text", InputMode: "numeric"}, Attributes{Type: "text", InputMode: "decimal"}
	with := func(f Attributes, pattern string) Attributes { f.Pattern = pattern; return f }
	text := Attributes{Type: "text"}
	for _, c := range []struct {
		field Subject
		want  string
	}{
		{Subject{Attributes: decimal, Min: "-40"}, wrong},
		{Subject{Attributes: decimal, Min: "-40", HasSignSwitch: true}, ""},
		{Subject{Attributes: decimal}, ""},
		{Subject{Attributes: with(decimal, `-?\d+`)}, wrong},
		{Subject{Attributes: Attributes{Type: "number"}, Min: "-40", Step: "0.1"}, ""},
		{Subject{Attributes: pad, Step: "0.01"}, wrong},
		{Subject{Attributes: pad, Placeholder: "$0.00"}, wrong},
		{Subject{Attributes: pad, Placeholder: "0.00", Masked: true}, ""},
		{Subject{Attributes: with(pad, `[0-9\s-]*`), Label: "Card number"}, ""},
		{Subject{Attributes: with(pad, `(?=1)\d`)}, ""},
		{Subject{Attributes: pad, Autocomplete: "shipping postal-code"}, wrong},
		{Subject{Attributes: pad, Autocomplete: "postal-code", Label: "ZIP"}, ""},
		{Subject{Attributes: with(pad, `\d{5}`), Autocomplete: "postal-code"}, ""},
		{Subject{Attributes: Attributes{Type: "tel", FormAction: "/call"}}, "warning wrong-keyboard #field"},
		{Subject{Attributes: Attributes{Type: "tel", FormAction: "/call"}, HasSubmit: true}, ""},

		{Subject{Attributes: Attributes{Type: "text", Name: "userName"}}, altered},
		{Subject{Attributes: Attributes{Type: "text", InputMode: "email"}}, altered},
		{Subject{Attributes: text, Label: "Promo code"}, altered},
		{Subject{Attributes: Attributes{Type: "textarea", ID: "sql", Autocapitalize: "none", Autocorrect: "off"}}, altered},
		{Subject{Attributes: Attributes{Type: "search"}}, "note text-altered #field"},
		{Subject{Attributes: Attributes{Type: "text", Name: "username", Autocapitalize: "off", Autocorrect: "off"}}, ""},
		{Subject{Attributes: Attributes{Type: "text", Name: "username", FormAction: "/login"}}, ""},
		{Subject{Attributes: Attributes{Type: "email", Name: "email"}}, ""},
		{Subject{Attributes: Attributes{Type: "password", Name: "token"}}, ""},
		{Subject{Attributes: pad, Label: "Security code"}, ""},
		{Subject{Attributes: text, Label: "Email subject"}, ""},
		{Subject{Attributes: text, Label: "First name"}, ""},
		{Subject{Attributes: text, Label: "Token name"}, ""},
		{Subject{Attributes: text, Label: "Postal code"}, ""},
		{Subject{Attributes: text, Autofocus: true}, "note focus-no-keyboard #field"},
	} {
		s := newStage(1, 20)
		s.Field = c.field
		s.Field.Selector = "#field"
		if got := verdicts(s); got != c.want {
			t.Errorf("%+v: found %q, want %q", c.field, got, c.want)
		}
	}
}

func TestFixNamesRemediesThatCannotWork(t *testing.T) {
	s := newStage(1, 20)
	meta := "width=device-width, interactive-widget=resizes-content"
	s.Document = Document{ViewportMeta: &meta, Attempts: []string{"dvh"}}
	s.action(Button{Box: pinned}, row(590, 40))
	if fix := s.findings()[0].Fix; !strings.Contains(fix, "100dvh") || !strings.Contains(fix, "interactive-widget") {
		t.Errorf("the fix does not name both: %s", fix)
	}
}

func TestCausesAreNamedFromTheNumbers(t *testing.T) {
	twice, popup := newStage(1, 500), newStage(1, 580)
	twice.pinField()
	twice.moveField(500 - fullPan)
	popup.popup(dropdown, 620-fullPan, 3)
	for want, s := range map[string]*stage{"panned by 269 px and the page moved the field up by another 269 px": twice, "pan of 269 px": popup} {
		if got := s.findings()[0].Message; !strings.Contains(got, want) {
			t.Errorf("%q lacks %q", got, want)
		}
	}
}

func TestAFindingFromBeforeTypingIsKept(t *testing.T) {
	s := newStage(1, 590)
	typed := s.Up
	s.Typed = &typed
	s.popup(dropdown, 632, 3)
	if found := s.findings(); len(found) != 1 || found[0].Rule != "popup-covered" {
		t.Errorf("found %+v", found)
	}
}

func TestThePageSilencesOnlyTheRulesItNames(t *testing.T) {
	s := newStage(1, 20)
	s.Field.FontSize = 14
	s.action(Button{Box: Box{Pinned: true, Ignore: []string{"action-covered", "input-zoom"}}}, row(590, 40))
	silenced := map[string]bool{}
	for _, f := range s.findings() {
		silenced[f.Rule] = f.Silenced
	}
	if want := map[string]bool{"action-covered": true, "input-zoom": false}; !reflect.DeepEqual(silenced, want) {
		t.Errorf("silenced %v, want %v", silenced, want)
	}
}

func TestOpeningNeedsAKeyboardOnlyIfAFieldWasFocused(t *testing.T) {
	s := newStage(1, 20)
	focused := s.Before
	focused.Focus = FocusHeld
	opened := func(scene Scene) []Finding { return Timeline{Steps: []Step{{Moment: Opened, Scene: scene}}}.Findings() }
	found := slices.Concat(opened(s.Before), opened(s.Up), opened(focused))
	if len(found) != 1 || found[0].Rule != "focus-no-keyboard" || found[0].Level != Warning {
		t.Errorf("found %+v", found)
	}
}
