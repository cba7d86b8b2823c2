package view

import (
	"math"
	"testing"

	"github.com/iossafari/ios-safari/keyboard"
)

func TestEveryPoseKeepsItsPartsApartAndOnTheScreen(t *testing.T) {
	for _, handset := range keyboard.Handsets() {
		for i := range 8 {
			pose, cover := Pose{handset, i&1 != 0, i&2 != 0}, i&4 != 0
			room, parts, screen := pose.Room(cover), pose.Geometry(), pose.Screen()
			for _, r := range []rect{room.Small, room.Large, room.Typing, parts.Keys} {
				if r.Height < 100 || r.Intersect(screen) != r {
					t.Errorf("%+v: %v is not on a screen of %v", pose, r, screen)
				}
			}
			if room.Typing.Contains(parts.Done) || parts.Keys.Contains(parts.Done) || room.Typing.Bottom() > parts.Keys.Y {
				t.Errorf("%+v: the page, Done and the keys overlap", pose)
			}
			if !pose.Standalone && (room.Small.Contains(parts.AddressBar) || room.Small.Contains(parts.BackArrow)) {
				t.Errorf("%+v: a control of Safari's is on the page", pose)
			}
			upright := pose.Upright(parts.Done)
			if !(rect{Width: handset.Screen.Width, Height: handset.Screen.Height}).Contains(upright) || pose.Held(upright) != parts.Done {
				t.Errorf("%+v: Done is at %v on the upright screen", pose, upright)
			}
		}
	}
}

func TestAForgedStateIsNotPossible(t *testing.T) {
	plain := Pose{Handset: keyboard.IPhoneX()}.Plain()
	if !plain.Possible() {
		t.Errorf("%+v is not possible", plain)
	}
	for _, forge := range []func(*State){
		func(s *State) { *s = State{} },
		func(s *State) { s.Size.Height = 1e6 },
		func(s *State) { s.Scale = 0 },
		func(s *State) { s.UnitScale = math.NaN() },
		func(s *State) { s.Pan.Y = -1e6 },
	} {
		forged := plain
		if forge(&forged); forged.Possible() {
			t.Errorf("%+v is possible", forged)
		}
	}
}
