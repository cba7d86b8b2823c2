package picture

import (
	"encoding/binary"
	"image"
)

// Shrink divides both sides by a number of at most 16, and averages each square. What is left over at the edges is cut.
func Shrink(src *image.RGBA, by int) *image.RGBA {
	if by == 1 {
		return src
	}
	dst := image.NewRGBA(image.Rectangle{Max: src.Rect.Size().Div(by)})
	Pixels{Bytes: src.Pix, Stride: src.Stride}.ShrinkInto(dst, dst.Rect, by)
	return dst
}

// Pixels are rows of four bytes a pixel, of which the last is not used.
type Pixels struct {
	Bytes     []byte
	Stride    int
	BlueFirst bool // as an X server has them
}

// ShrinkInto fills a part of a picture with the average of each square. A screen has millions of pixels, so their
// channels are summed four at a time, 16 bits apart.
func (p Pixels) ShrinkInto(dst *image.RGBA, part image.Rectangle, by int) {
	const everyOther = 0x00ff_00ff_00ff_00ff
	width, share := part.Dx()*by, uint64(1<<32/(by*by)+1)
	// Each entry has two columns: their first and third channels, or their second.
	outer, middle := make([]uint64, (width+1)/2), make([]uint64, (width+1)/2)
	for y := range part.Dy() {
		clear(outer)
		clear(middle)
		for dy := range by {
			row := p.Bytes[(y*by+dy)*p.Stride:][:4*width]
			for i := 0; len(row) >= 8; i, row = i+1, row[8:] {
				pair := binary.LittleEndian.Uint64(row)
				outer[i] += pair & everyOther
				middle[i] += pair >> 8 & everyOther
			}
			if len(row) > 0 {
				last := uint64(binary.LittleEndian.Uint32(row))
				outer[width/2] += last & everyOther
				middle[width/2] += last >> 8 & everyOther
			}
		}
		out := dst.Pix[dst.PixOffset(part.Min.X, part.Min.Y+y):]
		for x := range part.Dx() {
			var ends, green uint64
			for column := x * by; column < (x+1)*by; column++ {
				half := 32 * uint(column&1)
				ends, green = ends+outer[column>>1]>>half, green+middle[column>>1]>>half
			}
			red, blue := ends&0xffff, ends>>16&0xffff
			if p.BlueFirst {
				red, blue = blue, red
			}
			binary.LittleEndian.PutUint32(out[4*x:], uint32(red*share>>32|green&0xffff*share>>32<<8|blue*share>>32<<16|0xff<<24))
		}
	}
}
