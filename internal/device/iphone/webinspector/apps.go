package webinspector

import (
	"maps"
	"slices"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/device/iphone/plists"
)

const (
	safari = "com.apple.mobilesafari"
	// maxApps is far more processes than Safari ever has.
	maxApps = 1000
)

// apps follows Safari's processes, and gives each the number by which the inspector client knows it.
type apps struct {
	listed   bool
	peers    map[string]uint32 // by the phone's name for it, such as PID:123
	lastPeer uint32
}

func (a *apps) names() []string { return slices.Collect(maps.Keys(a.peers)) }

func (a *apps) nameOf(peer uint32) string {
	for name, known := range a.peers {
		if known == peer {
			return name
		}
	}
	return ""
}

// add reports whether the app is Safari, or a process that Safari hosts, and new.
func (a *apps) add(app plists.Dict) bool {
	name := app.Text("WIRApplicationIdentifierKey")
	isSafaris := app.Text("WIRApplicationBundleIdentifierKey") == safari || a.peers[app.Text("WIRHostApplicationIdentifierKey")] != 0
	if !isSafaris || name == "" || a.peers[name] != 0 || len(a.peers) == maxApps {
		return false
	}
	if a.peers == nil {
		a.peers = map[string]uint32{}
	}
	a.lastPeer++
	a.peers[name] = a.lastPeer
	return true
}

// take gives the news in a message, if any, and whether a process has arrived that must be asked for its pages.
func (a *apps) take(message plists.Dict) (update *inspector.Update, arrived bool) {
	argument := message.Dict("__argument")
	name := argument.Text("WIRApplicationIdentifierKey")
	peer := a.peers[name]
	switch message.Text("__selector") {
	case "_rpc_reportConnectedApplicationList:":
		a.listed = true
		all := argument.Dict("WIRApplicationDictionaryKey")
		for range 2 { // a hosted process may come before its host
			for name := range all {
				arrived = a.add(all.Dict(name)) || arrived
			}
		}
	case "_rpc_applicationConnected:", "_rpc_applicationUpdated:":
		arrived = a.add(argument)
	case "_rpc_applicationDisconnected:":
		delete(a.peers, name)
		if peer != 0 {
			update = &inspector.Update{Peer: peer, Gone: true}
		}
	case "_rpc_applicationSentListing:":
		if peer != 0 {
			update = &inspector.Update{Peer: peer, Pages: pagesIn(argument.Dict("WIRListingKey"), peer)}
		}
	case "_rpc_applicationSentData:":
		if sender := argument.Text("WIRDestinationKey"); sender != "" {
			update = &inspector.Update{Peer: peer, Sender: sender, Message: argument.Data("WIRMessageDataKey")}
		}
	}
	return update, arrived
}

func pagesIn(listing plists.Dict, peer uint32) (pages []inspector.Page) {
	for key := range listing {
		if entry := listing.Dict(key); entry["WIRPageIdentifierKey"] != nil {
			pages = append(pages, inspector.Page{
				Peer: peer, ID: uint32(entry.Number("WIRPageIdentifierKey")), Type: entry.Text("WIRTypeKey"),
				URL: entry.Text("WIRURLKey"), Title: entry.Text("WIRTitleKey"), Holder: entry.Text("WIRConnectionIdentifierKey"),
			})
		}
	}
	return pages
}
