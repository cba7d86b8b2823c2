package reading

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestOnlyTextThatAUserCanSeeSatisfiesAssert(t *testing.T) {
	hidden := []string{
		`<p hidden>%s</p>`, `<p style="visibility:hidden">%s</p>`, `<div style="opacity:0"><p>%s</p></div>`,
		`<p style="font-size:0">%s</p>`, `<p style="color:transparent">%s</p>`, `<p style="color:#123;background:#123">%s</p>`,
		`<p style="height:0;overflow:hidden">%s</p>`, `<p style="height:20px;overflow:hidden">a<br>b<br>%s</p>`,
		`<p style="position:absolute;left:-9999px">%s</p>`, `<p style="text-indent:-9999px">%s</p>`,
		`<p style="position:absolute;width:1px;height:1px;overflow:hidden">%s</p>`, `<p style="position:absolute;clip:rect(0 0 0 0)">%s</p>`,
		`<p style="clip-path:inset(50%%)">%s</p>`, `<p style="transform:scale(0)">%s</p>`, `<p style="position:fixed;top:150%%">%s</p>`,
		`<details><summary>More</summary>%s</details>`, `<p style="content-visibility:hidden">%s</p>`, `<canvas>%s</canvas>`,
		`<select><option>One<option>%s</select>`, `<input type="hidden" value="%s">`, `<svg><title>%s</title></svg>`,
		`<div><template shadowrootmode="open"><style>/* %s */</style></template></div>`,
		`<iframe hidden srcdoc="%s"></iframe>`, `<iframe style="opacity:0" srcdoc="%s"></iframe>`, `<iframe width=0 height=0 srcdoc="%s"></iframe>`,
		`<iframe style="visibility:hidden" srcdoc="<iframe srcdoc='%s'></iframe>"></iframe>`,
	}
	shown := []string{
		`<p>%s</p>`, `<div style="visibility:hidden"><p style="visibility:visible">%s</p></div>`, `<input value="%s">`,
		`<div style="height:20px;overflow:auto"><p style="margin-top:900px">%s</p></div>`, `<iframe srcdoc="%s"></iframe>`,
		`<p style="color:transparent;background:linear-gradient(red,blue);-webkit-background-clip:text">%s</p>`,
		`<div style="height:0;overflow:hidden"><p style="position:fixed;top:0">%s</p></div>`, `<p style="display:contents">%s</p>`,
		`<div style="position:relative;color:#fff"><i style="position:absolute;inset:0;background:#000"></i><p style="position:relative">%s</p></div>`,
		`<div><template shadowrootmode="open"><b><slot></slot></b></template>%s</div>`, `<svg><text y="20">%s</text></svg>`,
		`<select><option>%s</select>`, `<p style="margin-top:3000px;zoom:2">%s</p>`,
	}
	var page strings.Builder
	words := func(i int) string { return fmt.Sprintf("case (%d)", i) }
	all := slices.Concat(hidden, shown)
	for i, markup := range all {
		fmt.Fprintf(&page, markup, words(i))
	}
	phone := SharedPhone(t).Show(page.String() + `<p>Pay<b hidden>x</b>ment <i>done</i></p><iframe hidden srcdoc="<b id=inside>x</b>"></iframe>`)
	for i, markup := range all {
		answer := phone.Try("assert", Args{"text": words(i), "timeout": 0.001})
		if want := fmt.Sprintf(`{"pass":%v`, i >= len(hidden)); !strings.Contains(answer.Text, want) {
			t.Errorf("%s: %s", markup, answer.Text)
		}
	}
	phone.Call("assert", Args{"text": " payment   DONE"})
	phone.Fails("assert", Args{"exists": "#inside", "timeout": 0.001}, "hidden")
	phone.Fails("assert", Args{"text": " \u200b"}, "blank")
}

func TestTextInAnUnreadableFrameIsNotGone(t *testing.T) {
	phone := SharedPhone(t).Show(`<p>Paid</p><iframe id="locked" sandbox srcdoc="Loading"></iframe>`)
	phone.Fails("wait", Args{"text": "Loading", "gone": true, "timeout": 0.1}, "cannot be read", "#locked")
	phone.Fails("wait", Args{"selector": "#locked >>> p", "gone": true, "timeout": 0.1}, "cannot be read")
	phone.Call("wait", Args{"selector": "p", "text": "Loading", "gone": true})
	phone.JS("locked.hidden = true")
	phone.Call("wait", Args{"text": "Loading", "gone": true})
}

func TestHiddenGeneratedTextIsNoPartOfAName(t *testing.T) {
	SharedPhone(t).Show(`<style>a::before { content: "Wide"; visibility: hidden } a::after { content: "Off"; display: none }
		button::after { content: " now" }</style><a href="#">Code</a><button>Buy</button>`).
		Call("snapshot", nil).Has(`link "Code"`, `button "Buy now"`)
}
