package browser

import (
	_ "embed"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/iossafari/ios-safari/internal/compat"
)

// version is what makes the engine pass for one release of Safari.
type version struct {
	userAgent string
	features  map[string]bool // WebKit's switches, by identifier
	script    string          // runs in each frame after the shim, and before the page's scripts
}

// leftOff is what Safari has and WebKitGTK leaves off.
const leftOff = `EnterKeyHint WebShare ScreenOrientationAPI StorageAPI StorageAPIEstimate FileSystem FileSystemWritableStream AccessHandle
	SpeechRecognition SourceBufferChangeType AltitudeAngle AzimuthAngle`

// switches are WebKit's features, by the release that first had them on. Unlike a deletion, a switch reaches CSS, HTML
// and workers.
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

var (
	//go:embed takeaway.js
	takeAway string
	//go:embed declined.js
	declined string
)

// enclosed keeps a script's names from the page.
func enclosed(script string) string { return "\n;(() => {\n" + script + "\n})();" }

// versionNamed takes nothing away for the name "".
func versionNamed(name string) (version, error) {
	v := version{userAgent: compat.Oldest.UserAgent(), features: map[string]bool{}, script: enclosed(declined)}
	for feature := range strings.FieldsSeq(leftOff) {
		v.features[feature] = true
	}
	if name == "" {
		return v, nil
	}
	safari, err := compat.Choose(name)
	if err != nil {
		return version{}, err
	}
	v.userAgent = safari.UserAgent()
	for since, features := range switches {
		for feature := range strings.FieldsSeq(features) {
			if since > safari {
				v.features[feature] = false
			}
		}
	}
	lacking, err := json.Marshal([][]string{safari.Lacking(compat.API), safari.Lacking(compat.Event)})
	v.script += enclosed(fmt.Sprintf("%s\ntakeAway(...%s);", takeAway, lacking))
	return v, err
}
