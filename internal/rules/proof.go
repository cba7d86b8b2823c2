package rules

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Join makes one patch of several, which do not clash however often they share a part.
func Join(patches ...Patch) Patch {
	var sheets, scripts, heads, targets []string
	once := func(list []string, part string) []string {
		if part == "" || slices.Contains(list, part) {
			return list
		}
		return append(list, part)
	}
	alike := !slices.ContainsFunc(patches, func(p Patch) bool { return !maps.Equal(p.Attributes, patches[0].Attributes) })
	var joined Patch
	for _, p := range patches {
		if alike {
			joined.Attributes = p.Attributes
		} else {
			scripts = once(scripts, p.attributeScript())
		}
		// A patch may be a join itself, whose rules have blank lines between them.
		for rule := range strings.SplitSeq(p.CSS, "\n\n") {
			if rule != "" {
				sheets = once(sheets, strings.TrimSuffix(rule, "\n")+"\n")
			}
		}
		scripts, heads = once(scripts, p.Script), once(heads, p.Head)
		if !(Patch{Target: strings.Join(targets, ", ")}).changes(p.Target) {
			targets = once(targets, p.Target)
		}
	}
	joined.CSS, joined.Script = strings.Join(sheets, "\n"), strings.Join(scripts, "\n")
	joined.Head, joined.Target = strings.Join(heads, "\n"), strings.Join(targets, ", ")
	return joined
}

// changes reports whether a selector is among the patch's targets.
func (p Patch) changes(selector string) bool {
	return selector != "" && strings.Contains(", "+p.Target+", ", ", "+selector+", ")
}

// Files is the patches as one style sheet and one script, with no other part.
func Files(patches ...Patch) Patch {
	var parts []Patch
	for _, p := range patches {
		parts = append(parts, Patch{CSS: p.CSS, Script: p.Script}, Patch{Script: p.attributeScript()})
		if p.Head != "" {
			parts = append(parts, Patch{Script: "document.head.insertAdjacentHTML('beforeend', " + literal(p.Head) + ");\n"})
		}
	}
	return Join(parts...)
}

// attributeScript sets the patch's attributes, also on an element that the page draws later.
func (p Patch) attributeScript() string {
	if len(p.Attributes) == 0 {
		return ""
	}
	return fmt.Sprintf(`(() => {
  const set = () => document.querySelectorAll(%s).forEach((element) => {
    for (const [name, value] of Object.entries(%s)) element.setAttribute(name, value);
  });
  new MutationObserver(set).observe(document, { childList: true, subtree: true });
  set();
})();
`, literal(p.Target), literal(p.Attributes))
}

// literal is JavaScript that is safe inside a script element too.
func literal(value any) string {
	text, _ := json.Marshal(value) // strings always encode
	return string(text)
}

// Key is the same for patches that do the same.
func (p Patch) Key() string {
	return strings.Join([]string{p.CSS, p.Script, p.Head, p.attributeScript()}, "\x00")
}

// Keeps reports whether a timeline with a patch in the page still has all that the original had around its field, and
// whether the patch's target shows whole and usable. A patch that hides an element also ends its finding.
func (t Timeline) Keeps(original Timeline, found Finding, patch Patch) bool {
	was, _ := original.Last(BeforeTap, KeyboardUp, Typed)
	now, _ := t.Last(BeforeTap, KeyboardUp, Typed)
	placed := Named(found.Rule).Placement || strings.Contains(patch.CSS, keyboardRoot)
	if was.Focus == FocusHeld && now.Focus != FocusHeld || len(now.Actions) < len(was.Actions) || len(now.Popups) < len(was.Popups) {
		return false
	}
	// A list that was out of sight already has a finding of its own, which the patch for another need not mend.
	excused := slices.DeleteFunc(was.unusablePopups(), func(popup Popup) bool {
		return popup.Selector == found.Element || patch.changes(popup.Lasting)
	})
	if placed && len(now.unusablePopups()) > len(excused) {
		return false
	}
	for _, before := range was.boxes() {
		isTarget := patch.changes(before.Lasting)
		if !isTarget && (before.Selector != found.Element || before.Lasting == "") {
			continue
		}
		at := slices.IndexFunc(now.boxes(), func(b Box) bool { return b.Lasting == before.Lasting })
		if at < 0 || placed && !now.showsWhole(now.boxes()[at], before, isTarget) {
			return false
		}
	}
	return true
}

// unusablePopups are those of which not one option shows whole.
func (s Scene) unusablePopups() []Popup {
	return slices.DeleteFunc(slices.Clone(s.Popups), func(popup Popup) bool {
		return slices.ContainsFunc(popup.Options, func(option Rect) bool {
			return option.Intersect(popup.Rect).Height >= option.Height-slack && s.above(option)+s.below(option) == 0
		})
	})
}

func (s Scene) boxes() []Box {
	boxes := append([]Box{s.Field.Box}, s.DialogTop...)
	for _, surface := range s.Surfaces {
		boxes = append(boxes, surface.Box)
	}
	for _, action := range s.Actions {
		boxes = append(boxes, action.Box)
	}
	for _, popup := range s.Popups {
		boxes = append(boxes, popup.Box)
	}
	return boxes
}

// showsWhole reports whether a box has kept about its width and lies on the screen. What is only inside the patch's
// target may be scrolled away there.
func (s Scene) showsWhole(b, before Box, isTarget bool) bool {
	r, was := s.laidOut(b.Rect), before.Rect
	width := s.Viewport.Layout.Width
	across := r.Width >= 0.85*was.Width && (was.Width > width || r.X >= -slack && r.Right() <= width+slack)
	scrolls := b.Travel
	if isTarget {
		scrolls = Travel{}
	}
	within := b.Rect.Y+scrolls.Down >= -slack && b.Rect.Bottom()-scrolls.Up <= s.Viewport.Band().Bottom()+slack
	isField := b.ID == s.Field.ID // its caret is judged by the rules
	return across && r.Height >= min(was.Height, noticeable) && (within || isField)
}
