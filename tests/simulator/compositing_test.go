package simulator

import (
	"fmt"
	"image"
	"image/color"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"
	"time"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

var transitionPages = map[string]string{
	"/same": `<button onclick="played = document.startViewTransition?.(() => this.textContent = 'done') ?? (this.textContent = 'plain')">go</button>`,
	"/across": `<style>@view-transition { navigation: auto }</style><a href="?next">next</a>
		<script>onpagereveal = (event) => played = event.viewTransition</script>`,
}

func TestViewTransitionsPlay(t *testing.T) {
	OnlyOnSim(t)
	const finished = "played.ready.then(() => played.finished).then(() => 'played')"
	site := ServePages(t, transitionPages)
	a := OwnPhone(t, "--safari", "26") // the default has none across documents
	a.Open(site + "/same").Tap("button").Has(`"to":"done"`)
	a.JS(finished).Is(`"played"`)
	a.Open(site + "/across").Tap("a")
	a.Call("wait", Args{"url": "?next"})
	Eventually(t, func() bool { return a.JS("'played' in window").Text == "true" })
	a.JS(finished).Is(`"played"`)
}

// The sim-vm guest's X server has no OpenGL.
func TestWithoutOpenGLPagesHaveNoViewTransitionsAndWork(t *testing.T) {
	if DeviceName == "sim" {
		dir := t.TempDir()
		wrapper := "#!/bin/sh\nPATH=${PATH#*:} exec Xvfb \"$@\" -extension GLX\n"
		if err := os.WriteFile(filepath.Join(dir, "Xvfb"), []byte(wrapper), 0o700); err != nil {
			t.Fatal(err)
		}
		t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	}
	site := ServePages(t, transitionPages)
	a := OwnPhone(t).Open(site + "/same")
	a.Tap("button").Has(`"to":"plain"`)
	a.Open(site + "/across").Tap("a").Has("?next")
	if DeviceName == "sim" { // a guest's log is its console
		a.Call("log_tail", Args{"pattern": "OpenGL"}).Has("no 3D")
	}
}

func TestLayersAreComposited(t *testing.T) {
	OnlyOnSim(t)
	a := SharedPhone(t).Show(`<style>body { margin: 0 } div { position: absolute; width: 200px; height: 100px }</style>
		<div style="perspective: 200px; top: 100px"><div style="background: red; transform: rotateY(50deg)"></div></div>
		<div style="top: 300px; background: lime"><div style="background: red; backface-visibility: hidden; transform: rotateY(180deg)"></div></div>
		<div style="top: 450px; background: linear-gradient(90deg, black 50%, white 50%)"><div style="-webkit-backdrop-filter: blur(10px)"></div></div>`)
	// Mesa compiles its shaders for the first such frame, and until then the screen is white and still.
	var screen image.Image
	Eventually(t, func() bool {
		screen = a.Call("screenshot", nil).Picture()
		return color.GrayModel.Convert(screen.At(20, 44+500)).(color.Gray).Y < 40
	})
	// The near edge of the turned box is taller than the box.
	RequirePicture(t, screen, image.Pt(375, 812), map[image.Point]color.RGBA{{10, 44 + 85}: {255, 0, 0, 255}, {100, 44 + 350}: {0, 255, 0, 255}})
	if grey := color.GrayModel.Convert(screen.At(97, 44+500)).(color.Gray).Y; grey < 40 || grey > 200 {
		t.Errorf("beside the blurred edge the grey is %d", grey)
	}
}

func TestTheScreenFollowsATabToAnotherSite_Slow(t *testing.T) {
	site := http.NewServeMux()
	// Later than the half second for which WebKit waits when it is asked for a first frame.
	site.HandleFunc("/late.css", func(http.ResponseWriter, *http.Request) { time.Sleep(800 * time.Millisecond) })
	kinds := map[string]string{
		"plain": "", "layered": `<div style="transform: translateZ(1px); will-change: transform">layer</div>`,
		"typing": `<input style="font-size: 16px">`, "late": `<link rel="stylesheet" href="/late.css">`,
	}
	site.HandleFunc("/{kind}/{colour}", func(w http.ResponseWriter, r *http.Request) {
		HTMLPage(kinds[r.PathValue("kind")]+`<body style="background: `+r.PathValue("colour")+`">text`)(w, r)
	})
	here, a := Serve(t, site), SharedPhone(t)
	shows := func(when string, want color.RGBA) {
		t.Helper()
		t.Log(when)
		// On a busy machine a composited page's first frame can come after a screenshot has stopped waiting for it.
		Eventually(t, func() bool { return color.RGBAModel.Convert(a.Call("screenshot", nil).Picture().At(187, 200)) == want })
	}
	red, lime := color.RGBA{255, 0, 0, 255}, color.RGBA{0, 255, 0, 255}
	for _, way := range [][2]string{{"plain", "plain"}, {"plain", "layered"}, {"layered", "plain"}, {"typing", "plain"}, {"typing", "late"}} {
		a.Open(here + "/" + way[0] + "/red")
		if way[0] == "typing" {
			a.Call("keyboard_show", Args{"selector": "input"})
		}
		shows(fmt.Sprint("before ", way), red)
		a.Open(OtherSite(here) + "/" + way[1] + "/lime")
		shows(fmt.Sprint("after ", way), lime)
		a.Call("back", nil)
		shows(fmt.Sprint("back from ", way), red)
	}
}

func TestTheLogOfASimulatorThatDiedOutlivesTheNextStart(t *testing.T) {
	OnlyOnSim(t)
	a := OwnPhone(t).Show("")
	// The main thread takes the signal. If one of WebKit's did, Go would end without a word.
	for _, simulator := range Parts(t, a, "ios-safari-simulator") {
		if err := syscall.Tgkill(simulator, simulator, syscall.SIGABRT); err != nil {
			t.Fatal(err)
		}
	}
	var named []string
	Eventually(t, func() bool {
		named = regexp.MustCompile(`see (/\S+\.log)`).FindStringSubmatch(a.Call("vm_status", nil).Text)
		return named != nil
	})
	a.Call("vm_start", nil).Has(`"started":true`)
	log, err := os.ReadFile(named[1])
	if err != nil {
		t.Fatal(err)
	}
	Answer{T: t, Text: string(log)}.Has("SIGABRT")
}
