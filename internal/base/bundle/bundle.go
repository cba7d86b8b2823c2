// Package bundle joins embedded ES modules into one script, so that building the program needs no Node.js.
package bundle

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// Script is the entry module and all that it imports, as one strict script that Safari 16.5 can parse. Comments and
// unused code are left out; names stay, for stack traces. The entry's exports become a var of the given name, so wrap
// the script in a function to keep them from the page.
func Script(modules fs.FS, entry, exports string) (string, error) {
	result := api.Build(api.BuildOptions{
		EntryPoints: []string{entry}, Bundle: true, Format: api.FormatIIFE, GlobalName: exports,
		Engines:          []api.Engine{{Name: api.EngineIOS, Version: "16.5"}},
		MinifyWhitespace: true, LegalComments: api.LegalCommentsNone, Banner: map[string]string{"js": `"use strict";`},
		Plugins: []api.Plugin{readFrom(modules)}, LogLevel: api.LogLevelSilent, AbsWorkingDir: "/",
	})
	if len(result.Errors) > 0 {
		problems := api.FormatMessages(result.Errors, api.FormatMessagesOptions{Kind: api.ErrorMessage})
		return "", fmt.Errorf("bundling %s: %s", entry, strings.Join(problems, ""))
	}
	return string(result.OutputFiles[0].Contents), nil
}

func readFrom(modules fs.FS) api.Plugin {
	const namespace = "embedded"
	return api.Plugin{Name: namespace, Setup: func(build api.PluginBuild) {
		build.OnResolve(api.OnResolveOptions{Filter: "."}, func(args api.OnResolveArgs) (api.OnResolveResult, error) {
			return api.OnResolveResult{Path: path.Join(path.Dir(args.Importer), args.Path), Namespace: namespace}, nil
		})
		build.OnLoad(api.OnLoadOptions{Filter: ".", Namespace: namespace}, func(args api.OnLoadArgs) (api.OnLoadResult, error) {
			source, err := fs.ReadFile(modules, args.Path)
			return api.OnLoadResult{Contents: new(string(source)), Loader: api.LoaderDefault}, err
		})
	}}
}
