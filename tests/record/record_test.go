package record

import (
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"image/gif"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

const shopUser, shopPassword = "ann@example.com", "Tr0ub4dor&3!"

// loginSite lets shopUser in, to a page whose field makes Safari zoom.
func loginSite(t *testing.T) string {
	site := http.NewServeMux()
	site.Handle("GET /login", HTMLPage(`<style>input, button, select { display: block; width: 300px; height: 50px; margin: 0; font-size: 16px }
		body { margin: 0 }</style><form method=post><input name=user type=email aria-label=Email oninput="console.log('has', this.value)">
		<input name=pw type=password aria-label=Password><button>Sign in</button>
		<select name=plan aria-label=Plan><option>Free<option>Team</select></form>`))
	site.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("user") != shopUser || r.FormValue("pw") != shopPassword {
			HTMLPage("Wrong password")(w, r)
			return
		}
		http.SetCookie(w, &http.Cookie{Name: "in", Value: r.FormValue("plan")})
		http.Redirect(w, r, "/home", http.StatusSeeOther)
	})
	site.HandleFunc("/home", func(w http.ResponseWriter, r *http.Request) {
		plan, err := r.Cookie("in")
		if err != nil {
			http.Redirect(w, r, "/login", http.StatusSeeOther)
			return
		}
		HTMLPage(`<h1>Welcome to `+plan.Value+`</h1><input id=note aria-label=Note style="font-size: 12px">`)(w, r)
	})
	return Serve(t, site)
}

// startRecording gives the file's path. A test that fails leaves no recording behind on its phone.
func startRecording(a *Agent, name string) string {
	a.T.Helper()
	path := filepath.Join(a.T.TempDir(), name)
	a.Call("record", Args{"action": "start", "path": path}).Has(`"recording":true`)
	sh := NewShell(a.T, a.Name)
	a.T.Cleanup(func() {
		if a.T.Failed() {
			_ = sh.Command("call", "record", "stop").Run()
		}
	})
	return path
}

func stopRecording(a *Agent) Answer {
	a.T.Helper()
	return a.Call("record", Args{"action": "stop"})
}

func TestRecordedStepsReplayOnAFreshPhoneAndOpenTheAppToTheCheck_Slow(t *testing.T) {
	site := loginSite(t)
	a := SharedPhone(t).Open(site + "/login")
	path := startRecording(a, "login.yaml")
	a.Fails("record", Args{"action": "start", "path": path + ".gif"}, "is being recorded already")
	outline := a.Call("snapshot", nil)
	a.Call("fill", Args{"selector": outline.Ref(`"Email"`), "value": shopUser})
	a.Fails("tap_element", Args{"selector": "#absent"})
	filled := a.Call("fill", Args{"selector": outline.Ref(`"Password"`), "value": shopPassword})
	a.Call("assert", Args{"diff_id": filled.DiffID(), "changed": true})
	a.Call("tap", Args{"x": 0.4, "y": (44 + 125) / 812.0})
	a.Call("wait", Args{"text": "Welcome"})
	stopRecording(a).Has(`"steps":6`, `"variables":["PASSWORD"]`)
	FileText(t, path).Has("- open_url: "+site+"/login\n", "{selector: label=Email, value: "+shopUser+"}", `"${PASSWORD}"`,
		"diff_id: last", `- tap_element: role=button[name="Sign in"]`).Lacks("Tr0ub", "@e1", "@e2", "#absent", "snapshot")

	sh := NewShell(t, NewPhoneName())
	defer sh.Run(0, "stop")
	sh.Run(2, "run", path).Is("")
	sh.Env = append(sh.Env, "PASSWORD="+shopPassword)
	sh.Run(0, "run", path, "--trace", "out/trace.html").Has("on sim", "Passed. 6 of 6 steps")
	tracedData(t, filepath.Join(sh.Dir, "out/trace.html")).Has(`"place":"line 5 of`, "•••", "POST "+site+"/login").Lacks("Tr0ub")
	sh.Run(1, "check", "--quick", "--config", path, site+"/home").Has("input-zoom", "#note")
}

// tracedData is all of a trace but its page and its pictures.
func tracedData(t *testing.T, path string) Answer {
	blocks := regexp.MustCompile(`class="(start|step|end)">.*`).FindAllString(FileText(t, path).Text, -1)
	return Answer{T: t, Text: strings.Join(blocks, "\n")}
}

// framesOf plays a GIF.
func framesOf(t *testing.T, path string) (frames []*image.RGBA) {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	film, err := gif.DecodeAll(file)
	if err != nil {
		t.Fatal(err)
	}
	for i, patch := range film.Image {
		frame := image.NewRGBA(image.Rect(0, 0, film.Config.Width, film.Config.Height))
		if i > 0 {
			copy(frame.Pix, frames[i-1].Pix)
		}
		draw.Draw(frame, patch.Rect, patch, patch.Rect.Min, draw.Src)
		frames = append(frames, frame)
	}
	return frames
}

func TestAVideoShowsWhatHappenedAndWhereTheFingerWas(t *testing.T) {
	a := SharedPhone(t).Show(TurnsGreen)
	a.Call("screenshot", nil)
	path := startRecording(a, "tap.GIF")
	a.Call("gesture", Args{"kind": "long_press", "selector": "#go", "ms": 200})
	a.JS("go.click()")
	stopRecording(a).Has(`"kind":"video"`).Lacks("cut_off")
	frames, marked := framesOf(t, path), false
	for _, frame := range frames {
		marked = marked || frame.RGBAAt(187, 44+50).B > 100
	}
	first, last := frames[0].RGBAAt(187, 400), frames[len(frames)-1].RGBAAt(187, 400)
	if first != (color.RGBA{255, 0, 0, 255}) || last != (color.RGBA{0, 255, 0, 255}) || !marked {
		t.Errorf("the video goes from %v to %v; its touch is marked: %t", first, last, marked)
	}

	notes := SaveFile(t, "notes.yaml", "mine: true\n")
	a.Fails("record", Args{"action": "start", "path": notes}, "left as it is")
	a.Fails("record", Args{"action": "start", "path": "film.avi"}, "give .gif, .webm or .mp4")
	a.Fails("record", Args{"action": "start"}, "start needs a path")
	a.Fails("record", Args{"action": "stop"}, "nothing is being recorded")
}

func TestFFmpegMakesTheOtherVideos_Slow(t *testing.T) {
	if _, err := exec.LookPath("ffprobe"); err != nil && os.Getenv("CI") == "" {
		t.Skip("ffmpeg is not installed; `make test` installs it")
	}
	for name, codec := range map[string]string{"a b.webm": "vp8", "-a.mp4": "h264"} {
		a := SharedPhone(t).Show(TurnsGreen)
		a.Call("screenshot", nil)
		path := startRecording(a, name)
		a.Tap("#go")
		stopRecording(a)
		probed, err := exec.Command("ffprobe", "-v", "error", "-show_streams", "-of", "json", path).CombinedOutput()
		var video struct {
			Streams []struct {
				Codec string `json:"codec_name"`
			}
		}
		if err != nil || json.Unmarshal(probed, &video) != nil || fmt.Sprint(video.Streams) != "[{"+codec+"}]" {
			t.Errorf("%s: %v: %s", name, err, probed)
		}
		pixels, err := exec.Command("ffmpeg", "-v", "error", "-i", path, "-vf", "crop=2:2:186:400", "-pix_fmt", "rgb24", "-f", "rawvideo", "-").Output()
		if err != nil || len(pixels) < 24 || pixels[0] < 200 || pixels[len(pixels)-2] < 200 {
			t.Errorf("%s does not go from red to green: %v, %v", name, err, pixels)
		}
	}
}

func TestStoppingKeepsTheCallThatIsUnderWay(t *testing.T) {
	asked := make(chan struct{})
	a := SharedPhone(t).Open(Serve(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/next" {
			close(asked)
			time.Sleep(time.Second) // in which the recording is stopped
		}
		HTMLPage(`<a href="/next">Next</a>`)(w, r)
	})))
	path := startRecording(a, "steps.yaml")
	_, output := NewShell(t, a.Name).StartAndAwait(asked, "call", "tap_element", "text=Next")
	stopRecording(a).Lacks("cut_off")
	FileText(t, path).Has("tap_element: text=Next")
	output()
}

func TestAVideoWithoutFFmpegIsRefusedBeforeAPhoneStarts(t *testing.T) {
	sh := NewShell(t, NewPhoneName())
	sh.Env = append(sh.Env, "PATH="+t.TempDir())
	defer sh.Run(0, "stop")
	sh.Run(2, "call", "record", "start", "--path", "film.mp4").Has("needs ffmpeg", "record a .gif")
	sh.Run(0, "call", "vm_status").Has(`"running":false`)
}

func TestARecordingThatIsCutOffKeepsWhatItHad_Slow(t *testing.T) {
	OnlyOnSim(t)
	a := OwnPhone(t)
	kill := func() {
		pids := Family(DaemonPID(t, a.Name))
		Send(t, pids[:1], syscall.SIGKILL)
		AwaitDeaths(t, pids)
	}
	video := startRecording(a.Show(TurnsGreen), "film.gif")
	a.Tap("#go")
	a.Call("vm_stop", nil)
	stopRecording(a).Has(`"cut_off":"the phone was stopped`)
	if frames := framesOf(t, video); len(frames) < 2 {
		t.Errorf("the video has %d frames", len(frames))
	}

	steps := startRecording(a, "steps.yaml")
	a.Show(TurnsGreen).Tap("#go")
	kill()
	FileText(t, steps).Has("- open_url: http", "- tap_element: '#go'\n")
}
