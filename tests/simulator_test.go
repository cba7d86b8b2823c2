package tests

import (
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/jezek/xgb"
)

func TestAPageTakesTheSimulatorForAnIPhoneX(t *testing.T) {
	a := sharedPhone(t).show("")
	a.js("navigator.userAgent").has("iPhone OS 16_5", "Version/16.5 Mobile/")
	a.js("[innerWidth, innerHeight, devicePixelRatio, screen.width, screen.height, navigator.maxTouchPoints, 'ontouchstart' in window]").
		is("[375,635,3,375,812,5,true]")
}

func TestATapGivesTheEventsOfAFingerInTheirOrder(t *testing.T) {
	a := sharedPhone(t).show(`<button>b</button><p style="width: 50px" ontouchend="" id="quiet">No click</p><script>seen = []
		for (const type of "pointerdown touchstart pointerup touchend mousedown mouseup click".split(" "))
			addEventListener(type, (e) => seen.push(e.isTrusted && type + (type == "pointerdown" ? " " + e.pointerType : "")))
		quiet.addEventListener("touchend", (e) => e.preventDefault())</script>`)
	for range 3 {
		a.tap("button")
		a.js("seen.splice(0).join()").is(`"pointerdown touch,touchstart,pointerup,touchend,mousedown,mouseup,click"`)
	}
	a.tap("#quiet")
	a.js("seen.join()").is(`"pointerdown touch,touchstart,pointerup,touchend"`)
}

func TestOnlyAFocusDuringAGestureOpensTheKeyboard(t *testing.T) {
	a := sharedPhone(t).show(`<input id="one" autofocus style="font-size: 16px"><input id="two" style="font-size: 16px">
		<button onclick="one.focus()">Focus</button>`)
	keyboardAfter := func(script string) answer {
		return a.js(script + "; new Promise((done) => setTimeout(() => done(visualViewport.height), 300))")
	}
	keyboardAfter("two.focus()").is("635")
	a.call("keyboard_show", args{"selector": "button"}).has(`"selector":"#one"`)
	keyboardAfter("two.focus()").is("366") // a keyboard that is up passes from field to field
	keyboardAfter("two.remove()").is("635")
}

func TestAFieldInTheMiddleOfALongPageIsCentredByScrolling(t *testing.T) {
	a := sharedPhone(t).show(`<body style="margin: 0; height: 3000px">
		<input style="position: absolute; top: 200px; height: 40px; box-sizing: border-box; font-size: 16px">
		<script>events = new Set; for (const type of ["resize", "scroll"]) visualViewport.addEventListener(type, () => events.add(type))</script>`)
	a.call("keyboard_show", args{"selector": "input"})
	a.js("[scrollY, innerHeight, document.elementFromPoint(20, 183).localName, events.has('resize')]").is(`[37,635,"input",true]`)
}

func TestBackByTheArrowAndByTheEdge(t *testing.T) {
	site := servePages(t, map[string]string{"/a": "<title>A</title>", "/b": "<title>B</title>"})
	a := sharedPhone(t).open(site + "/a")
	for _, method := range []string{"button", "swipe"} {
		a.open(site+"/b").call("back", args{"method": method, "settle": false}).has(`"title":"A"`)
	}
}

func TestTheSimulatorStartsUnderALongPathAndLeavesNothingWhenKilled_Slow(t *testing.T) {
	onlyOnSim(t)
	shell := newShell(t, newPhoneName())
	state := filepath.Join(shell.dir, strings.Repeat("long ", 25))
	if err := os.Mkdir(state, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(filepath.Join(stateDir, "cache"), filepath.Join(state, "cache")); err != nil {
		t.Fatal(err)
	}
	sharedPhone(t).show("") // which fills that cache
	beaconURL, begun := beacon(t)
	check, _ := shell.startAndAwait(begun, "check", "--state", state, servePage(t, `<img src="`+beaconURL+`"><script>onload = () => { for (;;); }</script>`))
	everything := family(check.Pid)
	if len(everything) < 5 {
		t.Fatalf("a check should have Xvfb, the relay, the simulator and WebKit under it, but has %v", everything)
	}
	send(t, []int{check.Pid}, syscall.SIGKILL)
	awaitDeaths(t, everything)
}

func TestTheXServerAdmitsNobodyWithoutItsCookie(t *testing.T) {
	onlyOnSim(t)
	a := sharedPhone(t).show("")
	environment := strings.Split(procFile(parts(t, a, "ios-safari-simulator")[0], "environ"), "\x00")
	display := environment[slices.IndexFunc(environment, func(entry string) bool { return strings.HasPrefix(entry, "DISPLAY=") })]
	socket, err := net.Dial("unix", "/tmp/.X11-unix/X"+strings.TrimPrefix(display, "DISPLAY=:"))
	if err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	if _, err := xgb.NewConnNet(socket); err == nil || !strings.Contains(err.Error(), "refused") {
		t.Errorf("connecting gave %v", err)
	}
}

func TestMissingPackagesGiveOneMessageWithTheCommand(t *testing.T) {
	onlyOnSim(t)
	shell := newShell(t, newPhoneName())
	shell.env = append(shell.env, "PATH="+shell.dir)
	defer shell.run(0, "stop")
	shell.run(2, "call", "js", "1").has("apt-get install xvfb gcc libc6-dev")
}
