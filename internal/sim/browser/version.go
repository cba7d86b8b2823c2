package browser

import (
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/compat"
	"github.com/iossafari/ios-safari/internal/sim/shim"
)

// leftOff is what Safari has and WebKitGTK leaves off.
const leftOff = `EnterKeyHint WebShare ScreenOrientationAPI StorageAPI StorageAPIEstimate FileSystem FileSystemWritableStream AccessHandle
	SpeechRecognition SourceBufferChangeType AltitudeAngle AzimuthAngle`

// switches are WebKit's features, by the release that first had them on. Unlike a deletion, a switch reaches CSS and HTML.
var switches = map[compat.Version]string{
	17_00: "PopoverAttribute StorageAPIEstimate",
	17_01: "ManagedMediaSource",
	18_00: "ViewTransitions CSSUnprefixedBackdropFilter UAVisualTransitionDetection",
	18_02: `CrossDocumentViewTransitions ViewTransitionClasses ViewTransitionTypes CSSScrollbarGutter CSSScrollbarWidth
		CSSTextBoxTrim CSSRubyAlign CSSRubyOverhang CSSBackgroundClipBorderArea CSSTextUnderlinePositionLeftRight
		TargetTextPseudoElement GetCoalescedEvents GetPredictedEvents AuxclickEvent InputTypeWeek AltitudeAngle AzimuthAngle`,
	18_04: "CookieStoreAPI CSSTextAutospace SidewaysWritingModes ScrollToTextFragmentFeatureDetection CSSShapeFunction",
	26_00: `CSSAnchorPositioning ScrollDrivenAnimations TrustedTypes URLPatternAPI WebCodecsAudio CSSAxisRelativePositionKeywords
		CSSTextWrapPretty CSSContrastColor CSSProgressFunction FileSystemWritableStream`,
	26_02: `WebAnimationsOverallProgressProperty ScreenCapture CSSTreeCountingFunctions HiddenUntilFound DetailsAutoExpand
		ScrollendEvent NavigationAPI CSSFieldSizing CaretPositionFromPoint CommandAttributes EventTiming CSSScrollbarColor`,
	compat.Never: "Notifications NotificationEvent MediaSource PointerLock CSSFontVariantEmoji RequestIdleCallback",
}

// A substitute does the work of a switch that a newer WebKit no longer has. Each field is a list of names.
type substitute struct {
	properties, functions, atRules string
	values                         string // each as "property:keyword"
	apis                           string // beyond those that the chosen Safari lacks anyway
}

// substitutes has an empty entry where deleting what compat lists is enough.
var substitutes = map[string]substitute{
	"ViewTransitions":              {properties: "view-transition-name", apis: "Document.prototype.startViewTransition ViewTransition"},
	"CrossDocumentViewTransitions": {atRules: "view-transition", apis: "CSSViewTransitionRule"},
	"ViewTransitionClasses":        {properties: "view-transition-class"},
	"CSSTextBoxTrim":               {properties: "text-box text-box-trim text-box-edge"},
	"CSSRubyAlign":                 {properties: "ruby-align"},
	"CSSRubyOverhang":              {properties: "ruby-overhang"},
	"CSSTextAutospace":             {properties: "text-autospace"},
	"ScrollDrivenAnimations": {properties: `animation-timeline animation-range animation-range-start animation-range-end timeline-scope
		scroll-timeline scroll-timeline-name scroll-timeline-axis view-timeline view-timeline-name view-timeline-axis view-timeline-inset`},
	"CSSBackgroundClipBorderArea":       {values: "background-clip:border-area background:border-area"},
	"CSSTextUnderlinePositionLeftRight": {values: "text-underline-position:left text-underline-position:right"},
	"SidewaysWritingModes":              {values: "writing-mode:sideways-lr writing-mode:sideways-rl"},
	"CSSShapeFunction":                  {functions: "shape"},
	"CSSContrastColor":                  {functions: "contrast-color"},
	"CSSProgressFunction":               {functions: "progress"},

	"UAVisualTransitionDetection": {}, "ViewTransitionTypes": {}, "GetCoalescedEvents": {}, "GetPredictedEvents": {},
	"AuxclickEvent": {}, "URLPatternAPI": {}, "WebAnimationsOverallProgressProperty": {},
}

// wantedSwitches are on or off by WebKit's identifiers.
func wantedSwitches(safari compat.Version) map[string]bool {
	wanted := map[string]bool{}
	for feature := range strings.FieldsSeq(leftOff) {
		wanted[feature] = true
	}
	for since, features := range switches {
		for feature := range strings.FieldsSeq(features) {
			if since > safari {
				wanted[feature] = false
			}
		}
	}
	return wanted
}

// lacks is what the scripts take away, so that the engine passes for one release of Safari.
type lacks struct {
	CSS    shim.Lacks `json:"-"`
	APIs   []string   `json:"apis"`
	Events []string   `json:"events"`
	// Properties are no longer members of a style, whether or not CSS goes on taking them.
	Properties []string `json:"properties"`
	// Stayed are the switches that are gone and have no substitute, so that their features are still there.
	Stayed []string `json:"stayed"`
	Failed []string `json:"failed"` // as in Config
	// LateGestures is set if it lacks the gestures that outlast a request.
	LateGestures bool `json:"lateGestures"`
}

// lacksOf takes the switches that were to be turned off, and that this WebKit does not have.
func lacksOf(safari compat.Version, gone []string) lacks {
	l := lacks{APIs: safari.Lacking(compat.API), Events: safari.Lacking(compat.Event), Properties: safari.Later(compat.Property)}
	l.LateGestures = safari < compat.LateGestures
	l.CSS.Unsupported = shim.Features{
		Properties: l.Properties, Functions: safari.Later(compat.Function), Selectors: safari.Later(compat.Selector),
	}
	for _, value := range safari.Later(compat.Value) {
		l.CSS.Unsupported.Values = append(l.CSS.Unsupported.Values, strings.ReplaceAll(value, " ", ""))
	}
	for _, name := range gone {
		other, known := substitutes[name]
		if !known {
			l.Stayed = append(l.Stayed, name)
		}
		l.APIs = append(l.APIs, strings.Fields(other.apis)...)
		l.Properties = append(l.Properties, strings.Fields(other.properties)...)
		removed := &l.CSS.Removed
		removed.Properties = append(removed.Properties, strings.Fields(other.properties)...)
		removed.Functions = append(removed.Functions, strings.Fields(other.functions)...)
		removed.Values = append(removed.Values, strings.Fields(other.values)...)
		removed.AtRules = append(removed.AtRules, strings.Fields(other.atRules)...)
	}
	return l
}

// goneSwitches picks those that are wanted off, of the switches that a WebKit lacks.
func goneSwitches(wanted map[string]bool, present []string) []string {
	isSettled := func(name string) bool { return wanted[name] || slices.Contains(present, name) }
	return slices.DeleteFunc(slices.Sorted(maps.Keys(wanted)), isSettled)
}

//go:embed js/*.js js/page
var scripts embed.FS

// script joins some files, in a scope of their own, to a call of takeAway.
func (l lacks) script(pattern string) string {
	// The files are embedded, and lists of strings always encode.
	names, _ := fs.Glob(scripts, pattern)
	encoded, _ := json.Marshal(l)
	var joined strings.Builder
	for _, name := range append(names, "js/takeaway.js") {
		text, _ := scripts.ReadFile(name)
		joined.Write(text)
	}
	return fmt.Sprintf("\n;(() => {\n%s\ntakeAway(%s);\n})();", &joined, encoded)
}

// pageScript runs in each frame after the shim, and before the page's scripts.
func (l lacks) pageScript() string { return l.script("js/page/*.js") }

// workerScript runs before a worker's first line.
func (l lacks) workerScript() string { return l.script("js/worker.js") }
