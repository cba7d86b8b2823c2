package browser

import (
	"github.com/iossafari/ios-safari/internal/sim/gtk"
	"github.com/iossafari/ios-safari/internal/sim/inbox"
)

// noWayOut is a proxy of a kind that GIO does not know, so every connection fails before it is tried.
const noWayOut = "flight-mode://localhost:1"

// network is how the phone reaches servers.
type network struct {
	proxy      string // "" for the system's choice
	flightMode bool
}

// switchFlightMode cuts off pages, workers and service workers alike, or lets them out again. WebKit ends the connections
// that it has whenever its proxy changes: see SoupNetworkSession::setProxySettings.
func (b *Browser) switchFlightMode() {
	b.network.flightMode = !b.network.flightMode
	if b.network.flightMode {
		useProxy(b.engine.context, noWayOut)
	} else {
		useProxy(b.engine.context, b.network.proxy)
	}
	b.files.tell(inbox.FlightMode, inbox.Arrival{Over: true})
}

func useProxy(context gtk.Value, proxy string) {
	const ofTheSystem, custom = 0, 2
	store := gtk.Call("webkit_web_context_get_website_data_manager", context)
	if proxy == "" {
		gtk.Call("webkit_website_data_manager_set_network_proxy_settings", store, ofTheSystem, 0)
		return
	}
	settings := gtk.Call("webkit_network_proxy_settings_new", proxy, 0)
	defer gtk.Call("webkit_network_proxy_settings_free", settings)
	gtk.Call("webkit_website_data_manager_set_network_proxy_settings", store, custom, settings)
}
