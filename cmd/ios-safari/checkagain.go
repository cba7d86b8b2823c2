package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/textfile"
	"github.com/iossafari/ios-safari/internal/check"
	"github.com/iossafari/ios-safari/internal/check/screens"
	"github.com/iossafari/ios-safari/internal/rules"
)

const largestReportMB = 512

// earlierFinding is the one that --finding names.
type earlierFinding struct {
	check.Finding
	page check.Page
}

// recallFinding narrows the flags to what shows the finding of --finding. It gives nil without that flag.
func (f *checkFlags) recallFinding() (*earlierFinding, error) {
	id := f.finding[strings.LastIndex(f.finding, "#")+1:] // a link from the report will do
	switch {
	case f.finding == "":
		return nil, nil
	case f.files.Folder == "":
		return nil, errors.New("--finding needs the --out folder of the run that found it")
	case f.updateBaseline || f.crawl > 0 || f.urls != "" || f.shard != "":
		return nil, errors.New("--finding checks one page, so it does not go with --update-baseline, --crawl, --urls or --shard")
	}
	path := filepath.Join(f.files.Folder, "report.json")
	var run check.Run
	if err := textfile.ReadJSON(path, largestReportMB, &run); err != nil {
		return nil, err
	}
	for _, page := range run.Pages {
		for _, found := range page.Findings {
			id = strings.ToLower(strings.TrimSpace(id))
			if found.ID == id || found.Cause == id {
				earlier := &earlierFinding{found, page}
				earlier.narrow(&f.method)
				f.files.Folder = ""
				return earlier, nil
			}
		}
	}
	return nil, fmt.Errorf("%s has no finding %q: an id is printed with each finding, and ends each link in report.html", path, id)
}

func (e earlierFinding) narrow(method *check.Method) {
	method.NoFixes = true
	method.Ignore = rules.IDs(func(rule rules.Rule) bool { return rule.ID != e.Rule })
	method.Openers = e.page.Openers
	if len(e.Fields) == 0 {
		method.NoFields, method.Layout = true, true
		// The way to a control that only exploring tapped is not kept.
		method.Explore = e.Moment == rules.InUse && len(e.page.Tapped) > len(e.page.Openers)
		return
	}
	method.Explore = false
	at := slices.IndexFunc(e.page.Fields, func(field check.Result) bool { return field.Field.Selector == e.Fields[0] })
	if at >= 0 {
		method.Openers = slices.Concat(method.Openers, e.page.Fields[at].OpenedBy)
	}
	switch fields := strings.Join(e.Fields, ", "); {
	case e.Moment == rules.AfterNext: // it takes the fields before it too
	case e.AboutField() && !strings.Contains(fields, ">>>"):
		method.Selector = fields
	default:
		method.Selector = e.Fields[0]
	}
}

// addresses are the pages to name, for a finding whose screen does not come from a config.
func (e earlierFinding) addresses(config string) []string {
	if config != "" && e.page.Screen != "" {
		return nil
	}
	return []string{e.page.Address()}
}

// among finds the finding's screen, whose openers and ignored rules narrow has seen to.
func (e earlierFinding) among(all []screens.Screen) ([]screens.Screen, error) {
	for _, screen := range slices.Backward(all) {
		if screen.Name == e.page.Screen {
			screen.Open, screen.Ignore = nil, nil
			return []screens.Screen{screen}, nil
		}
	}
	return nil, fmt.Errorf("the finding is on the screen %q: give the --config that has it", e.page.Screen)
}

// fromWorkingFolder names a file of a page's source as a path that an editor or GitHub can open, where that is known.
func fromWorkingFolder(page check.Page, file string) string {
	if top, served := strings.CutSuffix("/"+filepath.Clean(page.File), page.ParsedURL().Path); served && page.File != "" {
		return filepath.Join(strings.TrimPrefix(top, "/"), file)
	}
	here, err := filepath.Abs(".")
	if relative, inside := strings.CutPrefix(file, here+"/"); inside && err == nil {
		return relative
	}
	return file
}
