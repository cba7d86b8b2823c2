package check

import (
	"encoding/xml"
	"fmt"
	"image/png"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/check"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestCheckWritesEveryKindOfReport_Slow(t *testing.T) {
	out := t.TempDir()
	junit := filepath.Join(out, "ci", "junit.xml")
	CheckCLI(t, Problems, "../examples/chat.html", "../examples/chat-mended.html", "--out", out, "--junit", junit,
		"--markdown", filepath.Join(out, "ci", "summary.md")).
		Has("error    popup-covered  ul#replies", "top-bar-lost", "input-zoom", "Fix: ", "100dvh", "ok       1 field checked",
			"2 errors, 1 warning in 2 fields on 2 pages", "mend 3 findings", "Device "+DeviceName, filepath.Join(out, "report.html")).
		Lacks("\x1b")

	html := FileText(t, filepath.Join(out, "report.html")).Has("popup-covered", "viewport resize").Lacks(`src="http`)
	if pictures := strings.Count(html.Text, `<img src="data:image/png`); pictures == 0 || pictures != strings.Count(html.Text, "<img src=") {
		t.Errorf("only %d pictures are in the report itself", pictures)
	}
	FileText(t, filepath.Join(out, "ci", "summary.md")).Has("| error | [popup-covered]", "```css")
	if _, err := png.Decode(strings.NewReader(FileText(t, filepath.Join(out, "1-1-message.png")).Text)); err != nil {
		t.Error(err)
	}
	var suites struct {
		Tests    int `xml:"tests,attr"`
		Failures int `xml:"failures,attr"`
	}
	if err := xml.Unmarshal([]byte(FileText(t, junit).Text), &suites); err != nil || suites.Tests != 2 || suites.Failures != 1 {
		t.Errorf("JUnit has %+v, %v", suites, err)
	}
}

func TestCheckReportsOnceWhatTwelveFieldsShare_Slow(t *testing.T) {
	url := ServePage(t, `<style>input { display: block; margin: 30px; font-size: 14px }</style>`+strings.Repeat("<input>", 12))
	report := CheckCLI(t, Fine, url, "--fail-on", "error").Has("Seen on 12 fields", "1 warning in 12 fields")
	if times := strings.Count(report.Text, "input-zoom"); times != 1 {
		t.Errorf("the rule is named %d times:\n%s", times, report.Text)
	}
}

func TestCheckNeverCallsAFailureOK_Slow(t *testing.T) {
	site := ServePages(t, map[string]string{
		"/empty":   `<p>Nothing to type in.`,
		"/refuses": SoundFields + `<input id="date" onfocus="this.blur()"><input id="town">`,
		"/covered": SoundFields + `<input id="town"><div id="wall" style="position: fixed; inset: 0"></div>`,
		"/sandbox": SoundFields + `<input><iframe sandbox srcdoc="<input>"></iframe>`,
	})
	gone := Serve(t, http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	wants := [][2]string{
		{gone, "failed to load"},
		{site + "/missing", "HTTP 404"},
		{"no-such-page.html", "there is no file"},
		{site + "/refuses", "no keyboard opened on a tap on #date"},
		{site + "/covered", "covered by #wall"},
		{site + "/sandbox", "the iframe cannot be read"},
		{site + "/empty", "not checked"},
	}
	arguments := []string{"--json"}
	for _, want := range wants {
		arguments = append(arguments, want[0])
	}
	run := Decode[check.Run](CheckCLI(t, CouldNotRun, arguments...))
	for i, page := range run.Pages {
		if got := strings.Join(FindingsOf(page), "; "); page.Verdict == check.OK || !strings.Contains(got, wants[i][1]) {
			t.Errorf("%s: %s with %q, want %q", wants[i][0], page.Verdict, got, wants[i][1])
		}
	}
	if run.Verdict != check.Incomplete || len(run.Pages) != len(wants) || len(run.Pages[3].Fields) != 1 {
		t.Errorf("the run is %+v", run)
	}
	CheckCLI(t, CouldNotRun, site+"/empty").Has("nothing was checked")
	CheckCLI(t, CouldNotRun, site+"/empty", "--selector", "#nope").Has("no element matches", "#nope")
	CheckCLI(t, CouldNotRun, site+"/empty", "--selector", "p[").Has("not a valid CSS selector")
}

func TestCheckRefusesBadFlagsBeforeItStarts(t *testing.T) {
	t.Setenv("IOS_SAFARI_SNAPSHOT", "") // the suite's own VMs start from one
	const page = "../examples/chat.html"
	for want, arguments := range map[string][]string{
		"no page to check": {},
		"error or warning": {page, "--fail-on", "note"},
		"there is no rule": {page, "--ignore", "input-zoon"},
		"is not I/N":       {page, "--shard", "0/2"},
		"no such file":     {"--urls", "absent.txt"},
		"iphone-se":        {page, "--phone", "pixel"},
		"not a directory":  {page, "--out", "/dev/null/out"},
		"0 to 60 seconds":  {page, "--settle", "-1"},
		"seconds, not NaN": {page, "--settle", "NaN"},
		"is no baseline":   {page, "--baseline", "absent.json"},
		"needs --baseline": {page, "--update-baseline"},
		"--jobs takes 1":   {page, "--jobs", "0"},
		"--shared, --prof": {page, "--jobs", "2", "--shared"},
		"--crawl takes":    {page, "--crawl", "-1"},
		"--root takes":     {page, "--root", page},
		"'Name: value'":    {page, "--header", "token"},
		"is not JSON":      {page, "--storage", page},
		"address is empty": {""},
		"is a folder":      {page, "--markdown", "."},
	} {
		CheckCLI(t, CouldNotRun, append(arguments, "--device", "sim")...).Has(want)
	}
}

func TestCheckTakesItsShareOfAList(t *testing.T) {
	site := ServePage(t, `<form id="a"><input style="font-size: 14px"><input id="mine" style="font-size: 14px"></form><input>`)
	list := filepath.Join(t.TempDir(), "urls.txt")
	if err := os.WriteFile(list, fmt.Appendf(nil, "\ufeff# pages\r\n%[1]s1\r\n\r\n %[1]s2 \r\n%[1]s3", site), 0o600); err != nil {
		t.Fatal(err)
	}
	run := Decode[check.Run](CheckCLI(t, Fine, "--urls", list, "--shard", "2/2", "--selector", "#a", "--ignore", "Input-Zoom", "--json"))
	if len(run.Pages) != 1 || run.Pages[0].URL != site+"2" || len(run.Pages[0].Fields) != 2 ||
		!slices.Equal(run.Pages[0].Fields[1].Ignored, []string{"input-zoom"}) {
		t.Errorf("the run is %+v", run)
	}
}

func TestCheckFindsFieldsWhereverTheyAre_Slow(t *testing.T) {
	site := ServePages(t, map[string]string{
		"/": SoundFields + `<div id="host"></div><div id="editor" contenteditable style="height: 40px"></div>
			<div style="height: 100px; overflow: auto"><div style="height: 500px"></div><input id="deep"></div>
			<div style="height: 900px"></div><iframe id="pay" src="OTHER/card" style="height: 500px"></iframe>
			<script>host.attachShadow({mode: 'open'}).innerHTML = '<input id="inner" style="font-size: 16px">'</script>`,
		"/card": SoundFields + `<div style="height: 300px"></div><input id="holder" style="font-size: 12px">`,
	})
	page := Decode[check.Run](CheckCLI(t, Problems, site, "--json")).Pages[0]
	var fields []string
	for _, field := range page.Fields {
		fields = append(fields, field.Field.Selector)
		if y := field.Field.Rect.Center().Y; !field.Field.Typed || field.TextLeft || y < 0 || y > field.ViewportWithKeyboard.Visual.Height {
			t.Errorf("%+v", field)
		}
	}
	if want := []string{"#host >>> #inner", "#editor", "#deep", "#pay >>> #holder"}; !slices.Equal(fields, want) {
		t.Errorf("checked %q, want %q", fields, want)
	}
	if got := FindingsOf(page); !slices.Equal(got, []string{"warning input-zoom #pay >>> #holder"}) {
		t.Errorf("found %q", got)
	}
}

func TestOneFieldsCheckDoesNotDisturbTheNext_Slow(t *testing.T) {
	// The first field's check leaves the shell short, and the second field cut off, until the page is loaded again.
	url := ServePage(t, SoundFields+`<div id="shell" style="position: fixed; top: 0; width: 100%; height: 100%; overflow: clip">
		<input id="first" style="margin-top: 150px" onfocus="shell.style.height = '300px'">
		<div style="height: 250px"></div><input id="second"></div>`)
	page := Decode[check.Run](CheckCLI(t, Problems, url+"#form", "--json")).Pages[0]
	if len(page.Fields) != 2 || page.Fields[0].Verdict != check.Problems || page.Fields[1].Verdict != check.OK {
		t.Errorf("the page is %+v", page)
	}
}

func TestCheckKeepsAPasswordAndAPagesEscapesOutOfItsReports(t *testing.T) {
	out := t.TempDir()
	url := ServePage(t, SoundFields+`<form><input type="password" aria-label="&lt;/script&gt;&lt;b&gt;">
		<button style="position: fixed; bottom: 0">Save &#27;[2J&lt;i&gt;</button></form>`)
	CheckCLI(t, Problems, strings.Replace(url, "//", "//ann:hunter@", 1), "--value", "hunter", "--out", out, "--junit", filepath.Join(out, "junit.xml")).
		Has(`\x1b[2J`, "//ann:***@").Lacks("\x1b", "hunter")
	FileText(t, filepath.Join(out, "report.json")).Lacks("hunter")
	FileText(t, filepath.Join(out, "junit.xml")).Lacks("hunter", "<i>")
	FileText(t, filepath.Join(out, "report.html")).Has("&lt;/script&gt;").Lacks("hunter", "<i>", "</script><b>")
}

func TestCheckOnASmallerPhone(t *testing.T) {
	if DeviceName != "sim" {
		t.Skip("only the simulator has other phones")
	}
	run := Decode[check.Run](CheckCLI(t, Problems, "pages/keyboard/action-covered.broken.html", "--phone", "iphone-se", "--json"))
	if field := run.Pages[0].Fields[0]; run.Phone != "iphone-se" || field.ViewportBefore.Layout.Height > 560 || field.Findings[0].Rule != "action-covered" {
		t.Errorf("the run is %+v", run)
	}
}

func TestCheckCopesWithAFieldThatLeavesAtTheFirstKey(t *testing.T) {
	page := ServePage(t, SoundFields+`<input type="search" oninput="location = '/results'">`)
	CheckCLI(t, Fine, page).Has("1 field checked")
}

func TestABaselineFailsOnlyWhatIsNew_Slow(t *testing.T) {
	const form = `<style>input { font-size: %dpx }</style><input name="town">`
	file := filepath.Join(t.TempDir(), "baseline.json")
	CheckCLI(t, Fine, ServePage(t, fmt.Sprintf(form, 14)), "--baseline", file, "--update-baseline").Has("No new problems: 1 known finding")
	// Another server, and another message.
	CheckCLI(t, Fine, ServePage(t, fmt.Sprintf(form, 13)), "--baseline", file).Has("known    input-zoom")
	CheckCLI(t, Problems, ServePage(t, fmt.Sprintf(form, 14)+`<input name="street">`), "--baseline", file).Has("New on ", "street")
}

func TestAFindingNamesItsElementAsTheSourceDoes(t *testing.T) {
	url := ServePage(t, `<style>input { font-size: 14px }</style><label for="_r_5_">Town</label><input id="_r_5_" name="town" class="css-1x2y3z4 wide">
		<div><label>Licence</label><div><input type="hidden"><input onfocus="className = 'open'" onblur="className = ''"></div></div><script>
		// As Vue's development build leaves it.
		document.querySelector('.wide').__vueParentComponent = {type: {__file: '/src/AddressForm.vue'}}</script>`)
	page := Decode[check.Run](CheckCLI(t, Problems, url, "--quick", "--json").Lacks("_r_5_", "css-", ".open")).Pages[0]
	var got []check.Identity
	for _, selector := range page.Findings[0].Fields {
		got = append(got, page.Identify(selector))
	}
	want := []check.Identity{{Name: `textbox "Town" (input[name="town"].wide)`, Component: "AddressForm"}, {Name: `textbox "Licence" (input)`}}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
