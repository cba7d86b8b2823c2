package standinphone

import (
	"errors"
	"net"
	"time"

	"howett.net/plist"

	"github.com/iossafari/ios-safari/internal/device/iphone/plists"
	"github.com/iossafari/ios-safari/internal/device/iphone/webinspector"
)

const (
	safariApp = "PID:321"
	// OtherAppTitle is that of a page in an app that is not Safari.
	OtherAppTitle = "A web view of another app"
	otherApp      = "PID:77"
	// muteApp never answers a request for its listing.
	muteApp = "PID:78"
)

// frontend is one connection to the inspector.
type frontend struct {
	id  string
	out chan plists.Dict
}

// tell drops what a client that has stopped reading has no room for.
func (f *frontend) tell(selector string, argument plists.Dict) {
	select {
	case f.out <- plists.Dict{"__selector": selector, "__argument": argument}:
	default:
	}
}

// admit waits at the gate, and reports whether the connection may stay.
func (p *Phone) admit() bool {
	p.mu.Lock()
	wait := time.Until(p.lastBegan.Add(p.habits.Gate))
	p.lastBegan = time.Now()
	p.connections++
	p.habits.Booting--
	stays := !p.habits.InspectorOff && p.habits.Booting < 0
	p.mu.Unlock()
	time.Sleep(wait)
	return stays
}

func (p *Phone) serveInspector(plain net.Conn) {
	stays := p.admit()
	conn, err := p.secure(plain)
	if err != nil || !stays {
		return
	}
	f := &frontend{out: make(chan plists.Dict, 1<<14)}
	go func() {
		for message := range f.out {
			_ = plists.Write(conn, message, plist.BinaryFormat) // the reader notices an end
		}
	}()
	defer close(f.out)
	defer p.dropFrontend(f)
	for {
		// Appium follows each message with one that is a string.
		message, err := plists.Read(conn, webinspector.MaxMessage)
		if err != nil && !errors.Is(err, plists.ErrUnreadable) {
			return
		}
		p.mu.Lock()
		if !p.habits.InspectorMute {
			p.take(f, message.Text("__selector"), message.Dict("__argument"))
		}
		p.mu.Unlock()
	}
}

func application(id, bundle, name string, active int) plists.Dict {
	return plists.Dict{
		"WIRApplicationIdentifierKey": id, "WIRApplicationBundleIdentifierKey": bundle, "WIRApplicationNameKey": name,
		"WIRIsApplicationActiveKey": active, "WIRIsApplicationProxyKey": false, "WIRIsApplicationReadyKey": true,
		"WIRAutomationAvailabilityKey": "WIRAutomationAvailabilityAvailable",
	}
}

func (f *frontend) tellApplications() {
	f.tell("_rpc_reportConnectedApplicationList:", plists.Dict{"WIRApplicationDictionaryKey": plists.Dict{
		safariApp: application(safariApp, "com.apple.mobilesafari", "Safari", 2),
		otherApp:  application(otherApp, "com.example.notes", "Notes", 0),
		muteApp:   application(muteApp, "com.example.daemon", "Daemon", 0),
	}})
}

// take ignores in silence whatever it will not do.
func (p *Phone) take(f *frontend, selector string, argument plists.Dict) {
	id, app := argument.Text("WIRConnectionIdentifierKey"), argument.Text("WIRApplicationIdentifierKey")
	page, sender := uint32(argument.Number("WIRPageIdentifierKey")), argument.Text("WIRSenderKey")
	switch {
	case selector == "_rpc_reportIdentifier:" && f.id == "":
		f.id, p.safari.frontends[f] = id, true
		f.tell("_rpc_reportCurrentState:", plists.Dict{"WIRAutomationAvailabilityKey": "WIRAutomationAvailabilityAvailable"})
		f.tellApplications()
	case f.id == "" || id != f.id:
	case selector == "_rpc_getConnectedApplications:":
		f.tellApplications()
	case selector == "_rpc_forwardGetListing:" && app == otherApp:
		listing := plists.Dict{"1": plists.Dict{
			"WIRPageIdentifierKey": 1, "WIRTypeKey": "WIRTypeWebPage", "WIRTitleKey": OtherAppTitle, "WIRURLKey": "https://notes.example/",
		}}
		f.tell("_rpc_applicationSentListing:", plists.Dict{"WIRApplicationIdentifierKey": app, "WIRListingKey": listing})
	case app != safariApp:
	case selector == "_rpc_forwardGetListing:":
		p.safari.tellListing(f)
	case selector == "_rpc_forwardSocketSetup:":
		p.safari.setUp(f, page, sender)
	case selector == "_rpc_forwardSocketData:":
		p.safari.command(f, page, argument.Data("WIRSocketDataKey"), p.habits)
	case selector == "_rpc_forwardDidClose:":
		p.safari.close(f, page)
	}
}

func (p *Phone) dropFrontend(f *frontend) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.safari.frontends, f)
	for page, h := range p.safari.holders {
		if h.frontend == f {
			p.safari.abandoned++
			p.safari.close(f, page)
		}
	}
}
