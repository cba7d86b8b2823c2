package annotate

import (
	"image"
	"image/color"
	"image/draw"
	"slices"

	"golang.org/x/image/font"
	"golang.org/x/image/math/fixed"
)

// tagHeight is in points.
const tagHeight = 12

// refColours take turns, so that a tag is told from its neighbour's box.
var refColours = []color.RGBA{{0xc2, 0x18, 0x5b, 0xff}, {0x15, 0x4f, 0xc0, 0xff}, {0x00, 0x6e, 0x3c, 0xff}, {0x9a, 0x4a, 0x00, 0xff}}

// Ref is an element's short name, and its box in the picture.
type Ref struct {
	Name string
	Box  image.Rectangle
}

// Refs draws each box with its name on a picture that has ratio pixels to a point.
func Refs(picture *image.RGBA, ratio float64, refs []Ref) error {
	c, err := newCanvas(picture, max(ratio, 1)) // smaller letters cannot be read
	if err != nil {
		return err
	}
	for i, ref := range refs {
		outer, inner := ref.Box, ref.Box.Inset(c.px(1))
		for _, side := range []image.Rectangle{
			{outer.Min, image.Pt(outer.Max.X, inner.Min.Y)}, {outer.Min, image.Pt(inner.Min.X, outer.Max.Y)},
			{image.Pt(outer.Min.X, inner.Max.Y), outer.Max}, {image.Pt(inner.Max.X, outer.Min.Y), outer.Max},
		} {
			draw.Draw(c, side, image.NewUniform(refColours[i%len(refColours)]), image.Point{}, draw.Src)
		}
	}
	for i, ref := range refs {
		c.tag(ref, refColours[i%len(refColours)])
	}
	return nil
}

// tag writes a name at the first corner of its box where no other is. The right comes first, since words start at the left.
func (c *canvas) tag(ref Ref, colour color.RGBA) {
	box, padding := ref.Box, c.px(2)
	size := image.Pt(font.MeasureString(c.face, ref.Name).Ceil()+2*padding, c.px(tagHeight))
	var places []image.Rectangle
	for _, y := range []int{box.Min.Y - size.Y*2/3, box.Max.Y - size.Y/3, box.Min.Y + size.Y/3} {
		for _, x := range []int{box.Max.X - size.X, box.Min.X} {
			corner := image.Pt(max(0, min(x, c.Rect.Max.X-size.X)), max(0, min(y, c.Rect.Max.Y-size.Y)))
			places = append(places, image.Rectangle{corner, corner.Add(size)})
		}
	}
	isFree := func(place image.Rectangle) bool { return !slices.ContainsFunc(c.labels, place.Overlaps) }
	tag := places[max(0, slices.IndexFunc(places, isFree))]
	c.labels = append(c.labels, tag)
	draw.Draw(c, tag, image.NewUniform(colour), image.Point{}, draw.Src)
	pen := font.Drawer{Dst: c, Src: image.White, Face: c.face, Dot: fixed.P(tag.Min.X+padding, tag.Max.Y-padding)}
	pen.DrawString(ref.Name)
}
