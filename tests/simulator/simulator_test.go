package simulator

import (
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/jezek/xgb"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestAPageTakesTheSimulatorForAnIPhoneX(t *testing.T) {
	a := SharedPhone(t).Show("")
	a.JS("navigator.userAgent").Has("iPhone OS 18_0", "Version/18.0 Mobile/")
	a.JS("[innerWidth, innerHeight, devicePixelRatio, screen.width, screen.height, navigator.maxTouchPoints, 'ontouchstart' in window]").
		Is("[375,635,3,375,812,5,true]")
}

func TestATapGivesTheEventsOfAFingerInTheirOrder(t *testing.T) {
	a := SharedPhone(t).Show(`<button>b</button><p style="width: 50px" ontouchend="" id="quiet">No click</p><script>seen = []
		for (const type of "pointerdown touchstart pointerup touchend mousedown mouseup click".split(" "))
			addEventListener(type, (e) => seen.push(e.isTrusted && type + (type == "pointerdown" ? " " + e.pointerType : "")))
		quiet.addEventListener("touchend", (e) => e.preventDefault())</script>`)
	for range 3 {
		a.Tap("button")
		a.JS("seen.splice(0).join()").Is(`"pointerdown touch,touchstart,pointerup,touchend,mousedown,mouseup,click"`)
	}
	a.Tap("#quiet")
	a.JS("seen.join()").Is(`"pointerdown touch,touchstart,pointerup,touchend"`)
}

func TestOnlyAFocusDuringAGestureOpensTheKeyboard(t *testing.T) {
	a := SharedPhone(t).Show(`<input id="one" autofocus style="font-size: 16px"><input id="two" style="font-size: 16px">
		<button onclick="one.focus()">Focus</button>`)
	keyboardAfter := func(script string) Answer {
		return a.JS(script + "; new Promise((done) => setTimeout(() => done(visualViewport.height), 300))")
	}
	keyboardAfter("two.focus()").Is("635")
	a.Call("keyboard_show", Args{"selector": "button"}).Has(`"selector":"#one"`)
	keyboardAfter("two.focus()").Is("366") // a keyboard that is up passes from field to field
	a.JS("two.remove()")
	a.Comes("visualViewport.height", "635")
}

func TestAFieldInTheMiddleOfALongPageIsCentredByScrolling(t *testing.T) {
	a := SharedPhone(t).Show(`<body style="margin: 0; height: 3000px">
		<input style="position: absolute; top: 200px; height: 40px; box-sizing: border-box; font-size: 16px">
		<script>events = new Set; for (const type of ["resize", "scroll"]) visualViewport.addEventListener(type, () => events.add(type))</script>`)
	a.Call("keyboard_show", Args{"selector": "input"})
	a.JS("[scrollY, innerHeight, document.elementFromPoint(20, 183).localName, events.has('resize')]").Is(`[37,635,"input",true]`)
}

func TestBackByTheArrowAndByTheEdge(t *testing.T) {
	site := ServePages(t, map[string]string{"/a": "<title>A</title>", "/b": "<title>B</title>"})
	a := SharedPhone(t).Open(site + "/a")
	for _, method := range []string{"button", "swipe"} {
		a.Open(site+"/b").Call("back", Args{"method": method, "settle": false}).Has(`"title":"A"`)
	}
}

func TestTheSimulatorStartsUnderALongPathAndLeavesNothingWhenKilled_Slow(t *testing.T) {
	OnlyOnSim(t)
	shell := NewShell(t, NewPhoneName())
	state := filepath.Join(shell.Dir, strings.Repeat("long ", 25))
	if err := os.Mkdir(state, 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(filepath.Join(StateDir, "cache"), filepath.Join(state, "cache")); err != nil {
		t.Fatal(err)
	}
	SharedPhone(t).Show("") // which fills that cache
	beaconURL, begun := Beacon(t)
	check, _ := shell.StartAndAwait(begun, "check", "--state", state, ServePage(t, `<img src="`+beaconURL+`"><script>onload = () => { for (;;); }</script>`))
	everything := Family(check.Pid)
	if len(everything) < 5 {
		t.Fatalf("a check should have Xvfb, the relay, the simulator and WebKit under it, but has %v", everything)
	}
	Send(t, []int{check.Pid}, syscall.SIGKILL)
	AwaitDeaths(t, everything)
}

func TestTheXServerAdmitsNobodyWithoutItsCookie(t *testing.T) {
	OnlyOnSim(t)
	a := SharedPhone(t).Show("")
	environment := strings.Split(ProcFile(Parts(t, a, "ios-safari-simulator")[0], "environ"), "\x00")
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
	OnlyOnSim(t)
	shell := NewShell(t, NewPhoneName())
	shell.Env = append(shell.Env, "PATH="+shell.Dir)
	defer shell.Run(0, "stop")
	shell.Run(2, "call", "js", "1").Has("apt-get install xvfb gcc libc6-dev")
}
