package rules

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/check"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

const inboxScreens = `base: %s
screens:
  - {url: /, name: Chat}
  - {url: /, name: Profile, open: [text=Edit profile]}
  - {url: /, name: Palette, open: [text=Search]}
  - {url: /, name: Note, open: [text=Add a note]}
`

// This is the worked example of docs/check.md.
func TestAnAppOfRadixVaulAndCmdkIsMendedInOneRound(t *testing.T) {
	onlyWithFrameworks(t)
	app := copyOfApp(t, "inbox", "app")
	site := devServer(t, app, "vite", "--host", "127.0.0.1", "--port", "0")
	screens, out := SaveFile(t, "screens.yaml", fmt.Sprintf(inboxScreens, site)), t.TempDir()

	var found []string
	for _, cause := range Decode[check.Run](CheckCLI(t, Problems, "--config", screens, "--out", out, "--json", TwoJobs())).Causes {
		found = append(found, fmt.Sprint(cause.Rule, " ", cause.Source))
	}
	for _, want := range []string{
		"below-toolbar src/App.jsx:8", "top-bar-lost src/App.jsx:9", "input-zoom src/Chat.jsx:25",
		"popup-covered src/Palette.jsx:21", "text-altered src/ProfileDialog.jsx:24", "action-covered src/ProfileDialog.jsx:27",
	} {
		if !slices.Contains(found, want) {
			t.Errorf("%q is not among %q", want, found)
		}
	}

	// A new server has no watcher that could reload the page in the middle of the check.
	mended := copyOfApp(t, "inbox", "app")
	main := filepath.Join(mended, "src/main.jsx")
	const imports = "import './index.css';\nimport './patches.css';\nimport './patches.js';\n"
	for _, name := range []string{"patches.css", "patches.js"} {
		must(t, os.WriteFile(filepath.Join(mended, "src", name), []byte(FileText(t, filepath.Join(out, name)).Text), 0o644))
	}
	must(t, os.WriteFile(main, []byte(strings.Replace(FileText(t, main).Text, "import './index.css';\n", imports, 1)), 0o644))
	site = devServer(t, mended, "vite", "--host", "127.0.0.1", "--port", "0")
	CheckCLI(t, Fine, "--config", SaveFile(t, "screens.yaml", fmt.Sprintf(inboxScreens, site)), TwoJobs()).Has("OK for 5 fields")
}
