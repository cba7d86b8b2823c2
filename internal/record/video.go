package record

import (
	"cmp"
	"context"
	"errors"
	"image"
	"image/color"
	"math"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/image/draw"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/base/outfile"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/phone/journal"
	"github.com/iossafari/ios-safari/keyboard"
)

// frameTime is a whole number of the hundredths of a second in which a GIF counts.
const frameTime = 50 * time.Millisecond

// markTime is how long a touch stays marked after the finger has lifted.
const markTime = 400 * time.Millisecond

// An encoder makes a file of frames that all have one size.
type encoder interface {
	// show has a frame appear at a time. It may keep the frame.
	show(frame *image.RGBA, at time.Duration) error
	close(at time.Duration) error
}

func isGIF(path string) bool { return strings.EqualFold(filepath.Ext(path), ".gif") }

func checkVideo(path string) error {
	if isGIF(path) {
		return outfile.GIF.Check(path)
	}
	return checkFFmpeg(path)
}

// startVideo returns once the file has the first frame. run films until the recording or the phone ends.
func (r *recording) startVideo(ph *phone.Phone) (run func() error, err error) {
	frames := make(chan *image.RGBA)
	go func() {
		for frame, err := range ph.Screen.Film(r.life) {
			if err != nil {
				r.end(cmp.Or(ph.Err(), err))
				return
			}
			select {
			case frames <- frame:
			case <-r.life.Done():
			}
		}
	}()
	v := &video{recording: r, phone: ph, told: ph.Journal.Mark()}
	select {
	case v.screen = <-frames:
	case <-r.life.Done():
		return nil, context.Cause(r.life)
	}
	v.size, r.began = v.screen.Rect, time.Now()
	if isGIF(r.summary.Path) {
		v.encoder, err = startGIF(r.summary.Path, v.size.Size())
	} else {
		v.encoder, err = startFFmpeg(r.summary.Path, v.size.Size())
	}
	if err == nil {
		err = v.writeFrame()
	}
	return func() error {
		v.film(frames)
		return nil
	}, err
}

type video struct {
	recording *recording
	phone     *phone.Phone
	encoder   encoder
	size      image.Rectangle
	screen    *image.RGBA
	told      journal.Mark
	touches   []journal.Event
}

func (v *video) film(frames <-chan *image.RGBA) {
	r := v.recording
	for stale := false; r.life.Err() == nil; {
		happened := v.phone.Journal.Changed()
		marked := len(v.touches) > 0
		// The keyboard would show which key a person has touched.
		v.followTouches()
		if (stale || marked || len(v.touches) > 0) && !v.phone.Journal.Concealing() {
			if err := v.writeFrame(); err != nil {
				r.end(err)
			}
			stale = false
		}
		_ = deadline.Pause(r.life, frameTime-time.Since(r.began)%frameTime) // the loop sees the end
		var soon <-chan time.Time
		if stale || len(v.touches) > 0 {
			soon = time.After(time.Millisecond)
		}
		select {
		case v.screen = <-frames:
			stale = true
		case <-happened:
			stale = v.takeWaiting(frames) || stale
		case <-soon:
			stale = v.takeWaiting(frames) || stale
		case <-r.life.Done():
		}
	}
	var last error
	if errors.Is(context.Cause(r.life), errStopped) {
		last = v.writeLastFrame()
	}
	// The file can be played as far as it goes, so a failure here has cut it off and has not lost it.
	if err := cmp.Or(v.encoder.close(time.Since(r.began)+frameTime), last); err != nil {
		r.update(func(s *Summary) { s.CutOff = err.Error() })
	}
}

func (v *video) takeWaiting(frames <-chan *image.RGBA) bool {
	select {
	case v.screen = <-frames:
		return true
	default:
		return false
	}
}

// writeLastFrame makes sure of what the last action did. If the screen cannot be seen, the video is only a moment shorter.
func (v *video) writeLastFrame() error {
	screen := shoot(context.Background(), v.phone, v.phone.Screen.Handset().PixelRatio)
	if screen == nil || v.phone.Journal.Concealing() {
		return nil
	}
	v.screen, v.touches = screen, nil
	return v.writeFrame()
}

func (v *video) followTouches() {
	var events []journal.Event
	events, v.told = v.phone.Journal.Events(v.told)
	v.touches = slices.DeleteFunc(append(v.touches, events...), func(event journal.Event) bool {
		touch, ok := event.What.(journal.Touch)
		return !ok || touch.Key || time.Since(event.Time) > wayLeft(touch)+markTime
	})
}

// wayLeft is how long a touch goes on after it has been told.
func wayLeft(touch journal.Touch) time.Duration {
	if touch.Lifted {
		return 0
	}
	return touch.Over
}

// writeFrame fits a phone that has turned into the shape that the video began with.
func (v *video) writeFrame() error {
	frame, screen := image.NewRGBA(v.size), v.screen.Rect
	scale := min(float64(v.size.Dx())/float64(screen.Dx()), float64(v.size.Dy())/float64(screen.Dy()))
	shown := image.Rect(0, 0, int(math.Round(float64(screen.Dx())*scale)), int(math.Round(float64(screen.Dy())*scale)))
	shown = shown.Add(v.size.Size().Sub(shown.Size()).Div(2))
	if screen == v.size {
		copy(frame.Pix, v.screen.Pix)
	} else {
		draw.Draw(frame, v.size, image.Black, image.Point{}, draw.Src)
		draw.BiLinear.Scale(frame, shown, v.screen, screen, draw.Src, nil)
	}
	for _, event := range v.touches {
		touch := event.What.(journal.Touch)
		moved := min(1, float64(time.Since(event.Time)+1)/float64(wayLeft(touch)+1))
		at := keyboard.Point{X: touch.From.X + (touch.To.X-touch.From.X)*moved, Y: touch.From.Y + (touch.To.Y-touch.From.Y)*moved}
		markTouch(frame, shown.Min.Add(image.Pt(int(at.X*scale), int(at.Y*scale))))
	}
	v.recording.update(func(s *Summary) { s.Frames++ })
	return v.encoder.show(frame, time.Since(v.recording.began))
}

// markTouch draws a blue disc with a white rim, which shows on any page.
func markTouch(frame *image.RGBA, at image.Point) {
	const radius = 17
	for y := -radius; y <= radius; y++ {
		for x := -radius; x <= radius; x++ {
			inside := radius - math.Hypot(float64(x), float64(y))
			ink := color.NRGBA{0x1a, 0x6b, 0xff, 0x90}
			if inside < 2.5 {
				ink = color.NRGBA{0xff, 0xff, 0xff, uint8(0xe0 * max(0, min(1, inside)))}
			}
			draw.Draw(frame, image.Rect(x, y, x+1, y+1).Add(at), image.NewUniform(ink), image.Point{}, draw.Over)
		}
	}
}
