package facts

const (
	viewportTests = "LayoutTests/fast/viewport/ios/"
	deviceWidth   = `<meta name="viewport" content="width=device-width">`
)

// viewports are about the viewport tag and the first scale. Apple's screens differ, so these read what does not.
var viewports = []Fact{{
	Says:   "A page as wide as the device starts at scale 1, and a pinch takes it no further out",
	Source: viewportTests + "width-is-device-width.html",
	Page:   deviceWidth + `<div id=a style="height: 600px"></div>`,
	Do:     []Step{Script("seen.push(visualViewport.scale)"), Pinch("#a", 0.5)},
	Read:   "[...seen, visualViewport.scale]",
	Want:   `[1,1]`,
}, {
	Says:   "Without an initial-scale, content that overflows the device's width is shrunk until it fits",
	Source: viewportTests + "width-is-device-width-overflowing.html",
	Page:   deviceWidth + `<div style="width: 1008px; height: 3000px"></div>`,
	Read:   "until(() => Math.round(visualViewport.width), 1008)",
	Want:   `1008`,
}, {
	Says:   "With shrink-to-fit=no, content that overflows is not shrunk",
	Source: viewportTests + "width-is-device-width-overflowing-no-shrink-to-fit-expected.txt",
	Page:   `<meta name="viewport" content="width=device-width, shrink-to-fit=no"><div style="width: 1008px; height: 3000px"></div>`,
	Read:   "after(200).then(() => visualViewport.scale)",
	Want:   `1`,
}, {
	Says:   "Wide content in a tall body that hides its overflow is shrunk until the body fills the height",
	Source: viewportTests + "width-is-device-width-overflowing-body-overflow-hidden-tall.html",
	Page:   deviceWidth + `<body style="height: 1024px; overflow: hidden"><div style="width: 1008px; height: 1px"></div>`,
	Read:   "until(() => Math.abs(visualViewport.height - 1024) < 2)",
	Want:   `true`,
}, {
	Says:   "An initial-scale and a minimum-scale under 1 are obeyed",
	Source: viewportTests + "viewport-minimum-and-initial-scale.html",
	Page:   `<meta name="viewport" content="width=device-width, initial-scale=0.94, minimum-scale=0.94">Text`,
	Read:   "until(() => visualViewport.scale.toFixed(2), '0.94')",
	Want:   `"0.94"`,
}, {
	Says:   "On its side a page keeps out of the notch, unless its viewport-fit is cover",
	Source: viewportTests + "viewport-fit-cover.html",
	Page:   `<meta name="viewport" content="width=device-width, initial-scale=1" id=tag>Text`,
	Do:     []Step{Turn("landscape"), Script(`seen.push(innerWidth); tag.content += ", viewport-fit=cover"`)},
	Read:   "until(() => [seen[0] < innerWidth, innerWidth === screen.height], [true, true])",
	Want:   `[true,true]`,
}, {
	Says:   "On a page that starts zoomed in, a fixed box stays where it is after a scroll, and takes a tap",
	Source: "LayoutTests/fast/visual-viewport/ios/min-scale-greater-than-one.html",
	Page: `<meta name="viewport" content="initial-scale=1.25"><body style="height: 3000px">
		<div id=a class=box style="position: fixed; top: 250px"></div><script>hear(a, "click")</script>`,
	Do:   []Step{Script("scrollTo(0, 3000); after(200)"), Tap("#a")},
	Read: "[Math.round(a.getBoundingClientRect().top), seen]",
	Want: `[250,["click"]]`,
}, {
	Says:   "An orientationchange reaches the body's attribute and the window's listeners",
	Source: eventTests + "rotation/orientationchange-event-listener-on.body.html",
	Page:   `<body onorientationchange="seen.push('body')"><script>hear(window, "orientationchange", () => "window")</script>`,
	Do:     []Step{Turn("landscape")},
	Read:   "until(() => seen.length, 2).then(() => seen.sort())",
	Want:   `["body","window"]`,
}}
