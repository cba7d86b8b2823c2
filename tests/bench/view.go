package main

import (
	"context"
	"errors"
	"fmt"
	"image"
	"time"
)

// rest is longer than the view takes to send its sharp picture of a screen that has come to rest.
const rest = time.Second

// printView measures the live view.
func printView(ctx context.Context, ours server, site string) (err error) {
	r, err := ours.start(ctx, site+"/form/12")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, r.stop(ctx)) }()
	if err := r.printWatchedCalls(ctx, site); err != nil {
		return err
	}
	unwatched := ours.idleLoad()
	v, err := ours.watch(ctx)
	if err != nil {
		return err
	}
	defer v.close()
	fmt.Print("\n| The live view | Figure |\n|---|---|\n")
	fmt.Printf("| Processor time while nothing changes | %.1f %% of a core, and %.1f %% with no view |\n", ours.idleLoad(), unwatched)
	for _, page := range [][2]string{{"a plain form", "/form/120"}, {"2,000 rows", "/table/2000"}, {"the styled page", themePage}} {
		if err := r.open(ctx, site+page[1]); err != nil {
			return err
		}
		rate, err := v.scrollRate(ctx)
		if err != nil {
			return err
		}
		fmt.Printf("| Pictures a second while a finger scrolls %s | %.0f |\n", page[0], rate)
	}
	if err := r.open(ctx, site+"/switch"); err != nil {
		return err
	}
	lag, err := v.clickLag(ctx)
	if err == nil {
		fmt.Printf("| From a click to its picture | %d ms |\n", lag.Milliseconds())
	}
	return err
}

// printWatchedCalls takes turns with and without a viewer, since the machine's own speed drifts.
func (r *running) printWatchedCalls(ctx context.Context, site string) error {
	const rounds = 5
	measured := rows[:4]
	times := make([][2][]time.Duration, len(measured))
	timeAll := func(column int) error {
		for i, row := range measured {
			took, err := r.time(ctx, row, site)
			if err != nil {
				return err
			}
			times[i][column] = append(times[i][column], took)
		}
		return nil
	}
	for range rounds {
		if err := timeAll(0); err != nil {
			return err
		}
		v, err := r.watch(ctx)
		if err != nil {
			return err
		}
		err = timeAll(1)
		v.close()
		if err != nil {
			return err
		}
	}
	fmt.Print("\n| Median, ms | Alone | Watched | Added |\n|---|---|---|---|\n")
	for i, row := range measured {
		alone, watched := median(times[i][0]).Seconds()*1000, median(times[i][1]).Seconds()*1000
		fmt.Printf("| %s | %.1f | %.1f | %.0f %% |\n", row.name, alone, watched, 100*(watched/alone-1))
	}
	return nil
}

// idleLoad is the share of one core that all the server's processes take, in percent.
func (s server) idleLoad() float64 {
	const span = 10 * time.Second
	time.Sleep(2 * rest)
	before := s.processorTimes()
	time.Sleep(span)
	var used time.Duration
	for process, now := range s.processorTimes() {
		used += now - before[process]
	}
	return 100 * float64(used) / float64(span)
}

func (v *viewer) scrollRate(ctx context.Context) (float64, error) {
	const span, mousePace = 3 * time.Second, time.Second / 60
	time.Sleep(rest)
	v.drain()
	began := time.Now()
	finger := func(do string) error {
		gone := time.Since(began)
		return v.send(ctx, args{"do": do, "x": 0.97, "y": 0.8 - 0.7*gone.Seconds()/span.Seconds(), "ms": gone.Milliseconds()})
	}
	err := finger("down")
	for ; err == nil && time.Since(began) < span; time.Sleep(mousePace) {
		err = finger("move")
	}
	return float64(v.drain()) / span.Seconds(), errors.Join(err, finger("up"))
}

// clickLag is the median time from the lifting of the mouse's button to the picture of what the click did.
func (v *viewer) clickLag(ctx context.Context) (time.Duration, error) {
	const buttonDown = 60 * time.Millisecond
	var lags []time.Duration
	for i := range callsPerRow {
		time.Sleep(rest)
		v.drain()
		err := v.send(ctx, args{"do": "down", "x": 0.5, "y": 0.2})
		time.Sleep(buttonDown)
		lifted := time.Now()
		if err := errors.Join(err, v.send(ctx, args{"do": "up", "x": 0.5, "y": 0.2, "ms": buttonDown.Milliseconds()})); err != nil {
			return 0, err
		}
		if err := v.awaitLamp(i%2 == 0); err != nil {
			return 0, err
		}
		lags = append(lags, time.Since(lifted))
	}
	return median(lags), nil
}

// awaitLamp waits until the lamp of the page /switch shows green, or else black.
func (v *viewer) awaitLamp(lit bool) error {
	lamp, limit := image.Pt(100, 400), time.After(5*time.Second)
	for {
		select {
		case p, open := <-v.patches:
			if !open {
				return errors.New("the view has closed its socket")
			}
			if at := lamp.Sub(p.at); at.In(p.Bounds()) {
				if _, green, _, _ := p.At(at.X, at.Y).RGBA(); (green > 0x8000) == lit {
					return nil
				}
			}
		case <-limit:
			return errors.New("no picture showed the click")
		}
	}
}
