package tests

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
)

var transitionPages = map[string]string{
	"/same": `<button onclick="played = document.startViewTransition?.(() => this.textContent = 'done') ?? (this.textContent = 'plain')">go</button>`,
	"/across": `<style>@view-transition { navigation: auto }</style><a href="?next">next</a>
		<script>onpagereveal = (event) => played = event.viewTransition</script>`,
}

func TestViewTransitionsPlay(t *testing.T) {
	onlyOnSim(t)
	const finished = "played.ready.then(() => played.finished).then(() => 'played')"
	site := servePages(t, transitionPages)
	a := sharedPhone(t)
	a.open(site + "/same").tap("button").has(`"to":"done"`)
	a.js(finished).is(`"played"`)
	a.open(site + "/across").tap("a")
	a.call("wait", args{"url": "?next"})
	eventually(t, func() bool { return a.js("'played' in window").text == "true" })
	a.js(finished).is(`"played"`)
}

// The sim-vm guest's X server has no OpenGL.
func TestWithoutOpenGLPagesHaveNoViewTransitionsAndWork(t *testing.T) {
	if deviceName == "sim" {
		dir := t.TempDir()
		wrapper := "#!/bin/sh\nPATH=${PATH#*:} exec Xvfb \"$@\" -extension GLX\n"
		if err := os.WriteFile(filepath.Join(dir, "Xvfb"), []byte(wrapper), 0o700); err != nil {
			t.Fatal(err)
		}
		t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
	}
	site := servePages(t, transitionPages)
	a := ownPhone(t).open(site + "/same")
	a.tap("button").has(`"to":"plain"`)
	a.open(site + "/across").tap("a").has("?next")
	if deviceName == "sim" { // a guest's log is its console
		a.call("log_tail", args{"pattern": "OpenGL"}).has("no 3D")
	}
}

func TestLayersAreComposited(t *testing.T) {
	onlyOnSim(t)
	a := sharedPhone(t).show(`<style>body { margin: 0 } div { position: absolute; width: 200px; height: 100px }</style>
		<div style="perspective: 200px; top: 100px"><div style="background: red; transform: rotateY(50deg)"></div></div>
		<div style="top: 300px; background: lime"><div style="background: red; backface-visibility: hidden; transform: rotateY(180deg)"></div></div>
		<div style="top: 450px; background: linear-gradient(90deg, black 50%, white 50%)"><div style="-webkit-backdrop-filter: blur(10px)"></div></div>`)
	// Mesa compiles its shaders for the first such frame, and until then the screen is white and still.
	var screen image.Image
	eventually(t, func() bool {
		screen = a.call("screenshot", nil).picture()
		return color.GrayModel.Convert(screen.At(20, 44+500)).(color.Gray).Y < 40
	})
	// The near edge of the turned box is taller than the box.
	requirePicture(t, screen, image.Pt(375, 812), map[image.Point]color.RGBA{{10, 44 + 85}: {255, 0, 0, 255}, {100, 44 + 350}: {0, 255, 0, 255}})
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
		htmlPage(kinds[r.PathValue("kind")]+`<body style="background: `+r.PathValue("colour")+`">text`)(w, r)
	})
	here, a := serve(t, site), sharedPhone(t)
	shows := func(when string, want color.RGBA) {
		t.Helper()
		t.Log(when)
		// On a busy machine a composited page's first frame can come after a screenshot has stopped waiting for it.
		eventually(t, func() bool { return color.RGBAModel.Convert(a.call("screenshot", nil).picture().At(187, 200)) == want })
	}
	red, lime := color.RGBA{255, 0, 0, 255}, color.RGBA{0, 255, 0, 255}
	for _, way := range [][2]string{{"plain", "plain"}, {"plain", "layered"}, {"layered", "plain"}, {"typing", "plain"}, {"typing", "late"}} {
		a.open(here + "/" + way[0] + "/red")
		if way[0] == "typing" {
			a.call("keyboard_show", args{"selector": "input"})
		}
		shows(fmt.Sprint("before ", way), red)
		a.open(otherSite(here) + "/" + way[1] + "/lime")
		shows(fmt.Sprint("after ", way), lime)
		a.call("back", nil)
		shows(fmt.Sprint("back from ", way), red)
	}
}

func TestTheLogOfASimulatorThatDiedOutlivesTheNextStart(t *testing.T) {
	onlyOnSim(t)
	a := ownPhone(t).show("")
	simulator := parts(t, a, "ios-safari-simulator")
	send(t, simulator, syscall.SIGABRT)
	var named []string
	eventually(t, func() bool {
		named = regexp.MustCompile(`see (/\S+\.log)`).FindStringSubmatch(a.call("vm_status", nil).text)
		return named != nil
	})
	a.call("vm_start", nil).has(`"started":true`)
	log, err := os.ReadFile(named[1])
	if err != nil {
		t.Fatal(err)
	}
	answer{t: t, text: string(log)}.has("SIGABRT")
}
