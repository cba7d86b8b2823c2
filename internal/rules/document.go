package rules

import (
	"slices"
	"strconv"
	"strings"

	"github.com/iossafari/ios-safari/internal/compat"
)

// Document is what the top page declares.
type Document struct {
	ViewportMeta *string `json:"viewportMeta"` // the tag's content; nil if there is none
	// Safari is the version that the browser gives, such as "18.4".
	Safari string `json:"safari,omitzero"`
	// PlainLoopback is set for a page from this machine over plain HTTP.
	PlainLoopback bool `json:"plainLoopback,omitzero"`
	// Attempts are the remedies in the page that do nothing on iOS: "dvh", "svh", "virtual-keyboard",
	// "inner-height" and "hidden-overflow".
	Attempts []string `json:"attempts,omitempty"`
}

// futile names the remedies in the page that cannot work on iOS, as sentences to put after a fix.
func (d Document) futile() string {
	var text strings.Builder
	for _, unit := range []string{"dvh", "svh"} {
		if d.tries(unit) {
			text.WriteString(" The page's 100" + unit + " does not help: on iOS that unit follows Safari's bars, not the keyboard.")
		}
	}
	if _, ok := d.meta()["interactive-widget"]; ok {
		text.WriteString(" The page's interactive-widget setting helps only from iOS 27.3: earlier versions ignore it.")
	}
	if d.tries("virtual-keyboard") {
		text.WriteString(" The page's use of the VirtualKeyboard API or keyboard-inset variables does not help: Safari has neither.")
	}
	if d.tries("inner-height") {
		text.WriteString(" The page's innerHeight minus visualViewport.height is not the keyboard's height: " +
			"on iOS innerHeight shrinks too at the end of a page.")
	}
	return text.String()
}

// meta is the viewport tag's settings. Like Safari it takes commas, semicolons or spaces between them.
func (d Document) meta() map[string]string {
	settings := map[string]string{}
	if d.ViewportMeta == nil {
		return settings
	}
	words := strings.Fields(strings.NewReplacer(",", " ", ";", " ", "=", " = ").Replace(strings.ToLower(*d.ViewportMeta)))
	for i := 1; i+1 < len(words); i++ {
		if words[i] == "=" {
			settings[words[i-1]] = words[i+1]
		}
	}
	return settings
}

func (d Document) tries(attempt string) bool { return slices.Contains(d.Attempts, attempt) }

func number(text string, otherwise float64) float64 {
	if n, err := strconv.ParseFloat(text, 64); err == nil {
		return n
	}
	return otherwise
}

// fitsPhone reports whether the page chooses its own width, instead of getting a desktop's.
func (d Document) fitsPhone() bool {
	meta := d.meta()
	return meta["width"] != "" || meta["initial-scale"] != ""
}

// safari takes a browser that gives no version for the oldest.
func (d Document) safari() compat.Version {
	version, _ := compat.ParseVersion(d.Safari)
	return max(version, compat.Oldest)
}
