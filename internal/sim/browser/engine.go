package browser

import (
	"cmp"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"

	"github.com/iossafari/ios-safari/internal/sim/gtk"
	"github.com/iossafari/ios-safari/internal/sim/shim"
)

// engine is what all tabs share.
type engine struct {
	context, settings, script gtk.Value
}

// isolate keeps the user's desktop from the simulator: its theme, input method, scaling and session bus.
func isolate(cfg Config) error {
	environment := map[string]string{
		"GDK_BACKEND": "x11", "GDK_SCALE": strconv.Itoa(cfg.Handset.PixelRatio), "GDK_DPI_SCALE": "1", "GDK_RENDERING": "image",
		"GTK_THEME": "Adwaita", "GTK_OVERLAY_SCROLLING": "0", "GTK_MODULES": "", "GTK3_MODULES": "", "GTK_IM_MODULE": "gtk-im-context-simple",
		"NO_AT_BRIDGE": "1", "DBUS_SESSION_BUS_ADDRESS": "disabled:", "GSETTINGS_BACKEND": "memory", "GIO_USE_VFS": "local",
		"GTK_PRINT_BACKENDS": "file",
	}
	maps.Copy(environment, paintingEnvironment(cfg.Composite))
	for name, value := range environment {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
}

// TrySandbox does what WebKit's sandbox would. WebKit aborts where that is not allowed, as in most containers.
func TrySandbox() error {
	output, err := exec.Command("bwrap", "--unshare-pid", "--unshare-uts", "--ro-bind", "/", "/",
		"--proc", "/proc", "--dev", "/dev", "true").CombinedOutput()
	if err != nil {
		return fmt.Errorf("%s", cmp.Or(strings.TrimSpace(string(output)), err.Error()))
	}
	return nil
}

func startEngine(cfg Config) (engine, error) {
	version, err := versionNamed(cfg.Safari)
	if err != nil {
		return engine{}, err
	}
	if err := isolate(cfg); err != nil {
		return engine{}, err
	}
	sandbox := make(chan error, 1)
	go func() { sandbox <- TrySandbox() }()
	bundled := sync.OnceValues(func() (string, error) { return shim.Script(cfg.Pose, cfg.CacheDir) })
	go bundled() //nolint:errcheck // it is asked again below, once GTK has loaded meanwhile
	if err := gtk.Init(); err != nil {
		return engine{}, err
	}
	gtk.ClaimTouchScreen()
	desktop := gtk.Call("gtk_settings_get_default")
	desktop.Set("gtk-cursor-blink", false) // so that an idle screen holds still
	desktop.Set("gtk-double-click-time", 0)
	desktop.Set("gtk-xft-rgba", "none")
	desktop.Set("gtk-font-name", "Helvetica 10")

	e := engine{context: newContext(cfg.ProfileDir, cfg.Insecure), settings: newSettings(version)}
	if cfg.Proxy != "" {
		useProxy(e.context, cfg.Proxy)
	}
	script, err := bundled()
	if err != nil {
		return engine{}, err
	}
	e.script = gtk.Call("webkit_user_script_new", script+version.script, allFrames, atStart, 0, 0)
	if err := <-sandbox; err != nil {
		log.Printf("WebKit's sandbox is off, since this system does not allow it: %v", err)
	} else {
		gtk.Call("webkit_web_context_set_sandbox_enabled", e.context, true)
		log.Print("WebKit's sandbox is on")
	}
	return e, nil
}

func newContext(profile string, insecure bool) gtk.Value {
	var store gtk.Value
	if profile == "" {
		store = gtk.Call("webkit_website_data_manager_new_ephemeral")
	} else {
		const sqlite = 1
		store = gtk.Call("webkit_website_data_manager_new",
			"base-data-directory", profile, "base-cache-directory", filepath.Join(profile, "cache"), 0)
		gtk.Call("webkit_cookie_manager_set_persistent_storage", gtk.Call("webkit_website_data_manager_get_cookie_manager", store),
			filepath.Join(profile, "cookies.sqlite"), sqlite)
	}
	if insecure {
		const ignore = 0
		gtk.Call("webkit_website_data_manager_set_tls_errors_policy", store, ignore)
	}
	context := gtk.Call("g_object_new", gtk.Call("webkit_web_context_get_type"),
		"website-data-manager", store, "process-swap-on-cross-site-navigation-enabled", true, 0)
	// The keyboard is an American one. The host's language may be "C", which no phone has and Intl refuses.
	gtk.Call("webkit_web_context_set_preferred_languages", context, gtk.Call("g_strsplit", "en-US", ",", 0))
	return context
}

func useProxy(context gtk.Value, proxy string) {
	const custom = 2
	gtk.Call("webkit_website_data_manager_set_network_proxy_settings", gtk.Call("webkit_web_context_get_website_data_manager", context),
		custom, gtk.Call("webkit_network_proxy_settings_new", proxy, 0))
}

func newSettings(version version) gtk.Value {
	settings := gtk.Call("webkit_settings_new")
	for property, value := range map[string]any{
		"user-agent": version.userAgent, "enable-site-specific-quirks": false, // the quirks would change the user agent
		"enable-developer-extras": true, "enable-smooth-scrolling": false,
		"enable-fullscreen": false, "media-playback-requires-user-gesture": true,
		"default-font-family": "Times", "serif-font-family": "Times", "sans-serif-font-family": "Helvetica",
	} {
		settings.Set(property, value)
	}
	switchFeatures(settings, version.features)
	choosePainting(settings)
	return settings
}

// switchFeatures turns WebKit's features on or off by their identifiers. One that this WebKit lacks is passed over.
func switchFeatures(settings gtk.Value, wanted map[string]bool) {
	all := gtk.Call("webkit_settings_get_all_features")
	defer gtk.Call("webkit_feature_list_unref", all)
	for i := range gtk.Call("webkit_feature_list_get_length", all).Int() {
		feature := gtk.Call("webkit_feature_list_get", all, i)
		if on, named := wanted[gtk.Call("webkit_feature_get_identifier", feature).Text()]; named {
			gtk.Call("webkit_settings_set_feature_enabled", settings, feature, on)
		}
	}
}

// newView makes a web view. The opener is 0 or the view that asked for it.
func (e engine) newView(opener, content gtk.Value) gtk.Value {
	property, relative := "web-context", e.context
	if opener != 0 {
		property, relative = "related-view", opener
	}
	view := gtk.Call("g_object_new", gtk.Call("webkit_web_view_get_type"),
		property, relative, "settings", e.settings, "user-content-manager", content, 0)
	gtk.Call("webkit_web_view_set_input_method_context", view, 0)
	view.On("query-tooltip", func(_, _, _ gtk.Value) gtk.Value {
		gtk.Call("g_signal_stop_emission_by_name", view, "query-tooltip")
		return gtk.Unhandled
	})
	// WebKit hands a touch that the page leaves alone to these, which would click a second time, even after a drag.
	for _, name := range []string{"multi-press", "long-press", "drag", "swipe", "zoom"} {
		if gesture := gtk.Call("g_object_get_data", view, "wk-view-"+name+"-gesture"); gesture != 0 {
			const noPhase = 0
			gtk.Call("gtk_event_controller_set_propagation_phase", gesture, noPhase)
		}
	}
	return view
}
