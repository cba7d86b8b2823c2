package record

import (
	"bytes"
	"encoding/binary"
	"errors"
	"image"
	"image/gif"
	"math"
	"time"

	"github.com/iossafari/ios-safari/internal/base/outfile"
	"github.com/iossafari/ios-safari/internal/base/picture"
)

// The package gif writes only whole files. So each frame is encoded as a file of its own, and cut out of that.
const (
	gifHeadBytes = 13 // with no global palette
	gifDelayAt   = 4  // within a frame
	gifLoop      = "!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
	gifEnd       = ";"
	gifTick      = 10 * time.Millisecond
)

type gifEncoder struct {
	*growingFile
	last       *image.RGBA
	lastAt     time.Duration
	lastOffset int64
}

func startGIF(path string, size image.Point) (*gifEncoder, error) {
	head := binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint16([]byte("GIF89a"), uint16(size.X)), uint16(size.Y))
	file, err := startFile(outfile.GIF, path, append(head, "\x00\x00\x00"+gifLoop+gifEnd...), maxBytes)
	return &gifEncoder{growingFile: file}, err
}

// show writes only the part that has changed, with a palette of its own.
func (e *gifEncoder) show(frame *image.RGBA, at time.Duration) error {
	changed := picture.Changed(e.last, frame)
	if changed.Empty() {
		return nil
	}
	var single bytes.Buffer
	err := gif.EncodeAll(&single, &gif.GIF{
		Image: []*image.Paletted{picture.Paletted(frame, changed)}, Delay: []int{int(time.Second / gifTick)},
		Disposal: []byte{gif.DisposalNone}, Config: image.Config{Width: frame.Rect.Dx(), Height: frame.Rect.Dy()},
	})
	if err = errors.Join(err, e.endLast(at)); err != nil {
		return err
	}
	offset := e.size - int64(len(gifEnd))
	if err := e.grow(single.Bytes()[gifHeadBytes:], len(gifEnd)); err != nil {
		return err
	}
	e.last, e.lastAt, e.lastOffset = frame, at, offset
	return nil
}

// endLast says how long the last frame shows, which only the next can tell.
func (e *gifEncoder) endLast(at time.Duration) error {
	if e.last == nil {
		return nil
	}
	const shortest = 2 // browsers take less for a tenth of a second
	ticks := min(max(at/gifTick-e.lastAt/gifTick, shortest), math.MaxUint16)
	_, err := e.WriteAt(binary.LittleEndian.AppendUint16(nil, uint16(ticks)), e.lastOffset+gifDelayAt)
	return err
}

func (e *gifEncoder) close(at time.Duration) error { return errors.Join(e.endLast(at), e.Close()) }
