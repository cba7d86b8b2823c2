package inspector

import (
	"cmp"
	"context"
	"fmt"
	"slices"
)

// WebPage is the Type of a Safari tab.
const WebPage = "WIRTypeWebPage"

// Page is one entry of a listing: something that can be inspected.
type Page struct {
	Peer   uint32 // the process that lists it
	ID     uint32 // unique within that process
	Type   string
	URL    string
	Title  string
	Holder string // the connection attached to it, if any
}

// Same reports whether both entries describe one page, at whatever time they were read.
func (p Page) Same(other Page) bool { return p.Peer == other.Peer && p.ID == other.ID }

// setListing replaces what a peer lists. Sessions on pages that it no longer has end with reason.
func (c *Client) setListing(peer uint32, pages []Page, reason error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if len(pages) == 0 {
		delete(c.listings, peer)
	} else {
		c.listings[peer] = pages
	}
	for _, session := range c.sessions {
		if session.page.Peer == peer && !slices.ContainsFunc(pages, session.page.Same) {
			session.end(reason)
		}
	}
	close(c.changed)
	c.changed = make(chan struct{})
}

// Key names the page for as long as the link lasts.
func (p Page) Key() string { return fmt.Sprintf("%d-%d", p.Peer, p.ID) }

// Pages is what Safari last listed, oldest page first. Safari reports a change about 0.2 s after it.
// See WebKit's RemoteInspectorCocoa.mm.
func (c *Client) Pages() []Page {
	pages, _ := c.currentPages()
	return pages
}

func (c *Client) currentPages() (pages []Page, changed <-chan struct{}) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, listed := range c.listings {
		pages = append(pages, listed...)
	}
	slices.SortFunc(pages, func(a, b Page) int { return cmp.Or(cmp.Compare(a.Peer, b.Peer), cmp.Compare(a.ID, b.ID)) })
	return pages, c.changed
}

// RequestPages asks every process for its listing now. The answers show in Pages and WaitPages.
func (c *Client) RequestPages(ctx context.Context) error {
	if err := c.Err(); err != nil {
		return err
	}
	return c.transport.RequestPages(ctx)
}

// WaitPages returns the listing once ready accepts it. On an error it returns the last listing too.
func (c *Client) WaitPages(ctx context.Context, ready func([]Page) bool) ([]Page, error) {
	ctx, cancel := withDeadline(ctx)
	defer cancel()
	for {
		pages, changed := c.currentPages()
		if ready(pages) {
			return pages, nil
		}
		select {
		case <-changed:
		case <-c.alive.Done():
			return pages, c.Err()
		case <-ctx.Done():
			return pages, fmt.Errorf("waiting for Safari to list its pages: %w", context.Cause(ctx))
		}
	}
}
