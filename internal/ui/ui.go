// Package ui holds the pages that a person opens in a browser of their own: the live view and the trace. Each is one
// document that asks for nothing else, and its policy lets no other script run.
package ui

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"fmt"
	"strings"
	"sync"

	"github.com/iossafari/ios-safari/internal/base/bundle"
)

//go:embed shared trace view
var files embed.FS

// View is the live view. It may connect to its own origin.
var View = sync.OnceValue(func() string { return page("view", "connect-src 'self'") })

// Trace is a trace before its data, which follows it in blocks.
var Trace = sync.OnceValue(func() string { return page("trace", "connect-src 'none'") })

func page(name, policy string) string {
	script, err := bundle.Script(files, name+"/main.js", "")
	if err != nil {
		panic(err) // the sources are embedded, and a test builds them
	}
	hash := sha256.Sum256([]byte(script))
	policy += fmt.Sprintf("; default-src 'none'; img-src data:; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'; "+
		"require-trusted-types-for 'script'; script-src 'sha256-%s'", base64.StdEncoding.EncodeToString(hash[:]))
	return strings.NewReplacer(
		"POLICY", policy, "/* STYLE */", read("shared/theme.css")+read(name+"/style.css"), "/* SCRIPT */", script,
	).Replace(read(name + "/page.html"))
}

func read(path string) string {
	text, err := files.ReadFile(path)
	if err != nil {
		panic(err)
	}
	return string(text)
}
