package keyboard

import (
	"fmt"
	"strings"
)

// Handset is the geometry of one iPhone with Safari on it, in points.
type Handset struct {
	Name       string // as --phone takes it
	Safari     string // the version that the simulator has as this phone, unless it is given another
	Screen     Size
	PixelRatio int
	Page       Rect    // between Safari's bars
	Band       float64 // how much of the page's height shows with the keyboard up
	Keys       Rect    // the keyboard's four rows
	Done       Point   // on the keyboard's accessory bar
	AddressBar Point
	BackArrow  Point
}

// IPhoneX is the phone that HackiOS presents, and the simulator's default.
func IPhoneX() Handset {
	return Handset{
		Name:       "iphone-x",
		Safari:     "18", // the last for the iPhone XS, which has the same screen
		Screen:     Size{375, 812},
		PixelRatio: 3,
		Page:       Rect{0, 44, 375, 635},
		Band:       366,
		Keys:       Rect{0, 523, 375, 216},
		Done:       Point{341, 455},
		AddressBar: Point{187, 710},
		BackArrow:  Point{28, 757},
	}
}

// Handsets lists the phones that the simulator can be. The page's height and the band are published readings from
// each; beyond the iPhone X, the places of bars and keys are the simulator's own.
func Handsets() []Handset {
	return []Handset{IPhoneX(), {
		Name:       "iphone-se",
		Safari:     "18",
		Screen:     Size{375, 667},
		PixelRatio: 2,
		Page:       Rect{0, 20, 375, 547},
		Band:       320,
		Keys:       Rect{0, 451, 375, 216},
		Done:       Point{341, 385},
		AddressBar: Point{187, 596},
		BackArrow:  Point{28, 643},
	}, {
		Name:       "iphone-17",
		Safari:     "26",
		Screen:     Size{402, 874},
		PixelRatio: 3,
		Page:       Rect{0, 62, 402, 714},
		Band:       377,
		Keys:       Rect{0, 590, 402, 216},
		Done:       Point{368, 522},
		AddressBar: Point{201, 802},
		BackArrow:  Point{28, 843},
	}}
}

// HandsetNamed finds a phone by its name, however it is spelt: "iphone-se", "iPhone SE" or "se".
func HandsetNamed(name string) (Handset, error) {
	model := func(name string) string {
		return strings.NewReplacer("iphone", "", " ", "", "-", "", "_", "").Replace(strings.ToLower(name))
	}
	var names []string
	for _, handset := range Handsets() {
		if model(handset.Name) == model(name) {
			return handset, nil
		}
		names = append(names, handset.Name)
	}
	return Handset{}, fmt.Errorf("there is no phone %q: choose one of %s", name, strings.Join(names, ", "))
}
