package reading

import (
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestLocatorsNameElementsAsAUserWould(t *testing.T) {
	phone := SharedPhone(t).Open(ServePages(t, map[string]string{
		"/": `<button id="draft">Save draft</button><button id="unseen" hidden>Save</button><button id="save"> Save </button>
			<label>Email: * <input id="mail"></label><label>Email again <input id="again" placeholder="Type it twice"></label>
			<p id="row" data-testid="row"></p><p data-testid="row-2"></p><input id="go" type="submit" value="It's on"><a href="#" id="later">Pay later</a>
			<div id="first"><button onclick="this.textContent = 'One'">Edit</button></div><div id="second"><button id="edit">Edit</button></div>
			<div><template shadowrootmode="open"><input id="deep" aria-label="Code"><button id="slotted"><slot></slot></button></template>Slotted</div>
			<iframe src="OTHER/frame"></iframe><iframe hidden srcdoc="<button>Save</button>"></iframe>`,
		"/frame": `<button id="pay" onclick="this.textContent = 'Paid'">Pay</button><button id="framed">Edit</button>`,
	}))
	for selector, id := range map[string]string{
		"text=Save": "save", `text="save"`: "save", "text=draft": "draft", "TEXT = It's on": "go", "text=Pay": "pay", "text=Slotted": "slotted",
		"label=Email": "mail", "label=again": "again", "label=Code": "deep", "placeholder=type it": "again", "testid=row": "row",
		`role=button[name="Save"]`: "save", "role=link": "later", "role=textbox[name=Code]": "deep",
		"#second >>> text=Edit": "edit", "iframe >>> role=button[name='Edit']": "framed",
	} {
		phone.Call("dom", Args{"selector": selector}).Has(`"count":1`, `"id":"`+id+`"`)
	}
	phone.Fails("tap_element", Args{"selector": "text=Edit"}, "ambiguous", "3 elements", `@e`, `button "Edit"`)
	phone.Call("wait", Args{"selector": "text=Edit"})
	phone.Call("tap_element", Args{"selector": "text=Edit", "index": 0}).Has("One")
	phone.Call("tap_element", Args{"selector": "text=Pay"}).Has("Paid")
	phone.Call("fill", Args{"selector": "label=Email", "value": "a"}).Has(`"filled":"#mail"`)
	phone.Fails("tap_element", Args{"selector": "text=Absent"}, "no element matches")
	phone.Fails("tap_element", Args{"selector": "text= "}, "nothing to look for")
	phone.Fails("tap_element", Args{"selector": "role=button[pressed]"}, `role=button[name="Save"]`)
}
