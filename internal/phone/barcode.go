package phone

import (
	"cmp"
	"image"
	"math"
	"math/rand/v2"

	"github.com/iossafari/ios-safari/keyboard"
)

// barcode is the calibration marker: the widths, in units, of stripes that are white and black in turn. Each is
// new, so a picture that shows it was taken after it was drawn, however far the screen lags.
type barcode []int

const (
	barcodeStripes = 25
	// The outer stripes can merge with the page, so only those between them are measured.
	quietUnits = 2
	// Rows looked at in the first pass are this far apart; the marker is several times taller.
	scanStep = 6
)

func newBarcode() barcode {
	code := make(barcode, barcodeStripes)
	for i := range code {
		code[i] = 1 + rand.IntN(3)
	}
	code[0], code[len(code)-1] = quietUnits, quietUnits
	return code
}

func (b barcode) units() (inner int) {
	for _, width := range b[1 : len(b)-1] {
		inner += width
	}
	return inner
}

// find gives the marker's box in the picture's pixels.
func (b barcode) find(picture *image.RGBA) (keyboard.Rect, bool) {
	var edges []int
	inRow := func(y int) (left, right int, ok bool) {
		edges = lightEdges(picture, y, edges[:0])
		return b.match(edges)
	}
	for y := picture.Rect.Min.Y; y < picture.Rect.Max.Y; y += scanStep {
		if _, _, ok := inRow(y); !ok {
			continue
		}
		shows := func(y int) bool {
			_, _, ok := inRow(y)
			return ok
		}
		top, bottom := y, y+1
		for top > picture.Rect.Min.Y && shows(top-1) {
			top--
		}
		for bottom < picture.Rect.Max.Y && shows(bottom) {
			bottom++
		}
		left, right, _ := inRow((top + bottom) / 2)
		quiet := quietUnits * float64(right-left) / float64(b.units())
		return keyboard.Rect{
			X: float64(left) - quiet, Y: float64(top), Width: float64(right-left) + 2*quiet, Height: float64(bottom - top),
		}, true
	}
	return keyboard.Rect{}, false
}

// match finds the run of edges that is spaced as the stripes are, whichever of them are the light ones.
func (b barcode) match(edges []int) (left, right int, ok bool) {
	inner := b[1 : len(b)-1]
	for start := 0; start+len(inner) < len(edges); start++ {
		run := edges[start : start+len(inner)+1]
		unit := float64(run[len(inner)]-run[0]) / float64(b.units())
		fits := unit >= 2
		for i := 0; fits && i < len(inner); i++ {
			fits = math.Abs(float64(run[i+1]-run[i])/unit-float64(inner[i])) < 0.45
		}
		if fits {
			return run[0], run[len(inner)], true
		}
	}
	return 0, 0, false
}

// lightEdges appends each x at which a row turns from light to dark or back. A page's filter or opacity can make the
// marker grey on grey, and zoom spreads an edge over many pixels. So an edge is the middle of any slope that climbs or
// falls far enough, and not the crossing of a fixed level.
func lightEdges(picture *image.RGBA, y int, edges []int) []int {
	const leastRise, leastSlope = 48, 4
	row := picture.Pix[picture.PixOffset(picture.Rect.Min.X, y):][:4*picture.Rect.Dx()]
	green := func(x int) int { return int(row[4*x+1]) }
	start, direction := 0, 0
	for x := 1; x < picture.Rect.Dx(); x++ {
		next := cmp.Compare((green(x)-green(x-1))/leastSlope, 0)
		if next == direction {
			continue
		}
		if direction*(green(x-1)-green(start)) >= leastRise {
			edges = append(edges, (start+x)/2)
		}
		start, direction = x-1, next
	}
	return edges
}
