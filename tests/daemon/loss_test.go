package daemon

import (
	"net/http"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestTheLossOfAPhoneOutlivesItsDaemon(t *testing.T) {
	OnlyOnSim(t)
	a := OwnPhone(t).Show("<p>Saving")
	sh := NewShell(t, a.Name)
	pid := DaemonPID(t, a.Name)
	family := Family(pid)
	Send(t, []int{pid}, syscall.SIGKILL)
	AwaitDeaths(t, family)

	const lost = "the phone ended with its daemon, which died"
	sh.Run(2, "call", "wait", "--text", "Saving", "--gone").Has(lost)
	sh.Run(2, "call", "snapshot").Has(lost)
	sh.Run(0, "call", "js", "1").Has("the page that was open was lost: " + lost)
	// The agent has not been told yet, and the new phone has no page from which anything could go.
	a.Fails("wait", Args{"text": "Saving", "gone": true}, "nothing was seen to go", lost)
	a.Show("<p>Saved").Call("wait", Args{"text": "Saving", "gone": true}).Lacks("lost")
}

func TestStepsWhosePhoneDiesCouldNotBeRun_Slow(t *testing.T) {
	OnlyOnSim(t)
	a := OwnPhone(t)
	sh := NewShell(t, a.Name)
	var victim string
	mux := http.NewServeMux()
	mux.Handle("/", HTMLPage("<p>Here"))
	mux.HandleFunc("/kill", func(http.ResponseWriter, *http.Request) { Send(t, Parts(t, a, victim), syscall.SIGKILL) })
	site := Serve(t, mux)
	steps := `[{"open_url": "` + site + `"}, {"js": "void fetch('/kill')"}, {"assert": {"text": "Never", "timeout": 30}}]`

	victim = "WebKitWebProcess"
	sh.Run(2, "run", "--shared", SaveFile(t, "steps.yaml", steps), "--junit", "junit.xml").Has("Could not run step", "process ended")
	FileText(t, filepath.Join(sh.Dir, "junit.xml")).Has(`failures="0" errors="1"`)
	victim = "Xvfb"
	sh.Run(2, "call", "batch", steps).Has(`"ok":false`, "could not be run")

	// A step that the page fails is status 1, and shows the screen.
	failing := `[{"open_url": "` + site + `"}, {"assert": {"text": "Never", "timeout": 0.1}}]`
	sh.Run(1, "call", "batch", failing).Has(`"screen":`, "Here", `"image":`)
	sh.Run(1, "run", "--shared", SaveFile(t, "failing.yaml", failing)).Has("The screen then:", `"Here"`, "Picture: ")
}

func TestAnOutputThatWouldLoseAFileIsRefusedFirst(t *testing.T) {
	sh := NewShell(t, NewPhoneName())
	mine := map[string]string{
		"README.md": "# My app\n", "pom.xml": "<project/>", "report.html": "<h1>Sales</h1>", "notes.png": "text", "empty.xml": "",
	}
	for name, text := range mine {
		if err := os.WriteFile(filepath.Join(sh.Dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	asked := false
	page := Serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { asked = true }))
	sh.Refuses("check", page, "--markdown", "README.md", "--junit", "pom.xml").Has("README.md exists and is not", "pom.xml exists and is not")
	sh.Refuses("check", page, "--junit", "empty.xml", "--out", ".").Has("report.html exists and is not").Lacks("empty.xml")
	sh.Refuses("check", page, "--junit", "both", "--markdown", "./both").Has("named for two reports")
	// Not even root can write there.
	sh.Refuses("check", page, "--out", "/proc/self").Has("writing /proc/self/report.html")
	sh.Refuses("check", page, "--baseline", "/proc/self/baseline.json", "--update-baseline").Has("writing /proc/self/baseline.json")
	sh.Run(2, "call", "open_url", page, "--image", "notes.png").Has("is not a PNG")
	sh.Refuses("build-image", "--device", "ios", "--relay-only", "--out", "README.md").Has("is not a program")
	if asked {
		t.Error("the page was loaded before a refusal")
	}
	for name, text := range mine {
		FileText(t, filepath.Join(sh.Dir, name)).Is(text)
	}
}
