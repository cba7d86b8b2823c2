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

	"github.com/iossafari/ios-safari/internal/compat"
	"github.com/iossafari/ios-safari/internal/sim/gtk"
	"github.com/iossafari/ios-safari/internal/sim/looks"
	"github.com/iossafari/ios-safari/internal/sim/shim"
)

// engine is what all tabs share.
type engine struct {
	context, settings, script, bridge gtk.Value
	lacks                             lacks
}

// isolate keeps the user's desktop from the simulator: its theme, input method, scaling and session bus.
func isolate(cfg Config) error {
	fonts, err := looks.WriteFontConfig(os.Getenv("XDG_RUNTIME_DIR"))
	if err != nil {
		return err
	}
	environment := map[string]string{
		"FONTCONFIG_FILE": fonts, "WEBKIT_GST_ENABLE_HLS_SUPPORT": "1",
		"GDK_BACKEND": "x11", "GDK_SCALE": strconv.Itoa(cfg.Handset.PixelRatio), "GDK_DPI_SCALE": "1", "GDK_RENDERING": "image",
		"GTK_THEME": "Adwaita", "GTK_OVERLAY_SCROLLING": "0", "GTK_MODULES": "", "GTK3_MODULES": "", "GTK_IM_MODULE": "gtk-im-context-simple",
		"NO_AT_BRIDGE": "1", "DBUS_SESSION_BUS_ADDRESS": "disabled:", "GSETTINGS_BACKEND": "memory", "GIO_USE_VFS": "local",
		"GTK_PRINT_BACKENDS": "file", "JSC_useSharedArrayBuffer": "true",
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
	safari, err := compat.Choose(cmp.Or(cfg.Safari, cfg.Handset.Safari))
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
	desktop.Set("gtk-font-name", looks.SystemFont+" 10")

	e := engine{context: newContext(cfg), settings: newSettings(safari)}
	wanted := wantedSwitches(safari)
	// An iPhone plays a video without playsinline only on the whole screen, and so never by itself.
	wanted["InlineMediaPlaybackRequiresPlaysInlineAttribute"] = true
	// Its date fields show one text, in ::-webkit-date-and-time-value, and have no digits to edit.
	wanted["DateTimeInputsEditableComponents"] = false
	maps.Copy(wanted, choosePainting(e.settings))
	gone := goneSwitches(wanted, switchFeatures(e.settings, wanted))
	e.lacks = lacksOf(safari, gone)
	e.lacks.Failed = cfg.Failed
	if len(gone) > 0 {
		log.Printf("this WebKit has no switches for %q; the scripts take those features away, but for %q", gone, e.lacks.Stayed)
	}
	useProxy(e.context, cfg.Proxy)
	script, err := bundled()
	if err != nil {
		return engine{}, err
	}
	e.script = gtk.Call("webkit_user_script_new", e.lacks.CSS.Around(script)+e.lacks.pageScript(), allFrames, atStart, 0, 0)
	e.bridge = gtk.Call("webkit_user_script_new_for_world", shim.Bridge, allFrames, atStart, shim.Handler, 0, 0)
	if err := <-sandbox; err != nil {
		log.Printf("WebKit's sandbox is off, since this system does not allow it: %v", err)
	} else {
		gtk.Call("webkit_web_context_add_path_to_sandbox", e.context, os.Getenv("FONTCONFIG_FILE"), true)
		gtk.Call("webkit_web_context_set_sandbox_enabled", e.context, true)
		log.Print("WebKit's sandbox is on")
	}
	return e, nil
}

// newStore is never WebKit's ephemeral one, which is Private Browsing and so refuses blobs and files.
func newStore(cfg Config) gtk.Value {
	if cfg.ProfileDir == "" {
		// Cookies stay in memory, and no cache of pages outlasts a change to them.
		return gtk.Call("webkit_website_data_manager_new",
			"base-data-directory", cfg.ScratchDir, "base-cache-directory", cfg.ScratchDir, "disk-cache-directory", os.DevNull, 0)
	}
	const sqlite = 1
	store := gtk.Call("webkit_website_data_manager_new",
		"base-data-directory", cfg.ProfileDir, "base-cache-directory", filepath.Join(cfg.ProfileDir, "cache"), 0)
	gtk.Call("webkit_cookie_manager_set_persistent_storage", gtk.Call("webkit_website_data_manager_get_cookie_manager", store),
		filepath.Join(cfg.ProfileDir, "cookies.sqlite"), sqlite)
	return store
}

func newContext(cfg Config) gtk.Value {
	store := newStore(cfg)
	if cfg.Insecure {
		const ignore = 0
		gtk.Call("webkit_website_data_manager_set_tls_errors_policy", store, ignore)
	}
	context := gtk.Call("g_object_new", gtk.Call("webkit_web_context_get_type"),
		"website-data-manager", store, "process-swap-on-cross-site-navigation-enabled", true, 0)
	// The keyboard is an American one. The host's language may be "C", which no phone has and Intl refuses.
	gtk.Call("webkit_web_context_set_preferred_languages", context, gtk.Call("g_strsplit", "en-US", ",", 0))
	return context
}

func newSettings(safari compat.Version) gtk.Value {
	settings := gtk.Call("webkit_settings_new")
	for property, value := range map[string]any{
		"user-agent": safari.UserAgent(), "enable-site-specific-quirks": false, // the quirks would change the user agent
		"enable-developer-extras": true, "enable-smooth-scrolling": false,
		"enable-fullscreen": false, "media-playback-requires-user-gesture": true,
		"default-font-family": "Times", "serif-font-family": "Times", "sans-serif-font-family": "Helvetica",
		"monospace-font-family": "Courier",
	} {
		settings.Set(property, value)
	}
	return settings
}

// switchFeatures turns WebKit's features on or off by their identifiers. It lists all that this WebKit has.
func switchFeatures(settings gtk.Value, wanted map[string]bool) (present []string) {
	all := gtk.Call("webkit_settings_get_all_features")
	defer gtk.Call("webkit_feature_list_unref", all)
	for i := range gtk.Call("webkit_feature_list_get_length", all).Int() {
		feature := gtk.Call("webkit_feature_list_get", all, i)
		name := gtk.Call("webkit_feature_get_identifier", feature).Text()
		if on, named := wanted[name]; named {
			gtk.Call("webkit_settings_set_feature_enabled", settings, feature, on)
		}
		present = append(present, name)
	}
	return present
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
