package endpoint

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"slices"
	"sync"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/base/picture"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/phone/downloads"
	"github.com/iossafari/ios-safari/internal/tools"
	"github.com/iossafari/ios-safari/keyboard"
)

func (s *Server) describe(w http.ResponseWriter, r *http.Request) error {
	ph, err := s.ready(r.Context())
	if err != nil {
		return err
	}
	handset := ph.Screen.Handset()
	return writeJSON(w, map[string]any{
		"name": s.name, "device": ph.Spec.Name, "screen": handset.Screen, "pixelRatio": handset.PixelRatio,
		"viewport": keyboard.Size{Width: handset.Page.Width, Height: handset.Page.Height},
	})
}

func (s *Server) showScreen(w http.ResponseWriter, r *http.Request) error {
	ph := s.session.Keeper().Current()
	if ph == nil {
		return device.ErrNotRunning
	}
	screen, err := ph.Screen.Current(r.Context())
	if err != nil {
		return err
	}
	encoded, err := picture.JPEG(picture.Shrink(screen, ph.Screen.Handset().PixelRatio))
	if err != nil {
		return err
	}
	w.Header().Set("Content-Type", "image/jpeg")
	_, err = w.Write(encoded)
	return err
}

func (s *Server) callTool(w http.ResponseWriter, r *http.Request) error {
	name := r.PathValue("tool")
	if _, known := tools.Find(name); !known {
		return fmt.Errorf("there is no tool %q; `ios-safari call --help` lists them", name)
	}
	args, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxMessageBytes))
	if err != nil {
		return err
	}
	request := tools.Request{Tool: name, Args: args, Client: clientName, Dir: r.URL.Query().Get("dir")}
	result, err := s.session.Call(r.Context(), request, nil)
	if err != nil {
		return err
	}
	return writeJSON(w, map[string]any{
		"text": result.Text, "plain": result.Plain, "notice": result.Notice, "png": result.PNG,
		"problems": result.Problems, "failed": result.IsError,
	})
}

// followOwner ends the phone and its daemon once this request's connection does, so that killing its owner leaves neither.
func (s *Server) followOwner(w http.ResponseWriter, r *http.Request) error {
	if err := http.NewResponseController(w).Flush(); err != nil {
		return err
	}
	<-r.Context().Done()
	if err := s.session.Stop(context.WithoutCancel(r.Context())); err != nil {
		log.Print("stopping a phone whose owner has gone: ", err)
	}
	s.quit()
	return nil
}

// streamEvents writes a line of JSON for each change among the tabs, and for each download that ends.
func (s *Server) streamEvents(w http.ResponseWriter, r *http.Request) error {
	ph, err := s.ready(r.Context())
	if err != nil {
		return err
	}
	var writing sync.Mutex
	send := func(name string, value any) {
		writing.Lock()
		defer writing.Unlock()
		// A client that has gone ends the request's context.
		_ = json.NewEncoder(w).Encode(map[string]any{name: value})
		_ = http.NewResponseController(w).Flush()
	}
	var beside sync.WaitGroup
	defer beside.Wait()
	beside.Go(func() { s.followDownloads(r.Context(), ph, func(d downloads.Download) { send("download", d) }) })
	var told []listedTab
	isSame := func(a, b listedTab) bool { return a.ID == b.ID }
	for first := true; ph.Err() == nil && deadline.Pause(r.Context(), ph.Spec.Poll) == nil; first = false {
		pages, _ := ph.Tabs.Glance()
		if tabs := listed(pages, r); first || !slices.EqualFunc(tabs, told, isSame) {
			told = tabs
			send("tabs", tabs)
		}
	}
	return nil
}

func (s *Server) followDownloads(ctx context.Context, ph *phone.Phone, tell func(downloads.Download)) {
	for told := -1; ph.Err() == nil && ctx.Err() == nil; _ = deadline.Pause(ctx, ph.Spec.Gap()) {
		lease, err := s.session.Keeper().Lease(ctx, func(string) {})
		if err != nil {
			return
		}
		_, _ = ph.Downloads.Collect(ctx, 0) // a download that fails is among those that have ended
		ended := ph.Downloads.Ended()
		lease.Release()
		if told < 0 {
			told = len(ended)
		}
		for ; told < len(ended); told++ {
			tell(ended[told])
		}
	}
}
