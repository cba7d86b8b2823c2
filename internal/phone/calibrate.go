package phone

import (
	"context"
	"errors"
	"fmt"
	"image"
	"math"
	"sync"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/keyboard"
)

const (
	maxMappings         = 64
	calibrationAttempts = 3
)

// markers is what calibration remembers.
type markers struct {
	mu       sync.Mutex
	mappings map[keyboard.Viewport]keyboard.Mapping
	lingers  barcode // the last marker drawn, until a picture without it has been seen
	drawn    bool    // it is still in the page
}

// mappingKey leaves out the scroll position, which moves the page but not its client coordinates.
func mappingKey(v keyboard.Viewport) keyboard.Viewport {
	v.Scroll, v.Inner, v.Visual.PageLeft, v.Visual.PageTop = keyboard.Point{}, keyboard.Size{}, 0, 0
	return v
}

func (m *markers) update(change func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	change()
}

func (m *markers) forget() { m.update(func() { m.mappings = nil }) }

func (m *markers) lookUp(v keyboard.Viewport) (mapping keyboard.Mapping, known bool) {
	m.update(func() { mapping, known = m.mappings[mappingKey(v)] })
	return mapping, known
}

// Mapping says where the page is on the screen while its viewport reads v. It calibrates unless it has for v.
func (s *Screen) Mapping(ctx context.Context, tab *page.Tab, v keyboard.Viewport) (keyboard.Mapping, error) {
	if mapping, known := s.markers.lookUp(v); known {
		return mapping, nil
	}
	return s.Calibrate(ctx, tab)
}

// Calibrate finds the page on the screen. The next Screenshot is known to be no older than this call, even on a screen
// that lags.
func (s *Screen) Calibrate(ctx context.Context, tab *page.Tab) (keyboard.Mapping, error) {
	return s.display.locate(ctx, tab)
}

// locate draws a marker in the page, and looks for it.
func (g realScreen) locate(ctx context.Context, tab *page.Tab) (keyboard.Mapping, error) {
	s := g.Screen
	for range calibrationAttempts {
		first, last, seen, err := s.showMarker(ctx, tab)
		if err != nil {
			return keyboard.Mapping{}, fmt.Errorf("finding the page on the screen: %w", err)
		}
		mapping := keyboard.MappingOf(first.Rect, seen)
		whole := math.Abs(first.Rect.Height*mapping.Scale-seen.Height) <= max(2, 1.5*mapping.Scale) // zoom blurs its edges
		if first.Rect != last.Rect || mappingKey(first.Viewport) != mappingKey(last.Viewport) || !whole {
			continue
		}
		s.markers.update(func() {
			if s.markers.mappings == nil || len(s.markers.mappings) == maxMappings {
				s.markers.mappings = map[keyboard.Viewport]keyboard.Mapping{}
			}
			s.markers.mappings[mappingKey(first.Viewport)] = mapping
		})
		return mapping, nil
	}
	return keyboard.Mapping{}, errors.New("finding the page on the screen: it kept moving, or part of it is covered")
}

// showMarker gives the marker as the page read it before and after, and its box on the screen in points.
func (s *Screen) showMarker(ctx context.Context, tab *page.Tab) (first, last page.Marker, seen keyboard.Rect, err error) {
	if err := s.phone.Spec.Need(device.Screen); err != nil {
		return first, last, seen, err
	}
	code := newBarcode()
	s.markers.update(func() { s.markers.lingers, s.markers.drawn = code, true })
	defer func() {
		var removeErr error
		last, removeErr = tab.Aimer.RemoveMarker(ctx)
		s.markers.update(func() { s.markers.drawn = false })
		if err == nil {
			err = removeErr
		}
	}()
	if first, err = tab.Aimer.DrawMarker(ctx, code); err != nil {
		return first, last, seen, err
	}
	looking, cancel := deadline.Within(ctx, s.phone.Spec.React)
	defer cancel()
	err = s.lookUntil(looking, func() (found bool, err error) {
		picture, err := s.phone.run.Pictures.Grab(looking)
		if err == nil {
			seen, found = code.find(picture)
		}
		return found, err
	})
	if errors.Is(err, context.DeadlineExceeded) {
		err = fmt.Errorf("a marker drawn in the page never showed (%w). The tab may not be in front, or the display off: "+
			"take a screenshot", err)
	}
	return first, last, keyboard.Mapping{Scale: 1 / float64(s.Handset().PixelRatio)}.Rect(seen), err
}

// absentFrom reports whether the picture is free of the last marker. Once that holds for a picture taken after the
// marker's removal, there is no need to look again.
func (m *markers) absentFrom(picture *image.RGBA, removed bool) bool {
	if m.lingers == nil {
		return true
	}
	_, shows := m.lingers.find(picture)
	if !shows && removed && !m.drawn {
		m.lingers = nil
	}
	return !shows
}
