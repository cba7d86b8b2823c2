package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/iossafari/ios-safari/internal/base/address"
	"github.com/iossafari/ios-safari/internal/base/secret"
	"github.com/iossafari/ios-safari/internal/base/steps"
	"github.com/iossafari/ios-safari/internal/base/storagestate"
	"github.com/iossafari/ios-safari/internal/check/localsite"
	"github.com/iossafari/ios-safari/internal/check/screens"
	"github.com/iossafari/ios-safari/internal/check/shards"
	"github.com/iossafari/ios-safari/internal/check/targets"
	"github.com/iossafari/ios-safari/internal/check/tour"
	"github.com/iossafari/ios-safari/internal/phone/login"
	"github.com/iossafari/ios-safari/internal/tools"
)

const maxCrawl = 10_000

// checkPlan is what to check and how. Making it finds every mistake that can be found before a phone starts.
type checkPlan struct {
	*checkFlags
	secrets *secret.Masker
	tour    tour.Tour
	screens []screens.Screen
	label   shards.Label   // with --shard
	read    screens.Config // the file of --config
}

func (p *checkPlan) make(ctx context.Context, args []string) error {
	for _, part := range []func() error{p.tidyMethod, p.limits, p.login} {
		if err := part(); err != nil {
			return err
		}
	}
	return p.pages(ctx, args)
}

func (p *checkPlan) tidyMethod() error {
	if p.method.ExploreFor == 0 {
		return errors.New("--explore-for takes a number of seconds above 0")
	}
	p.method.Pictures = p.files.Folder != ""
	return p.method.Tidy()
}

func (p *checkPlan) addresses() (all []string) {
	for _, screen := range p.screens {
		all = append(all, screen.Address)
	}
	return all
}

func (p *checkPlan) limits() error {
	p.tour.Root, p.tour.Crawl = p.root, p.crawl
	switch info, err := os.Stat(p.root); {
	case p.root != "" && (err != nil || !info.IsDir()):
		return fmt.Errorf("--root takes a folder, and %s is not one", p.root)
	case p.crawl < 0 || p.crawl > maxCrawl:
		return fmt.Errorf("--crawl takes a number of pages up to %d, not %d", maxCrawl, p.crawl)
	case p.crawl > 0 && p.shard != "":
		return errors.New("--crawl does not go with --shard, since each shard would find the others' pages: use --jobs")
	}
	return nil
}

func (p *checkPlan) login() (err error) {
	p.tour.Headers.Values, err = login.ParseHeaders(p.headers)
	if err != nil {
		return fmt.Errorf("--header: %w", err)
	}
	for _, values := range p.tour.Headers.Values {
		for _, value := range values {
			p.secrets.AddCredential(value)
		}
	}
	p.tour.LoggedIn = func(state storagestate.State) {
		for _, value := range state.Values() {
			p.secrets.AddIfToken(value)
		}
	}
	if p.storage == "" {
		return nil
	}
	p.tour.Login, err = storagestate.Read(p.storage)
	if err != nil {
		return fmt.Errorf("--storage: %w", err)
	}
	p.tour.LoggedIn(p.tour.Login)
	for _, cookie := range p.tour.Login.Cookies {
		if cookie.Expired() {
			p.tour.Log(fmt.Sprintf("The cookie %q in %s has expired.", cookie.Name, p.storage))
		}
	}
	return nil
}

func (p *checkPlan) pages(ctx context.Context, args []string) (err error) {
	var config screens.Config
	if p.config != "" {
		config, err = screens.Read(p.config, steps.Reader{Tools: tools.ForSteps(), Env: os.LookupEnv, Secrets: p.secrets})
		if err != nil {
			return err
		}
	}
	listed, err := p.listed(ctx)
	if err != nil {
		return err
	}
	p.method.AllowRequests = append(p.method.AllowRequests, config.AllowRequests...)
	p.tour.Method = p.method
	p.read, p.tour.Setup, p.screens = config, config.Setup, config.Screens
	for _, target := range slices.Concat(args, listed) {
		target = targets.Clean(target)
		if target == "" {
			return errors.New("a page's address is empty; is a variable not set?")
		}
		p.secrets.AddAddress(target)
		p.screens = append(p.screens, screens.Screen{Address: config.OnBase(target)})
	}
	p.tour.Headers.Origins = originsOf(config.Base, p.screens)
	switch {
	case len(p.screens) > 0 && p.screen != "":
		return errors.New("--screen names the screen as it stands, so it goes with no address: name others in a --config file")
	case len(p.screens) > 0:
	case p.urls != "" || p.config != "" || !p.shared && p.root == "":
		return errors.New("there is no page to check: name a URL or a file, as in `ios-safari check localhost:3000`, " +
			"or list some in --urls or --config")
	case p.shared && len(p.headers) > 0:
		return errors.New("--header goes only to the origins that are checked, so it needs an address")
	case p.shared && p.storage != "":
		return errors.New("--storage would leave the screen that the shared phone shows, so it needs an address")
	default:
		p.screens = []screens.Screen{{Address: p.root, Name: p.screen}} // with no address, the screen as it stands
	}
	if p.shard != "" {
		p.label = shards.Label{Run: shards.RunID(p.screens, p.tour.Method), LookedAtAll: p.tour.Method.SeesAll()}
		p.label.Shard, p.label.Of, _ = targets.ParseShard(p.shard) // the next line reports a mistake
		p.screens, err = targets.Shard(p.screens, p.shard)
	}
	return err
}

func (p *checkPlan) listed(ctx context.Context) ([]string, error) {
	if p.urls == "" {
		return nil, nil
	}
	p.secrets.AddAddress(p.urls)
	headers := p.tour.Headers
	headers.Origins = []string{address.Origin(p.urls)}
	client, err := headers.ClientWith(p.tour.Login)
	if err != nil {
		return nil, err
	}
	client.Timeout = time.Minute
	listed, err := targets.Reader{Stdin: os.Stdin, Client: client}.Read(ctx, p.urls)
	if err != nil {
		return nil, fmt.Errorf("--urls %s: %w", p.urls, err)
	}
	return listed, nil
}

// originsOf are those that the user has asked to check.
func originsOf(base string, all []screens.Screen) []string {
	origins := []string{address.Origin(base)}
	for _, screen := range all {
		// A folder such as docs.site/ reads like a host.
		if file, _, err := localsite.Locate(screen.Address, ""); file == "" && err == nil {
			origins = append(origins, address.Origin(screen.Address))
		}
	}
	slices.Sort(origins)
	return slices.DeleteFunc(slices.Compact(origins), func(origin string) bool { return origin == "" })
}
