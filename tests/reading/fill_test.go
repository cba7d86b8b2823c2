package reading

import (
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestFillFailsWhenTheValueIsRefusedOrClamped(t *testing.T) {
	phone := SharedPhone(t).Show(`<input id="box" type="checkbox" onclick="return false"><input id="dot" type="radio" onclick="return false">
		<input id="undone" type="checkbox" onchange="queueMicrotask(() => this.checked = false)">
		<input id="slow" type="checkbox" onclick="setTimeout(() => this.checked = true, 50); return false">
		<input id="hue" type="color" value="#112233"><input id="level" type="range" max="10" value="3"><input id="day" type="date" value="2030-01-02">
		<input id="when" type="datetime-local"><input id="most" type="number" oninput="this.value = Math.min(this.value, 5)">
		<select id="pick" onchange="this.value = 'a'"><option>a<option>b</select><input id="short" maxlength="3" value="ab">
		<input id="stuck" value="old" oninput="this.value = 'old'"><input id="digits" oninput="this.value = this.value.replace(/\D/g, '')">
		<input id="mask" oninput="this.value = this.value.replace(/(\d{3})(\d+)/, '($1) $2')"><input id="secret" type="password" maxlength="3" value="abc">
		<div id="rich" contenteditable oninput="this.textContent = 'kept'">kept</div><select id="jump" onchange="location = '?' + this.value"><option>a<option>b</select>`)
	for _, c := range []struct{ selector, value, holds string }{
		{"#box", "true", "false"}, {"#dot", "true", "false"}, {"#undone", "true", "false"}, {"#hue", "red", "#112233"}, {"#hue", "", "#112233"},
		{"#level", "99", "3"}, {"#level", "2.5", "3"}, {"#level", "high", "3"}, {"#day", "02/01/2030", "2030-01-02"}, {"#most", "9", "5"},
		{"#pick", "b", "a"}, {"#short", "abcd", "ab"}, {"#stuck", "new", "old"}, {"#stuck", "", "old"},
		{"#digits", "abc", ""}, {"#rich", "new", "kept"}, {"#secret", "abcd", "•••"},
	} {
		phone.Fails("fill", Args{"selector": c.selector, "value": c.value}, `It holds "`+c.holds+`"`)
	}
	for _, c := range []struct{ selector, value, result string }{
		{"#slow", "true", `"checked":true`}, {"#hue", "#FF0000", `"#ff0000"`}, {"#level", "7.0", `"7"`}, {"#day", "", `"value":""`},
		{"#when", "2030-01-02 03:04:00", `"2030-01-02T03:04`}, {"#mask", "5551234", `"(555) 1234"`}, {"#mask", "5551234", `"(555) 1234"`},
		{"#digits", "1a2", `"12"`}, {"#short", "c\nd", `"cd"`}, {"#jump", "b", `"value":"b"`},
	} {
		phone.Call("fill", Args{"selector": c.selector, "value": c.value}).Has(c.result)
	}
}
