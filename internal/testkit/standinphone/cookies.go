package standinphone

import (
	"net/url"
	"strings"

	"golang.org/x/net/publicsuffix"
)

type frame struct{ ID, ParentID, URL string }

type frameTree struct {
	Frame       frame
	ChildFrames []frameTree
}

// frames are the addresses of a tab's frames, by their ids.
type frames map[string]string

// follow learns of frames from one of WebKit's messages.
func (f frames) follow(data []byte) {
	switch _, inner := unwrap(data); {
	case inner.Result.FrameTree != nil:
		f.add(*inner.Result.FrameTree)
	case inner.Method == "Page.frameNavigated":
		f.add(frameTree{Frame: inner.Params.Frame})
	case inner.Method == "Page.frameDetached":
		delete(f, inner.Params.FrameID)
	}
}

func (f frames) add(tree frameTree) {
	if tree.Frame.ParentID == "" {
		clear(f)
	}
	f[tree.Frame.ID] = tree.Frame.URL
	for _, child := range tree.ChildFrames {
		f.add(child)
	}
}

// refuseCookie reports whether a command ends the web process. Page.setCookie is sent on once for each frame, and the
// network process ends a sender whose site is not the cookie's (NetworkConnectionToWebProcess.cpp). WebKitGTK does so
// from 2.52, and iOS probably from 26.5.
func (f frames) refuseCookie(command message) bool {
	if command.Method != "Page.setCookie" {
		return false
	}
	for _, address := range f {
		at, err := url.Parse(address)
		if err == nil && at.Host != "" && siteOf(at.Hostname()) != siteOf(command.Params.Cookie.Domain) {
			return true
		}
	}
	return false
}

func siteOf(host string) string {
	host = strings.TrimPrefix(host, ".")
	if site, err := publicsuffix.EffectiveTLDPlusOne(host); err == nil {
		return site
	}
	return host
}
