package compat

import (
	"strings"
	"testing"
)

func TestVersionsAsUsersTypeThem(t *testing.T) {
	for text, want := range map[string]string{"16.5": "16.5", "17": "17", "\t18.0 \r\n": "18", "26.0": "26", "16": "", "17.4": "", "never": "", "": "", "-17": "", "17.": "17"} {
		version, err := Choose(text)
		if want == "" && (err == nil || !strings.Contains(err.Error(), "16.5, 17, 18, 26")) || want != "" && (err != nil || version.String() != want) {
			t.Errorf("%q gave %s, %v", text, version, err)
		}
	}
}

func TestUserAgents(t *testing.T) {
	for version, want := range map[Version][2]string{Oldest: {"16_5", "16.5"}, 17_00: {"17_0", "17.0"}, 18_00: {"18_0", "18.0"}, 26_00: {"18_6", "26.0"}} {
		if got := version.UserAgent(); !strings.Contains(got, "iPhone OS "+want[0]+" like") || !strings.Contains(got, " Version/"+want[1]+" Mobile/") {
			t.Errorf("%s: %s", version, got)
		}
	}
}

// Each row is a way in which a plain reading of the data goes wrong, or a kind that must not come out empty.
func TestTheTableDatesFeatures(t *testing.T) {
	for _, want := range []Feature{
		{API, "Object.groupBy", 17_04}, {API, "Set.prototype.union", 17_00}, {API, "requestIdleCallback", Never},
		{API, "Response.json", 17_00}, {API, "Response.prototype.json", 0}, // a static and a method of one name
		{API, "Iterator", 18_04}, {API, "Iterator.prototype.map", 18_04}, {Member, "map", 0}, {Member, "union", 17_00},
		{API, "CanvasRenderingContext2D.prototype.font", 0}, {API, "Navigator.prototype.cookieEnabled", 0}, // partial at first
		{API, "Element.prototype.requestFullscreen", Never}, {API, "Notification", Never}, // iPads and home-screen apps only
		{Constructor, "CustomElementRegistry", 26_00}, {Event, "scrollend", 26_02}, {Event, "contextmenu", 0},
		{Property, "backdrop-filter", 18_00}, {Property, "cursor", 0}, {Value, "writing-mode: sideways-lr", 18_04},
		{Function, "light-dark", 17_05}, {Function, "rect", 0}, {Unit, "cap", 17_02}, {Unit, "dvh", 0},
		{AtRule, "scope", 17_04}, {Selector, "popover-open", 17_00}, {Selector, "has", 0}, {Media, "scripting", 17_00},
	} {
		if got, lacks := Oldest.Lacks(want.Kind, want.Name); got != want || lacks != (want.Since != 0) {
			t.Errorf("got %+v, want %s", got, want.Since)
		}
		if _, lacks := want.Since.Lacks(want.Kind, want.Name); lacks {
			t.Errorf("%s lacks %s, which it brought", want.Since, want.Name)
		}
	}
}
