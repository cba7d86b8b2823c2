package page

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/page/js"
)

// maxFetchedBytes bounds a download that goes through the page's memory.
const maxFetchedBytes = 50 << 20

// What WebKit shows in a tab, and the kinds of text that it does not. See WebKit's MIMETypeRegistry.cpp.
var (
	shownTypes   = regexp.MustCompile(`^$|^(text|image|video|audio|multipart)/|[/+](xml|json|pdf|javascript)$`)
	unshownTexts = regexp.MustCompile(`^text/(x-)?(csv|v?calendar|vcard|rtf)$`)
)

// Wanted is a download that a tab has asked for.
type Wanted struct {
	URL, Name string
	Key       string // tells it from the tab's others
	Document  string // in which its link was clicked; "" for the answer to a navigation
	// Answer is its content if that came from a handler, of which WebKit cannot make a download.
	Answer *[]byte `json:"-"`

	tab    *Tab
	posted bool
}

// OnDownload tells of each download that the tab asks for from now on. tell must not block.
func (tab *Tab) OnDownload(tell func(Wanted)) {
	var posted, told requestKey
	tab.Listen(func(event inspector.Event) {
		var e struct {
			Wanted
			RequestID, Type string
			Request         struct{ Method string }
			Response        struct {
				URL, MimeType string
				Status        int
				Headers       map[string]string
			}
		}
		isDocument := func() bool {
			return strings.Contains(string(event.Params), `"Document"`) && json.Unmarshal(event.Params, &e) == nil && e.Type == "Document"
		}
		switch {
		case event.Method == "signal:download" && json.Unmarshal(event.Params, &e) == nil:
			e.tab = tab
			tell(e.Wanted)
		case event.Method == "Network.requestWillBeSent" && isDocument():
			posted = requestKey{}
			if e.Request.Method != http.MethodGet {
				posted = requestKey{event.Target, e.RequestID}
			}
		case event.Method == "Network.responseReceived" && isDocument() && e.Response.Status == http.StatusOK:
			var disposition string
			for name, value := range e.Response.Headers {
				if strings.EqualFold(name, "Content-Disposition") {
					disposition = value
				}
			}
			kind, key := e.Response.MimeType, requestKey{event.Target, e.RequestID}
			attached := strings.HasPrefix(strings.ToLower(disposition), "attachment")
			body, answered := tab.Requests.takeAnswer(key)
			// WebKit reports the answer again as it lets go of it.
			if key != told && (attached || !shownTypes.MatchString(kind) || unshownTexts.MatchString(kind)) {
				told = key
				wanted := Wanted{URL: e.Response.URL, Name: nameIn(disposition), Key: fmt.Sprint(key), tab: tab, posted: key == posted}
				if answered {
					wanted.Answer = &body
				}
				tell(wanted)
			}
		}
	})
}

func nameIn(disposition string) string {
	_, parameters, _ := mime.ParseMediaType(disposition) // a header that cannot be read names nothing
	return parameters["filename"]
}

// Fetched is the content of a download.
type Fetched struct {
	Name    string
	Content []byte
}

// Fetch has the page ask for the download again. Call it until it gives the content or an error.
func (w Wanted) Fetch(ctx context.Context) (*Fetched, error) {
	if w.posted {
		return nil, errors.New("it answered a form, which is not posted twice. The device sim saves such downloads")
	}
	frame := w.tab.main
	if w.Document != "" {
		if _, _, err := w.tab.Frames(ctx); err != nil { // which learns who each frame is
			return nil, err
		}
		if window, _ := w.tab.windowOf(w.Document); window != nil {
			frame = &Frame{tab: w.tab, window: window}
		}
	}
	var state struct {
		Over                 bool
		Failure, Disposition string
		Size                 int
	}
	args := Args{"key": w.Key, "url": w.URL, "most": maxFetchedBytes}
	if err := frame.Call(ctx, js.FetchDownload, args, &state); err != nil || !state.Over {
		return nil, err
	}
	if state.Failure != "" {
		return nil, fmt.Errorf("the page could not fetch it again: %s", state.Failure)
	}
	fetched := &Fetched{Name: cmp.Or(nameIn(state.Disposition), w.Name)}
	if address, err := url.Parse(w.URL); fetched.Name == "" && err == nil {
		fetched.Name = path.Base(address.Path)
	}
	for from := 0; from < min(state.Size, maxFetchedBytes); from += transferChunk {
		var part []byte
		if err := frame.Call(ctx, js.ReadDownload, Args{"key": w.Key, "from": from, "to": from + transferChunk}, &part); err != nil {
			return nil, err
		}
		fetched.Content = append(fetched.Content, part...)
	}
	return fetched, nil
}
