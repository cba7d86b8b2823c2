package picture

import (
	"cmp"
	"image"
	"image/color"
	"slices"
)

// A shade is the pixels whose colours agree in the first five bits of each channel.
type shade struct {
	key   uint16
	count int
	sum   [3]int
}

func (s shade) mean(channel int) int { return s.sum[channel] / s.count }

func shadeOf(pixel []byte) uint16 {
	return uint16(pixel[0]>>3)<<10 | uint16(pixel[1]>>3)<<5 | uint16(pixel[2]>>3)
}

// Paletted is a part of a picture in 256 colours that suit it. It does not dither, which would make a screen's flat
// colours noisy and its file large.
func Paletted(src *image.RGBA, part image.Rectangle) *image.Paletted {
	row := func(y int) []byte { return src.Pix[src.PixOffset(part.Min.X, y):][:4*part.Dx()] }
	all := make([]shade, 1<<15)
	for y := part.Min.Y; y < part.Max.Y; y++ {
		for pixel := range slices.Chunk(row(y), 4) {
			s := &all[shadeOf(pixel)]
			s.key = shadeOf(pixel)
			s.count++
			s.sum = [3]int{s.sum[0] + int(pixel[0]), s.sum[1] + int(pixel[1]), s.sum[2] + int(pixel[2])}
		}
	}
	dst := image.NewPaletted(part, nil)
	var index [1 << 15]uint8
	for i, group := range split(slices.DeleteFunc(all, func(s shade) bool { return s.count == 0 })) {
		for _, s := range group.shades {
			index[s.key] = uint8(i)
		}
		dst.Palette = append(dst.Palette, color.RGBA{uint8(group.mean(0)), uint8(group.mean(1)), uint8(group.mean(2)), 0xff})
	}
	for y := part.Min.Y; y < part.Max.Y; y++ {
		pixels, out := row(y), dst.Pix[dst.PixOffset(part.Min.X, y):]
		for x := range part.Dx() {
			out[x] = index[shadeOf(pixels[4*x:])]
		}
	}
	return dst
}

// A group of shades becomes one colour.
type group struct {
	shade   // all of them together
	shades  []shade
	channel int // in which they differ most
	spread  int // the squared error in that channel
}

func groupOf(shades []shade) group {
	g := group{shades: shades}
	for _, s := range shades {
		g.count, g.sum = g.count+s.count, [3]int{g.sum[0] + s.sum[0], g.sum[1] + s.sum[1], g.sum[2] + s.sum[2]}
	}
	for channel := range 3 {
		spread, mean := 0, g.mean(channel)
		for _, s := range shades {
			spread += s.count * (s.mean(channel) - mean) * (s.mean(channel) - mean)
		}
		if spread > g.spread {
			g.channel, g.spread = channel, spread
		}
	}
	return g
}

// split keeps cutting the group with the largest error in two, at its mean.
func split(shades []shade) []group {
	groups := []group{groupOf(shades)}
	for len(groups) < 256 {
		worst := 0
		for i := range groups {
			if groups[i].spread > groups[worst].spread {
				worst = i
			}
		}
		g := groups[worst]
		if g.spread == 0 {
			break
		}
		slices.SortFunc(g.shades, func(a, b shade) int { return cmp.Compare(a.mean(g.channel), b.mean(g.channel)) })
		cut := slices.IndexFunc(g.shades, func(s shade) bool { return s.mean(g.channel) > g.mean(g.channel) })
		if cut <= 0 {
			cut = len(g.shades) / 2
		}
		groups[worst] = groupOf(g.shades[:cut])
		groups = append(groups, groupOf(g.shades[cut:]))
	}
	return groups
}
