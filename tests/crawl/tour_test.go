package crawl

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/iossafari/ios-safari/internal/check"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestACrawlFindsPagesAndDoesNoHarm_Slow(t *testing.T) {
	var asked sync.Map
	pages := map[string]string{
		"/": `<a href="/bye">Sign out</a> <a href="/items/7/delete">x</a> <a href="/items/7" data-method="put">Seven</a> <a href="/i"><i class="fa-trash"></i></a>
			<a href="/lost">Lost</a> <a href="OTHER/away">Away</a> <a href="/terms.pdf">Terms</a> <a href="#top">Top</a> <a href="mailto:a@b.test">Mail</a>
			<nav hidden><a href="/form" lang="fi">Lomake</a></nav> <a href="/bye">More</a> <a href="/form"><img></a>
			<a href="/a">Résilier l’abonnement</a> <a href="/b" lang="ko">구독 해지</a> <a href="/c">❌</a> <a href="/d">⚑</a> <a href="/e" lang="fi">Lopeta</a>`,
		"/form": SoundFields + `<input id="town"><a href="/form/">Here</a><a href="/deep">Deep</a><a href="/deeper">Deeper</a>`,
		"/deep": `<p>Nothing`,
	}
	site := Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		asked.Store(r.URL.Path, true)
		if markup, ok := pages[r.URL.Path]; ok {
			HTMLPage(markup)(w, r)
		} else {
			http.NotFound(w, r)
		}
	}))
	run := Decode[check.Run](CheckCLI(t, Fine, site, "--crawl", "3", TwoJobs(), "--json"))
	var got []string
	for _, page := range run.Pages {
		got = append(got, strings.TrimPrefix(page.URL, site))
	}
	for _, link := range run.PassedOver {
		got = append(got, filepath.Base(link.Element)+": "+link.Reason)
	}
	want := []string{
		"", "/form", "/deep", "bye: it may sign out", "delete: it may delete something", "7: it may change something", "i: it may delete something",
		"away: it is on another origin", "terms.pdf: it is a file, not a page", "a: it may cancel something", "b: it may cancel something",
		"c: it may change something", "lost: there is no page there",
		"d: it has no words that say what it does", "e: it is in a language that the crawl cannot read", "deeper: it is beyond --crawl 3",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	for path := range asked.Range {
		if !slices.Contains([]string{"/", "/form", "/deep", "/lost", "/favicon.ico"}, path.(string)) {
			t.Errorf("it asked for %s", path)
		}
	}
}

func TestALocalSiteGetsItsStylesAndCanBeCrawled_Slow(t *testing.T) {
	OnlyOnSim(t)
	shell := NewShell(t, "local")
	for name, text := range map[string]string{
		"css/site.css":      `input { font-size: 16px }`,
		"pages/a.html":      PageHead + `<link rel="stylesheet" href="../css/site.css"><input id="a"><a href="more/b.html#top">B</a>`,
		"pages/more/b.html": PageHead + `<link rel="stylesheet" href="../../css/site.css"><input id="b"><a href="../a.html">A</a>`,
		"pages/c.html":      PageHead + `<link rel="stylesheet" href="/css/site.css"><input id="c">`,
	} {
		path := filepath.Join(shell.Dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	shell.Run(0, "check", "pages/a.html", "--crawl", "9", "--jobs", "1").Has("pages/more/b.html", "OK: 2 fields on 2 pages")
	shell.Run(0, "check", "pages/c.html", "--root", ".").Has("OK: 1 field")
}

// stalledCheck starts a check of a good page, one that hangs, and another good one, and returns during the second.
func stalledCheck(t *testing.T, arguments ...string) (Shell, *os.Process, func() Answer) {
	t.Helper()
	OnlyOnSim(t)
	stalled, mux := make(chan struct{}), http.NewServeMux()
	mux.Handle("/", HTMLPage(SoundFields+`<input id="town">`))
	stall := sync.OnceFunc(func() { close(stalled) })
	mux.HandleFunc("/hangs", func(w http.ResponseWriter, r *http.Request) {
		stall()
		NeverAnswer(w, r)
	})
	site, shell := Serve(t, mux), NewShell(t, "stalled")
	process, output := shell.StartAndAwait(stalled, append([]string{
		"check", site + "/first", site + "/hangs", site + "/last", "--jobs", "1", "--json", "--out", "out", "--junit", "junit.xml",
	}, arguments...)...)
	return shell, process, output
}

func foldersOf(process *os.Process) []string {
	folders, _ := filepath.Glob(filepath.Join(StateDir, "phones", fmt.Sprintf("check-%d-*", process.Pid)))
	return folders
}

func awaitEnds(t *testing.T, pids []int) {
	t.Helper()
	Eventually(t, func() bool {
		return !slices.ContainsFunc(pids, func(pid int) bool { return ProcFile(pid, "cmdline") != "" })
	})
}

func TestAnInterruptKeepsTheFinishedPages(t *testing.T) {
	shell, process, output := stalledCheck(t)
	pids := Family(process.Pid)
	Send(t, []int{process.Pid}, syscall.SIGINT)
	run := Decode[check.Run](output())
	if fieldsOf(run) != "#town" || len(run.NotReached) != 2 || run.Verdict != check.Incomplete || run.ExitStatus("warning") != 2 {
		t.Errorf("the run is %+v", run)
	}
	FileText(t, filepath.Join(shell.Dir, "out", "report.html")).Has("interrupted", "/first")
	FileText(t, filepath.Join(shell.Dir, "junit.xml")).Has(`tests="2" failures="0" errors="1"`)
	if awaitEnds(t, pids); len(foldersOf(process)) > 0 {
		t.Errorf("%s was left behind", foldersOf(process))
	}
}

func TestAKilledCheckLeavesItsReportsAndTheNextTidiesUp_Slow(t *testing.T) {
	shell, process, output := stalledCheck(t)
	pids := Family(process.Pid)
	Send(t, []int{process.Pid}, syscall.SIGKILL)
	output()
	var run check.Run
	if err := json.Unmarshal([]byte(FileText(t, filepath.Join(shell.Dir, "out", "report.json")).Text), &run); err != nil ||
		fieldsOf(run) != "#town" || run.Verdict != check.Incomplete {
		t.Errorf("the run is %+v, %v", run, err)
	}
	awaitEnds(t, pids)
	CheckCLI(t, Fine, ServePage(t, SoundFields+`<input>`)).Has("[1/1] http://localhost")
	if len(foldersOf(process)) > 0 {
		t.Errorf("%s was left behind", foldersOf(process))
	}
}

func TestADeadPhoneCostsOnePage_Slow(t *testing.T) {
	_, process, output := stalledCheck(t)
	Send(t, slices.DeleteFunc(Family(process.Pid), func(pid int) bool {
		return !strings.HasPrefix(ProcFile(pid, "cmdline"), "ios-safari-simulator")
	}), syscall.SIGKILL)
	run := Decode[check.Run](output())
	if pages := strings.Split(fieldsOf(run), " | "); len(pages) != 3 || pages[0] != "#town" || !strings.Contains(pages[1], "the simulator") || pages[2] != "#town" {
		t.Fatalf("checked %q", pages)
	}
	if _, err := os.Stat(regexp.MustCompile(`/\S+\.log`).FindString(run.Pages[1].Error)); err != nil || len(foldersOf(process)) > 0 {
		t.Errorf("the log in %q: %v; left behind: %s", run.Pages[1].Error, err, foldersOf(process))
	}
}
