package tools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"golang.org/x/net/http/httpguts"
	"golang.org/x/text/language"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
	"github.com/iossafari/ios-safari/internal/phone/login"
	"github.com/iossafari/ios-safari/internal/phone/traffic"
	"github.com/iossafari/ios-safari/keyboard"
)

const maxInitScriptMB = 2

func emulateTool() Tool {
	return define(Tool{
		Name: "emulate", Effect: Adjusts,
		Description: "Change the phone's settings, in every tab, until reset. headers and credentials go only to the first origin used.",
		Details: "What is not given stays as it is, and an empty value takes one setting back. The result is all that is set. " +
			"See [agents.md](agents.md#mocks-and-emulation).",
	}, emulate)
}

type emulateArgs struct {
	Orientation   string     `json:"orientation" enum:"portrait,landscape" doc:"Turn the phone, with its page still open. Only sim can."`
	ColorScheme   string     `json:"color_scheme" enum:"light,dark"`
	ReducedMotion *bool      `json:"reduced_motion" words:"reduce,no-preference"`
	Offline       *bool      `json:"offline"`
	Geolocation   *string    `json:"geolocation" help:"LAT,LON"`
	Locale        *string    `json:"locale" doc:"Such as de-DE."`
	Timezone      *string    `json:"timezone" doc:"Such as Asia/Tokyo."`
	UserAgent     *string    `json:"user_agent"`
	Headers       headerList `json:"headers" doc:"Names and values, in place of those set before."`
	Credentials   *string    `json:"credentials" help:"USER:PASSWORD" doc:"For HTTP basic authentication."`
	InitScript    *string    `json:"init_script" doc:"JavaScript of up to 2 MB that runs first in each new document, in place of the one set before."`
	Reset         bool       `json:"reset" doc:"First take back all that was set. Routes stay."`
}

type emulated struct {
	page.Emulation
	Headers     *traffic.Scope `json:"headers,omitempty"`
	Credentials *traffic.Scope `json:"credentials,omitempty"`
	InitScript  int            `json:"init_script_bytes,omitempty"`
	Orientation string         `json:"orientation,omitempty"`
	*keyboard.Viewport
	Note string `json:"note,omitempty"`
}

// emulate changes nothing unless all of the arguments are right.
func emulate(ctx context.Context, c *call, args emulateArgs) (any, error) {
	cannotRotate := c.keeper.Spec.Need(device.Rotation)
	if args.Orientation != "" && cannotRotate != nil {
		return nil, cannotRotate
	}
	headers, err := login.ParseHeaders(args.Headers.lines())
	if err != nil {
		return nil, err
	}
	if given := args.Credentials; given != nil && *given != "" && !strings.Contains(*given, ":") {
		return nil, errors.New("credentials must be written as USER:PASSWORD")
	}
	tab, here, err := openPage(ctx, c)
	if err != nil {
		return nil, err
	}
	before := c.keeper.Settings.Emulation()
	next, err := args.appliedTo(ctx, before, tab)
	if err != nil {
		return nil, err
	}
	if err := setEmulation(ctx, c, next, args, headers, here); err != nil {
		return nil, err
	}
	if err := tab.Emulator.ConfirmPreferences(ctx, next); err != nil {
		return nil, err
	}
	result := emulated{Emulation: next, InitScript: len(next.InitScript), Orientation: args.Orientation}
	result.Headers, result.Credentials = c.traffic.Scopes()
	readAtLoad := func(e page.Emulation) [4]string { return [...]string{e.Locale, e.Timezone, e.UserAgent, e.InitScript} }
	if readAtLoad(next) != readAtLoad(before) && strings.HasPrefix(here, "http") {
		result.Note = "Reload the open page: it has read its locale, time zone and user agent, and init_script is for new documents."
	}
	if screen := c.phone.Screen.Handset().Screen; args.Reset && cannotRotate == nil && screen.Width > screen.Height != c.startsOnItsSide {
		result.Orientation = cmp.Or(args.Orientation, map[bool]string{false: device.Portrait, true: device.Landscape}[c.startsOnItsSide])
	}
	if result.Orientation != "" {
		viewport, err := c.hands.Finger.Rotate(ctx, tab, result.Orientation == device.Landscape)
		result.Viewport = &viewport
		return result, err
	}
	return result, nil
}

func setEmulation(ctx context.Context, c *call, next page.Emulation, args emulateArgs, headers http.Header, openPage string) error {
	if args.Reset || args.Headers != nil {
		c.traffic.SetHeaders(headers, openPage)
	}
	if args.Reset || args.Credentials != nil {
		c.traffic.SetCredentials(*cmp.Or(args.Credentials, new("")), openPage)
	}
	c.traffic.Emulate(next)
	err := c.configure(ctx, func(s *page.Settings) {
		s.SetEmulation(next)
		s.SetRules(c.traffic.Rules())
	})
	if err != nil {
		return err
	}
	goesOffline := args.Offline != nil && *args.Offline
	if len(headers) > 0 || args.Credentials != nil {
		warnOfServiceWorker(ctx, c, "without the headers")
	}
	if goesOffline {
		if !c.keeper.Spec.Can(device.FlightMode) {
			warnOfServiceWorker(ctx, c, "although the page is offline")
		}
		if left := c.phone.Network.CloseSockets(ctx); left > 0 {
			c.remarks = append(c.remarks, fmt.Sprintf("%d WebSockets could not be reached, and are still open.", left))
		}
	}
	return nil
}

// appliedTo asks the tab about what only Safari can judge.
func (a emulateArgs) appliedTo(ctx context.Context, e page.Emulation, tab *page.Tab) (_ page.Emulation, err error) {
	if a.Reset {
		e = page.Emulation{}
	}
	e.ColorScheme, e.ReducedMotion = cmp.Or(a.ColorScheme, e.ColorScheme), cmp.Or(a.ReducedMotion, e.ReducedMotion)
	e.Offline = *cmp.Or(a.Offline, &e.Offline)
	if a.Geolocation != nil {
		e.Geolocation, err = parsePlace(*a.Geolocation)
		if err != nil {
			return e, err
		}
	}
	for _, setting := range []struct {
		name        string
		given, kept *string
		read        func(string) (string, error)
	}{
		{"locale", a.Locale, &e.Locale, parseLocale},
		{"timezone", a.Timezone, &e.Timezone, func(typed string) (zone string, err error) {
			err = tab.Main().Call(ctx, js.ZoneNamed, typed, &zone)
			return zone, err
		}},
		{"user_agent", a.UserAgent, &e.UserAgent, func(typed string) (string, error) {
			if !httpguts.ValidHeaderFieldValue(typed) {
				return "", errors.New("it has a line break or a control character")
			}
			return typed, nil
		}},
		{"init_script", a.InitScript, &e.InitScript, func(source string) (string, error) {
			if len(source) > maxInitScriptMB<<20 {
				return "", fmt.Errorf("it is over the limit of %d MB", maxInitScriptMB)
			}
			return source, tab.Emulator.CheckSyntax(ctx, source)
		}},
	} {
		if setting.given == nil {
			continue
		}
		*setting.kept = strings.TrimSpace(*setting.given)
		if *setting.kept == "" {
			continue
		}
		*setting.kept, err = setting.read(*setting.kept)
		if err != nil {
			return e, fmt.Errorf("%s: %w", setting.name, err)
		}
	}
	return e, nil
}

// parseLocale also takes a shell's form, de_DE.UTF-8.
func parseLocale(typed string) (string, error) {
	name, _, _ := strings.Cut(typed, ".")
	tag, err := language.Parse(name)
	if base, _, _ := tag.Raw(); err != nil || base.String() == "und" {
		return "", fmt.Errorf("%.80q is not a language tag such as de or pt-BR", typed)
	}
	return tag.String(), nil
}

func parsePlace(typed string) (place *page.Place, err error) {
	if strings.TrimSpace(typed) == "" {
		return nil, nil //nolint:nilnil // No place is set.
	}
	var degrees []float64
	for part := range strings.SplitSeq(typed, ",") {
		number, failure := strconv.ParseFloat(strings.TrimSpace(part), 64)
		degrees, err = append(degrees, number), cmp.Or(err, failure)
	}
	within := func(value, most float64) bool { return -most <= value && value <= most }
	if err != nil || len(degrees) != 2 || !within(degrees[0], 90) || !within(degrees[1], 180) {
		return nil, fmt.Errorf("geolocation takes a latitude from -90 to 90 and a longitude from -180 to 180, "+
			"as in 52.52,13.40, not %.80q", typed)
	}
	return &page.Place{Latitude: degrees[0], Longitude: degrees[1]}, nil
}
