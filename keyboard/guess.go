package keyboard

import "slices"

// What each surprise counts against a guess. A keyboard that is off as a whole is likelier than a key out of order.
const (
	doubtOfShift    = 1
	doubtOfPlane    = 2
	doubtOfOffset   = 3
	doubtOfKeyOrder = 5
)

type planes [Symbols + 1][]Key

// A guess is one account of the keyboard on the screen.
type guess struct {
	offset Point
	planes planes // shared between guesses, so copied before a change
	state  State
	doubt  int

	shiftedBefore bool // at the last character, to which the delete key goes back
}

// route lists the keys to press for a text, from the plane that shows.
func (g guess) route(text string) []Key {
	routes := map[Plane][]Key{g.state.Plane: nil}
	for queue := []Plane{g.state.Plane}; len(queue) > 0; queue = queue[1:] {
		keys, before := g.planes[queue[0]], routes[queue[0]]
		if at := slices.IndexFunc(keys, func(key Key) bool { return key.gives(text) }); at >= 0 {
			shift := slices.IndexFunc(keys, func(key Key) bool { return key.Action == Shift })
			if shift >= 0 && g.state.Text(keys[at]) != text && keys[at].Action == Insert {
				before = append(before, keys[shift])
			}
			return append(before, keys[at])
		}
		for _, key := range keys {
			if _, reached := routes[key.Plane]; key.Action == Switch && !reached {
				routes[key.Plane], queue = append(slices.Clone(before), key), append(queue, key.Plane)
			}
		}
	}
	return nil
}

// keyAt is an index into the keys of the plane, or -1 for a gap.
func (g guess) keyAt(plane Plane, at Point) int {
	return slices.IndexFunc(g.planes[plane], func(key Key) bool { return key.Area.Offset(g.offset).Contains(at) })
}

// play gives what the touches would type, and the keyboard after them.
func (g guess) play(state State, touches []Point) (text string, after State) {
	for _, touch := range touches {
		if at := g.keyAt(state.Plane, touch); at >= 0 {
			key := g.planes[state.Plane][at]
			text += state.Text(key)
			if key.Action == Delete {
				text += Backspace
			}
			state = state.Press(key)
		}
	}
	return text, state
}

// explain changes the guess as little as will account for the stroke having given the text.
func (g *guess) explain(stroke Stroke, text string) {
	least, before := doubtOfKeyOrder, g.state
	for _, plane := range []Plane{g.state.Plane, Letters, Numbers, Symbols} {
		for _, shifted := range []bool{g.state.Shifted, !g.state.Shifted} {
			state, doubt := g.state, 0
			if plane != state.Plane {
				state.Plane, doubt = plane, doubtOfPlane
			}
			if shifted != state.Shifted {
				state.Shifted, doubt = shifted, doubt+doubtOfShift
			}
			if doubt >= least || g.planes[plane] == nil {
				continue
			}
			if gives, _ := g.play(state, stroke); gives == text {
				least, before = doubt, state
			}
		}
	}
	g.doubt += least
	if least == doubtOfKeyOrder {
		_, state := g.play(before, stroke[:len(stroke)-1])
		g.moveKey(text, state.Plane, stroke[len(stroke)-1])
	}
	_, g.state = g.play(before, stroke)
	if text == Backspace {
		g.state.Shifted = g.shiftedBefore
	} else {
		g.shiftedBefore = before.Shifted
	}
}

// moveKey notes that the key for a text is at a point. The key that was expected there is next looked for in its
// place, so that trying again follows any reordering round to its end.
func (g *guess) moveKey(text string, plane Plane, to Point) {
	here := g.keyAt(plane, to)
	for _, other := range []Plane{plane, Letters, Numbers, Symbols} {
		there := slices.IndexFunc(g.planes[other], func(key Key) bool { return key.gives(text) })
		if here < 0 || there < 0 {
			continue
		}
		g.planes[plane], g.planes[other] = slices.Clone(g.planes[plane]), slices.Clone(g.planes[other])
		a, b := &g.planes[plane][here], &g.planes[other][there]
		*a, *b = *b, *a
		a.Area, b.Area = b.Area, a.Area
		return
	}
}
