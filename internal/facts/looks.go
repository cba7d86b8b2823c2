package facts

const (
	recordedForms = "LayoutTests/platform/ios/fast/forms/"
	controlStyles = "Source/WebCore/css/html.css"
	treeBuilder   = "Source/WebCore/html/parser/HTMLTreeBuilder.cpp"
)

var looks = []Fact{{
	Says:   "A field is 22 px high, a checkbox and a radio button 16, and a submit button 20",
	Source: recordedForms + "input-appearance-height-expected.txt",
	Page:   `<p id=a><input><input type=checkbox><input type=radio><input type=submit>`,
	Read:   "[...a.children].map((control) => control.offsetHeight)",
	Want:   `[22,16,16,20]`,
}, {
	Says:    "A select of several choices is one line",
	Source:  recordedForms + "listbox-width-change-expected.txt",
	Page:    `<select id=a multiple><option>One<option>Two<option>Three</select>`,
	Read:    "a.offsetHeight",
	Want:    `20`,
	Differs: "WebKitGTK draws it as a list box, and has no switch for that",
}, {
	Says:   "A disabled field is faded",
	Source: controlStyles,
	Page:   `<input id=a disabled>`,
	Read:   "getComputedStyle(a).opacity",
	Want:   `"0.4"`,
}, {
	Says:   "A date field with no fixed width is sized by its content box",
	Source: "Source/WebCore/rendering/ios/RenderThemeIOS.mm",
	Page: `<style>input { box-sizing: border-box; width: 100% }</style>
		<p id=a><input type=date><input type=date style="width: 200px"><input type=date style="appearance: none">`,
	Read: "[...a.children].map((field) => getComputedStyle(field).boxSizing)",
	Want: `["content-box","border-box","border-box"]`,
}, {
	Says:   "An unstyled date field is 22 px high, and an empty one without its native look has no line",
	Source: recordedForms + "date/date-input-rendering-basic-expected.txt",
	Page:   `<input id=a type=date><input id=b type=date style="appearance: none; padding: 0">`,
	Read:   "[a.offsetHeight, b.clientHeight]",
	Want:   `[22,0]`,
}, {
	Says:   "A percentage of text-size-adjust enlarges the line",
	Source: "LayoutTests/fast/text-autosizing/ios/percent-adjust-length-line-height.html",
	Page:   `<p id=a style="-webkit-text-size-adjust: 150%; font-size: 12px; line-height: 16px">Text`,
	Read:   "getComputedStyle(a).lineHeight",
	Want:   `"24px"`,
}, {
	Says:   "A percentage of text-size-adjust enlarges the font size that a script reads",
	Source: "LayoutTests/fast/text-autosizing/ios/line-height-text-autosizing.html",
	Page:   `<style>#a { -webkit-text-size-adjust: 150%; font-size: 20px }</style><p id=a>Text`,
	Read:   "getComputedStyle(a).fontSize",
	Want:   `"30px"`,
}, {
	Says:   "On a page for desktops text is enlarged, but not in a narrow block, a fixed height, or under text-size-adjust",
	Source: "Source/WebCore/rendering/RenderBlockFlow.cpp",
	Page: `<!-- no viewport tag --><style>p { font-size: 12px; margin: 1em 0 } .kept { -webkit-text-size-adjust: 100% }</style>
		<div id=a><p>Text<p>Text<br>Text<p style="width: 300px">Text<p style="height: 40px">Text<p class=kept>Text</div>`,
	Read: `until(() => getComputedStyle(a.firstChild).fontSize, "19px")
		.then(() => [getComputedStyle(a.firstChild).marginTop, ...[...a.children].map((p) => getComputedStyle(p).fontSize)].join())`,
	Want: `"12px,19px,20px,12px,12px,12px"`,
}, {
	Says:   "The parser makes a link of a telephone number, but not in code or in what a script adds",
	Source: treeBuilder,
	Page: `<p id=a>Call 415-555-0142 now</p><code>415-555-0143</code><p id=b></p>
		<script>b.append("415-555-0144"); early = a.childNodes.length</script>`,
	Read: "[early, ...[...document.links].map((link) => link.href)]",
	Want: `[3,"tel:415-555-0142"]`,
}, {
	Says:   "format-detection keeps a telephone number as text",
	Source: treeBuilder,
	Page:   `<meta name=format-detection content="telephone=no"><p>Call 415-555-0142 now`,
	Read:   "document.links.length",
	Want:   `0`,
}, {
	Says:   "A script cannot set the volume",
	Source: "LayoutTests/media/ios/video-volume-ios-quirk.html",
	Page:   `<video id=a></video>`,
	Read:   "(a.volume = 0.5, until(() => a.volume, 1))",
	Want:   `1`,
}}
