package xvfb

import (
	"context"
	"fmt"
	"image"
	"iter"
	"net"
	"sync"

	"github.com/jezek/xgb/damage"
	"github.com/jezek/xgb/shm"
	"github.com/jezek/xgb/xproto"

	"github.com/iossafari/ios-safari/internal/base/picture"
)

// A watch collects what the server has drawn since a film's last picture.
type watch struct {
	mu    sync.Mutex
	drawn image.Rectangle
	news  chan struct{}
}

func (w *watch) add(area image.Rectangle) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.drawn = w.drawn.Union(area)
	if len(w.news) == 0 {
		w.news <- struct{}{}
	}
}

func (w *watch) take() (drawn image.Rectangle) {
	w.mu.Lock()
	defer w.mu.Unlock()
	drawn, w.drawn = w.drawn, image.Rectangle{}
	return drawn
}

// handOutDamage runs for as long as the connection lasts.
func (s *Screen) handOutDamage() {
	defer close(s.closed)
	for {
		event, err := s.conn.WaitForEvent()
		if event == nil && err == nil {
			return
		}
		if notice, ok := event.(damage.NotifyEvent); ok {
			if w, ok := s.watches.Load(notice.Damage); ok {
				a := notice.Area
				w.(*watch).add(image.Rect(0, 0, int(a.Width), int(a.Height)).Add(image.Pt(int(a.X), int(a.Y))))
			}
		}
	}
}

// Film gives the upright screen with both sides divided by a number: at once, and then whenever something has been
// drawn since the last picture. It reads only what was drawn, and costs nothing in between. Each picture is good until
// the next is asked for.
func (s *Screen) Film(ctx context.Context, by int) iter.Seq2[*image.RGBA, error] {
	return func(yield func(*image.RGBA, error) bool) {
		w := &watch{news: make(chan struct{}, 1)}
		w.add(image.Rectangle{Max: s.size})
		var id damage.Damage
		err := s.ask(context.WithoutCancel(ctx), s.looking, func() (err error) {
			if id, err = damage.NewDamageId(s.conn); err != nil {
				return err
			}
			s.watches.Store(id, w)
			return damage.CreateChecked(s.conn, id, xproto.Drawable(s.root), damage.ReportLevelBoundingBox).Check()
		})
		defer func() {
			s.watches.Delete(id)
			// It fails only once the server, and the watch with it, has gone.
			_ = s.ask(context.WithoutCancel(ctx), s.looking, func() error { return damage.DestroyChecked(s.conn, id).Check() })
		}()
		frame := image.NewRGBA(image.Rectangle{Max: s.size.Div(by)})
		for err == nil {
			select {
			case <-ctx.Done():
				err = context.Cause(ctx)
			case <-s.closed:
				err = net.ErrClosed
			case <-w.news:
				if err = s.ask(ctx, s.looking, func() error { return s.redraw(frame, by, id, w) }); err == nil && !yield(frame, nil) {
					return
				}
			}
		}
		yield(nil, fmt.Errorf("film Xvfb's screen: %w", err))
	}
}

func (s *Screen) redraw(frame *image.RGBA, by int, id damage.Damage, w *watch) error {
	// Whatever is drawn from here on is told anew.
	if err := damage.SubtractChecked(s.conn, id, 0, 0).Check(); err != nil {
		return err
	}
	drawn := w.take()
	part := image.Rectangle{drawn.Min.Div(by), drawn.Max.Add(image.Pt(by-1, by-1)).Div(by)}.Intersect(frame.Rect)
	if part.Empty() {
		return nil
	}
	_, err := shm.GetImage(s.conn, xproto.Drawable(s.root), int16(part.Min.X*by), int16(part.Min.Y*by),
		uint16(part.Dx()*by), uint16(part.Dy()*by), allPlanes, xproto.ImageFormatZPixmap, s.segment, 0).Reply()
	if err == nil {
		picture.Pixels{Bytes: s.pixels, Stride: 4 * part.Dx() * by, BlueFirst: true}.ShrinkInto(frame, part, by)
	}
	return err
}
