package tools

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/base/outfile"
	"github.com/iossafari/ios-safari/internal/base/storagestate"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/phone/login"
)

func storageTool() Tool {
	return define(Tool{
		Name: "storage", Effect: Acts,
		Description: "Save or load a login (cookies and storage) at path; or get, set or clear the page's storage.",
		Details: "The file has the format of Playwright's storageState. load works before any page is open, and loads an open " +
			"one again. See [check.md](check.md#behind-a-login).",
	}, storage)
}

type storageArgs struct {
	Action string  `json:"action" required:"true" enum:"save,load,get,set,clear"`
	Path   string  `json:"path" doc:"For save and load. The file may have up to 16 MB."`
	Key    *string `json:"key" doc:"For get and clear, only this one."`
	Value  *text   `json:"value" doc:"For set."`
	Area   string  `json:"area" enum:"local,session" default:"local" doc:"For get, set and clear."`
	sized
}

func (a storageArgs) check() error {
	switch ofFile := a.Action == "save" || a.Action == "load"; {
	case ofFile && a.Path == "":
		return fmt.Errorf("%s needs the path of a file", a.Action)
	case ofFile && (a.Key != nil || a.Value != nil):
		return fmt.Errorf("%s is of the whole login: leave key and value out", a.Action)
	case !ofFile && a.Path != "":
		return errors.New("path is for save and load")
	case a.Action == "set" && (a.Key == nil || a.Value == nil):
		return errors.New("set needs a key and a value")
	case a.Action != "set" && a.Value != nil:
		return errors.New("value is for set")
	}
	return nil
}

func storage(ctx context.Context, c *call, args storageArgs) (any, error) {
	if err := args.check(); err != nil {
		return nil, err
	}
	switch args.Action {
	case "save":
		return saveLogin(ctx, c, c.path(args.Path))
	case "load":
		return loadLogin(ctx, c, c.path(args.Path))
	case "clear":
		if err := c.keeper.Spec.Need(device.Clearing); err != nil {
			return nil, err
		}
	}
	tab, here, err := openPage(ctx, c)
	if err != nil {
		return nil, err
	}
	origin := address.Origin(here)
	if origin == "" {
		return nil, fmt.Errorf("%.80s has no storage: open a site first", here)
	}
	var after struct {
		Removed int
		Items   []struct {
			Name  string
			Value *string
		}
	}
	err = tab.Main().Call(ctx, js.UseStorageArea, page.Args{
		"area": args.Area, "action": args.Action, "key": args.Key, "value": args.Value,
	}, &after)
	result := map[string]any{"origin": origin, "area": args.Area}
	switch {
	case err != nil:
		return nil, err
	case args.Action == "clear":
		result["cleared"] = after.Removed
	case args.Action == "set":
		result["key"], result["set"] = args.Key, true
	case args.Key != nil && len(after.Items) == 1:
		result["key"], result["value"] = args.Key, after.Items[0].Value
	default:
		items := map[string]*string{}
		for _, item := range after.Items {
			items[item.Name] = item.Value
		}
		result["items"] = items
	}
	return result, nil
}

// openPage is the tab on screen, and its address.
func openPage(ctx context.Context, c *call) (*page.Tab, string, error) {
	tab, err := c.tab(ctx, onPage{})
	if err != nil {
		return nil, "", err
	}
	here, err := tab.Whereabouts(ctx)
	return tab, here.URL, err
}

// loginSummary quotes no value.
type loginSummary struct {
	Path    string   `json:"path"`
	Cookies int      `json:"cookies"`
	Origins []string `json:"origins"`
	Note    string   `json:"note,omitempty"`
}

func summarize(path string, state storagestate.State, notes ...string) loginSummary {
	summary := loginSummary{Path: path, Cookies: len(state.Cookies), Origins: []string{}, Note: strings.Join(notes, " ")}
	for _, stored := range state.Origins {
		summary.Origins = append(summary.Origins, stored.Origin)
	}
	return summary
}

func saveLogin(ctx context.Context, c *call, path string) (any, error) {
	if err := outfile.Login.Check(path); err != nil {
		return nil, err
	}
	tab, err := c.tab(ctx, onPage{})
	if err != nil {
		return nil, err
	}
	state, err := login.Store{Phone: c.phone, Tab: tab}.Capture(ctx, c.visit(""))
	if err != nil {
		return nil, err
	}
	if len(state.Cookies)+len(state.Origins) == 0 {
		// It would pass for a login, and might replace one.
		return nil, errors.New("the sites that this phone has opened have no cookies or storage, so nothing was saved: log in first")
	}
	state.Cookies, state.Origins = append([]storagestate.Cookie{}, state.Cookies...), append([]storagestate.Origin{}, state.Origins...)
	var notes []string
	data, err := json.MarshalIndent(state, "", "  ")
	if len(data) >= storagestate.MaxFileMB<<20 {
		for i := range state.Origins {
			state.Origins[i].IndexedDB = nil
		}
		data, err = json.MarshalIndent(state, "", "  ")
		notes = append(notes, fmt.Sprintf("IndexedDB was left out, to keep the file within %d MB.", storagestate.MaxFileMB))
	}
	switch {
	case err != nil:
		return nil, err
	case len(data) >= storagestate.MaxFileMB<<20:
		return nil, fmt.Errorf("the storage is over the limit of %d MB for a saved login, so nothing was saved", storagestate.MaxFileMB)
	}
	return summarize(path, state, notes...), outfile.Login.Write(path, append(data, '\n'))
}

func loadLogin(ctx context.Context, c *call, path string) (any, error) {
	state, err := storagestate.Read(path)
	if err != nil {
		return nil, err
	}
	tab, here, err := openPage(ctx, c)
	if err != nil {
		return nil, err
	}
	store := login.Store{Phone: c.phone, Tab: tab, Traceless: true}
	refused, err := store.Restore(ctx, state)
	if err != nil {
		return nil, err
	}
	var notes, expired []string
	state.Cookies = slices.DeleteFunc(state.Cookies, func(cookie storagestate.Cookie) bool {
		if cookie.Expired() {
			expired = append(expired, cookie.Name)
		}
		return cookie.Expired()
	})
	if expired != nil {
		notes = append(notes, fmt.Sprintf("These cookies have expired, so the login may have too: %.300s.", strings.Join(expired, ", ")))
	}
	switch err := store.Return(ctx, here); {
	case err != nil:
		notes = append(notes, fmt.Sprintf("The page that was open did not load again: %v.", err))
	case address.Origin(here) != "":
		notes = append(notes, "The open page was loaded again.")
	}
	if refused != nil {
		return nil, fmt.Errorf("the rest was loaded, but Safari refused these cookies: %.300s", strings.Join(refused, ", "))
	}
	return summarize(path, state, notes...), nil
}
