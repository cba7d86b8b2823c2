package main

import (
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"regexp"
	"strings"

	"github.com/iossafari/ios-safari/internal/testkit/gitea"
)

// Nothing loads from another host, so that the results are the same with a network and without.
const ownOriginOnly = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; form-action 'self'"

var hostedBootstrap = regexp.MustCompile(`https://[^"]*/bootstrap@[^/"]*/`)

// GOV.UK Frontend has an example of each component, which goes into the page that its template makes.
const govukPage = `<!doctype html><html lang="en" class="govuk-template"><meta charset="utf-8"><title>GOV.UK Frontend</title>
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover">
<link rel="stylesheet" href="../../govuk-frontend.min.css"><body class="govuk-template__body js-enabled govuk-frontend-supported">
<div class="govuk-width-container"><main class="govuk-main-wrapper"><form>%s<button class="govuk-button">Continue</button></form></main></div>
<script type="module">import { initAll } from '../../govuk-frontend.min.js'; initAll()</script>`

// site serves the sources that some pages need.
type site struct {
	files *httptest.Server
	gitea *gitea.Server // nil if none of them is Gitea's
}

func startSite(ctx context.Context, pages []page, dir string) (s site, err error) {
	mux, served := http.NewServeMux(), map[string]bool{}
	mux.Handle("/node_modules/", http.FileServer(http.Dir(home)))
	mux.Handle("/built/", http.StripPrefix("/built", http.FileServer(http.Dir(builtApps))))
	for _, p := range append([]page{{path: "bootstrap"}}, pages...) {
		name := p.source()
		// The apps are built all at once, while a theme's pages each have plugins of their own.
		if name != "gitea" && (name != "apps" || !served[name]) {
			folder, err := fetch(ctx, p)
			if err != nil {
				return s, err
			}
			if !served[name] {
				mux.Handle("/"+name+"/", http.StripPrefix("/"+name, packageFiles{os.DirFS(folder), name}))
			}
		}
		served[name] = true
	}
	if served["gitea"] {
		s.gitea, err = gitea.Start(ctx, ".ci/tool", dir)
		if err != nil {
			return s, err
		}
	}
	s.files = httptest.NewServer(mux)
	return s, nil
}

func (s site) stop() {
	s.files.Close()
	if s.gitea != nil {
		s.gitea.Stop()
	}
}

func (s site) address(p page) string {
	if p.source() == "gitea" {
		return s.gitea.URL + strings.TrimPrefix(p.path, "gitea")
	}
	return s.files.URL + "/" + p.path
}

type packageFiles struct {
	fs.FS
	name string
}

func (p packageFiles) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Security-Policy", ownOriginOnly)
	markup, err := fs.ReadFile(p, strings.TrimPrefix(r.URL.Path, "/"))
	if err != nil || path.Ext(r.URL.Path) != ".html" {
		http.FileServerFS(p).ServeHTTP(w, r)
		return
	}
	if p.name == "govuk-frontend" {
		markup = fmt.Appendf(nil, govukPage, markup)
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	_, _ = w.Write(hostedBootstrap.ReplaceAll(markup, []byte("/bootstrap/")))
}
