// Package annotate draws findings and refs on a screenshot.
package annotate

import (
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"github.com/iossafari/ios-safari/internal/rules"
	"github.com/iossafari/ios-safari/keyboard"
)

// Sizes in points.
const (
	strokeWidth = 2
	dashLength  = 6
	labelHeight = 17
	labelFont   = 11
)

// Outline draws each finding's element and rule on a screenshot of a screen that is screenWidth points wide. What is
// outside band, the visible part of the page in client coordinates, is dashed: it shows where the element would be.
func Outline(screen *image.RGBA, screenWidth float64, m keyboard.Mapping, band keyboard.Rect, findings []rules.Finding) error {
	c, err := newCanvas(screen, float64(screen.Rect.Dx())/screenWidth)
	if err != nil {
		return err
	}
	visible := c.pixels(m.Rect(band))
	// The gravest come first, and their outlines are drawn last so that they are on top.
	for _, f := range slices.Backward(findings) {
		if f.Rect.Height > 0 {
			c.frame(c.pixels(m.Rect(f.Rect)), visible, levelColour(f.Level))
		}
	}
	for _, f := range findings {
		if f.Rect.Height > 0 {
			c.label(f.Rule, c.pixels(m.Rect(f.Rect)), visible, levelColour(f.Level))
		}
	}
	return nil
}

func levelColour(level rules.Level) color.RGBA {
	return map[rules.Level]color.RGBA{
		rules.Error: {0xe0, 0x1b, 0x2d, 0xff}, rules.Warning: {0xd9, 0x6a, 0x00, 0xff}, rules.Note: {0x1d, 0x63, 0xd8, 0xff},
	}[level]
}

type canvas struct {
	*image.RGBA
	ratio  float64 // pixels to a point
	face   font.Face
	labels []image.Rectangle
}

func newCanvas(picture *image.RGBA, ratio float64) (*canvas, error) {
	c := &canvas{RGBA: picture, ratio: ratio}
	typeface, err := opentype.Parse(gobold.TTF)
	if err == nil {
		c.face, err = opentype.NewFace(typeface, &opentype.FaceOptions{Size: labelFont * ratio, DPI: 72})
	}
	if err != nil {
		return nil, fmt.Errorf("loading the font for outlines: %w", err)
	}
	return c, nil
}

func (c *canvas) px(points float64) int { return int(points*c.ratio + 0.5) }

func (c *canvas) pixels(r keyboard.Rect) image.Rectangle {
	return image.Rect(c.px(r.X), c.px(r.Y), c.px(r.Right()), c.px(r.Bottom()))
}

func (c *canvas) frame(box, visible image.Rectangle, colour color.RGBA) {
	tint := image.NewUniform(color.NRGBA{colour.R, colour.G, colour.B, 0x24})
	draw.Draw(c, box, tint, image.Point{}, draw.Over)
	outer, inner := box.Intersect(c.Rect), box.Inset(c.px(strokeWidth))
	for y := outer.Min.Y; y < outer.Max.Y; y++ {
		for x := outer.Min.X; x < outer.Max.X; x++ {
			p := image.Pt(x, y)
			if !p.In(inner) && (p.In(visible) || (x+y)/c.px(dashLength)%2 == 0) {
				c.SetRGBA(x, y, colour)
			}
		}
	}
}

// label writes a rule's name on top of its box, or at the edge of the page that the box left by.
func (c *canvas) label(text string, box, visible image.Rectangle, colour color.RGBA) {
	height, padding := c.px(labelHeight), c.px(labelHeight/3)
	y := box.Min.Y - height
	switch {
	case box.Max.Y <= visible.Min.Y:
		text, y = "↑ "+text, visible.Min.Y
	case y < visible.Min.Y:
		y = min(box.Max.Y, visible.Min.Y+3*height)
	case box.Min.Y >= c.Rect.Max.Y:
		text, y = "↓ "+text, visible.Max.Y-height
	case box.Dy() > 4*height:
		y = box.Min.Y // inside, where it hides nothing else: a popup is right under its field
	}
	width := font.MeasureString(c.face, text).Ceil() + 2*padding
	x := max(min(box.Min.X, c.Rect.Max.X-width), 0)
	tag := image.Rect(x, y, x+width, y+height)
	for slices.ContainsFunc(c.labels, tag.Overlaps) {
		tag = tag.Add(image.Pt(0, height))
		if y > visible.Min.Y+height*len(c.labels) {
			tag = tag.Sub(image.Pt(0, 2*height))
		}
	}
	c.labels = append(c.labels, tag)
	draw.Draw(c, tag, image.NewUniform(colour), image.Point{}, draw.Src)
	pen := font.Drawer{Dst: c, Src: image.White, Face: c.face, Dot: fixed.P(tag.Min.X+padding, tag.Max.Y-c.px(labelHeight*0.27))}
	pen.DrawString(text)
}
