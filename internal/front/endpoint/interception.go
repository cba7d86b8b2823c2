package endpoint

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"sync"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/page"
)

// interception makes a client one of the handlers of the tab's held requests. So the phone's routes, its allowed hosts
// and the check's seal all have their say first.
type interception struct {
	frontend *frontend

	mu       sync.Mutex
	enabled  bool
	patterns map[string]func() // with what releases each, while interception is enabled
	// held has where to tell, for each request that waits for the client, whether the client has dealt with it.
	held map[[2]string]chan bool
}

// translate is as the frontend's.
func (i *interception) translate(ctx context.Context, target string, c inspector.Command) (none inspector.Command, err error) {
	i.mu.Lock()
	defer i.mu.Unlock()
	switch c.Method {
	case "Network.setInterceptionEnabled":
		i.enabled = param[bool](c, "enabled")
		return none, i.apply(ctx)
	case "Network.addInterception", "Network.removeInterception":
		return none, i.change(ctx, c)
	}
	key := [2]string{target, param[string](c, "requestId")}
	taken := i.held[key]
	if taken == nil {
		return none, errors.New("no such request is waiting for this client")
	}
	delete(i.held, key)
	// One that goes on unchanged is left to the next handler, which may have a header to add.
	if c.Method == "Network.interceptContinue" || c.Method == "Network.interceptWithRequest" && len(c.Params) == 1 {
		taken <- false
		return none, nil
	}
	taken <- true
	return c, nil
}

func (i *interception) change(ctx context.Context, c inspector.Command) error {
	if param[string](c, "stage") != "request" {
		return errors.New("the endpoint intercepts only at the stage of the request")
	}
	pattern := param[string](c, "url")
	if !param[bool](c, "isRegex") && pattern != "" {
		pattern = "^" + regexp.QuoteMeta(pattern) + "$"
	}
	if pattern == "" {
		pattern = ".*"
	}
	if _, err := regexp.Compile(pattern); err != nil {
		return fmt.Errorf("the pattern must mean the same in Go: %w", err)
	}
	release, known := i.patterns[pattern]
	switch {
	case c.Method == "Network.removeInterception":
		delete(i.patterns, pattern)
		if release != nil {
			release()
		}
	case !known:
		i.patterns[pattern] = nil
	}
	return i.apply(ctx)
}

func (i *interception) apply(ctx context.Context) (err error) {
	for pattern, release := range i.patterns {
		switch {
		case i.enabled && release == nil:
			i.patterns[pattern], err = i.frontend.tab.Requests.Hold(ctx, regexp.MustCompile(pattern), i.ask)
		case !i.enabled && release != nil:
			release()
			i.patterns[pattern] = nil
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// ask waits for the client's word on a request. That may come after the client has stopped intercepting others.
func (i *interception) ask(_ context.Context, request page.Held) bool {
	target, id := request.ID()
	taken := make(chan bool, 1)
	i.mu.Lock()
	if i.held == nil {
		i.mu.Unlock()
		return false
	}
	i.held[[2]string{target, id}] = taken
	i.mu.Unlock()
	described := map[string]any{"url": request.URL, "method": request.Method, "headers": request.Headers, "postData": request.Body}
	i.frontend.out.sendFrom(target, event("Network.requestIntercepted", map[string]any{"requestId": id, "request": described}))
	return <-taken
}

// release lets every request go on, now that the client has gone.
func (i *interception) release() {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.enabled = false
	_ = i.apply(context.Background()) // only adding can fail
	for _, taken := range i.held {
		taken <- false
	}
	i.held = nil
}
