package browser

import (
	"math"

	"github.com/iossafari/ios-safari/internal/sim/gtk"
	"github.com/iossafari/ios-safari/internal/sim/shim"
	"github.com/iossafari/ios-safari/internal/sim/view"
	"github.com/iossafari/ios-safari/keyboard"
)

// GTK never paints a web view where it lies. The browser paints the one in front itself, turned, zoomed and panned.

// held draws on the screen as the phone is held.
func (b *Browser) held(canvas gtk.Canvas, draw func()) {
	canvas.Within(func() {
		if b.pose.Landscape {
			canvas.Turn(b.pose.Upright(keyboard.Point{}))
		}
		draw()
	})
}

func (b *Browser) drawPage(canvas, _, _ gtk.Value) gtk.Value {
	c, t := gtk.Canvas(canvas), b.front()
	b.held(c, func() {
		if c.Clip(b.pose.Shown(t.state)); c.Damage().Width == 0 {
			return // only the bars have changed
		}
		c.Map(b.pose.Mapping(t.state))
		c.Widget(t.view, t.state.Size, t.state.Scale*float64(b.pose.Handset.PixelRatio))
	})
	return gtk.Handled
}

func (b *Browser) drawChrome(canvas, _, _ gtk.Value) gtk.Value {
	b.held(gtk.Canvas(canvas), func() { b.shown.Draw(gtk.Canvas(canvas)) })
	return gtk.Unhandled
}

// repaint takes a part of the screen as the phone is held.
func (b *Browser) repaint(r keyboard.Rect) {
	// A view that is painted before its web process has sent a frame fetches one, and reports no damage for it.
	if t := b.front(); t.frameless && r.Intersect(b.pose.Shown(t.state)).Width > 0 {
		r = b.pose.Screen()
	}
	from, to := b.pose.Upright(keyboard.Point{X: r.X, Y: r.Y}), b.pose.Upright(keyboard.Point{X: r.Right(), Y: r.Bottom()})
	x, y := math.Floor(min(from.X, to.X)), math.Floor(min(from.Y, to.Y))
	gtk.Call("gtk_widget_queue_draw_area", b.window, int(x), int(y), int(math.Ceil(max(from.X, to.X)-x)), int(math.Ceil(max(from.Y, to.Y)-y)))
}

func (t *tab) onDamage(inView keyboard.Rect) {
	b := t.browser
	t.frameless = false
	if len(b.tabs) == 0 || t != b.front() {
		return
	}
	// Resampling spreads a pixel over its neighbours.
	spread := keyboard.Rect{X: inView.X - 1, Y: inView.Y - 1, Width: inView.Width + 2, Height: inView.Height + 2}
	shown := b.pose.Shown(t.state)
	damage := b.pose.Mapping(t.state).Rect(spread).Intersect(shown)
	if damage.Width == 0 {
		// WebKit makes no further frame until some of this one has been painted.
		damage = keyboard.Rect{X: shown.X, Y: shown.Y, Width: 1, Height: 1}
	}
	b.repaint(damage)
}

// show puts a tab into a view state.
func (t *tab) show(state view.State) {
	b, was := t.browser, t.state
	t.state = state
	if t != b.front() {
		return
	}
	t.content.setStyles(b.pose.InsetStyle(state), b.pose.UnitStyle(state))
	// GTK's own popups, such as a form's complaint, go by where the view lies.
	origin := b.pose.Mapping(state).Origin
	t.place(keyboard.Rect{X: origin.X, Y: origin.Y, Width: state.Size.Width, Height: state.Size.Height}, b.pose.IsLarge(state))
	if state.Scale != was.Scale || origin != b.pose.Mapping(was).Origin {
		b.repaint(b.pose.Shown(state))
	}
	b.refresh()
}

// place takes its steps in such an order that WebKit never paints a large view finely.
func (t *tab) place(box keyboard.Rect, coarse bool) {
	if coarse && !t.coarse {
		gtk.SetCoarse(t.view, true)
	}
	if box != t.box {
		gtk.Place(t.browser.stage, t.view, box)
	}
	if t.coarse && !coarse {
		gtk.SetCoarse(t.view, false)
	}
	t.box, t.coarse = box, coarse
}

// follow shows the state that the page has reported, unless the page has yet to hear that the phone has turned.
func (t *tab) follow(reported view.State) {
	switch pose := t.browser.pose; {
	case reported.Landscape != pose.Landscape:
		t.run(shim.Turn(pose.Landscape))
	case reported.Possible():
		t.reported = reported
		t.show(reported)
	}
}

// reshow brings a tab up to date with the phone, as when it comes to the front.
func (t *tab) reshow() {
	pose := t.browser.pose
	if t.reported.Landscape != pose.Landscape {
		t.reported = pose.Plain()
	}
	t.show(t.reported)
	t.run(shim.Turn(pose.Landscape)) // which also starts a new tab's web process
}

func (b *Browser) turn(landscape bool) {
	if b.pose.Landscape != landscape {
		b.pose.Landscape, b.finger.tab = landscape, nil
		b.front().reshow()
	}
}
