package browser

import (
	"time"

	"github.com/iossafari/ios-safari/internal/sim/chrome"
	"github.com/iossafari/ios-safari/internal/sim/gtk"
	"github.com/iossafari/ios-safari/internal/sim/picker"
	"github.com/iossafari/ios-safari/internal/sim/shim"
	"github.com/iossafari/ios-safari/keyboard"
)

// A sheet is a question that a page has put to the user: a dialog, the options of a select, or a date.
type sheet struct {
	chrome.Sheet
	keyboard keyboard.State
	answer   func(choice int, input string) // the choice is -1 for none
}

func (t *tab) openSheet(s *sheet) gtk.Value {
	t.closeSheet()
	t.sheet = s
	t.refresh()
	return gtk.Handled
}

func (t *tab) closeSheet() { t.choose(-1) }

func (t *tab) choose(choice int) {
	if s := t.sheet; s != nil {
		t.sheet = nil
		s.answer(choice, s.Input)
	}
}

func (t *tab) onDialog(dialog, _, _ gtk.Value) gtk.Value {
	const alert, confirm, prompt, beforeUnload, ok = 0, 1, 2, 3, 1
	kind := gtk.Call("webkit_script_dialog_get_dialog_type", dialog).Int()
	if kind == beforeUnload { // iOS never asks
		gtk.Call("webkit_script_dialog_confirm_set_confirmed", dialog, true)
		return gtk.Handled
	}
	s := &sheet{Sheet: chrome.Sheet{
		Message: gtk.Call("webkit_script_dialog_get_message", dialog).Text(), Choices: []string{"Cancel", "OK"},
	}}
	switch kind {
	case alert:
		s.Choices = []string{"Close"}
	case prompt:
		s.HasInput, s.Input = true, gtk.Call("webkit_script_dialog_prompt_get_default_text", dialog).Text()
		s.keyboard = keyboard.Open(keyboard.Attributes{Type: "text"}.Traits(), s.Input)
	}
	gtk.Call("webkit_script_dialog_ref", dialog)
	s.answer = func(choice int, input string) {
		switch {
		case kind == confirm:
			gtk.Call("webkit_script_dialog_confirm_set_confirmed", dialog, choice == ok)
		case kind == prompt && choice == ok:
			gtk.Call("webkit_script_dialog_prompt_set_text", dialog, input)
		}
		gtk.Call("webkit_script_dialog_close", dialog)
		gtk.Call("webkit_script_dialog_unref", dialog)
	}
	return t.openSheet(s)
}

// openPicker leaves the picker open after each choice, until Done or a tap outside it.
func (t *tab) openPicker(field picker.Field) {
	if t.sheet != nil {
		return // the focus and the click of one tap both ask
	}
	p := picker.Open(field, time.Now())
	s := &sheet{Sheet: chrome.Sheet{Menu: true, Rows: p.Rows()}}
	s.answer = func(choice int, _ string) {
		before := p.Value
		if choice >= 0 {
			p.Press(choice)
		}
		if p.Value != before {
			t.run(shim.Pick(p.Value))
		}
		if choice < 0 || p.IsDone {
			t.run(shim.MenuClosed)
			return
		}
		s.Rows = p.Rows()
		t.sheet = s
	}
	t.openSheet(s)
}

func (t *tab) onOptionMenu(menu, _, _ gtk.Value) gtk.Value {
	s := &sheet{Sheet: chrome.Sheet{Menu: true}}
	var items []int
	for i := range gtk.Call("webkit_option_menu_get_n_items", menu).Int() {
		item := gtk.Call("webkit_option_menu_get_item", menu, i)
		if !gtk.Call("webkit_option_menu_item_is_enabled", item).Bool() ||
			gtk.Call("webkit_option_menu_item_is_group_label", item).Bool() {
			continue
		}
		items = append(items, i)
		s.Choices = append(s.Choices, gtk.Call("webkit_option_menu_item_get_label", item).Text())
	}
	gtk.Call("g_object_ref", menu)
	s.answer = func(choice int, _ string) {
		if choice >= 0 {
			gtk.Call("webkit_option_menu_activate_item", menu, items[choice])
		}
		gtk.Call("webkit_option_menu_close", menu)
		gtk.Call("g_object_unref", menu)
		t.run(shim.MenuClosed)
	}
	menu.On("close", func(_, _, _ gtk.Value) gtk.Value {
		if t.sheet == s {
			t.sheet = nil
			gtk.Post(func() { gtk.Call("g_object_unref", menu) })
			t.refresh()
		}
		return 0
	})
	return t.openSheet(s)
}
