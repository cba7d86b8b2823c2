package tests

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
)

const shopUser, shopPassword = "ann@example.com", "Tr0ub4dor&3!"

// loginSite lets shopUser in, to a page whose field makes Safari zoom.
func loginSite(t *testing.T) string {
	site := http.NewServeMux()
	site.Handle("GET /login", htmlPage(`<style>input, button, select { display: block; width: 300px; height: 50px; margin: 0; font-size: 16px }
		body { margin: 0 }</style><form method=post><input name=user type=email aria-label=Email oninput="console.log('has', this.value)">
		<input name=pw type=password aria-label=Password><button>Sign in</button>
		<select name=plan aria-label=Plan><option>Free<option>Team</select></form>`))
	site.HandleFunc("POST /login", func(w http.ResponseWriter, r *http.Request) {
		if r.FormValue("user") != shopUser || r.FormValue("pw") != shopPassword {
			htmlPage("Wrong password")(w, r)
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
		htmlPage(`<h1>Welcome to `+plan.Value+`</h1><input id=note aria-label=Note style="font-size: 12px">`)(w, r)
	})
	return serve(t, site)
}

// startRecording gives the file's path. A test that fails leaves no recording behind on its phone.
func (a *agent) startRecording(name string) string {
	a.t.Helper()
	path := filepath.Join(a.t.TempDir(), name)
	a.call("record", args{"action": "start", "path": path}).has(`"recording":true`)
	sh := newShell(a.t, a.name)
	a.t.Cleanup(func() {
		if a.t.Failed() {
			_ = sh.command("call", "record", "stop").Run()
		}
	})
	return path
}

func (a *agent) stopRecording() answer {
	a.t.Helper()
	return a.call("record", args{"action": "stop"})
}

func TestRecordedStepsReplayOnAFreshPhoneAndOpenTheAppToTheCheck_Slow(t *testing.T) {
	site := loginSite(t)
	a := sharedPhone(t).open(site + "/login")
	path := a.startRecording("login.yaml")
	a.fails("record", args{"action": "start", "path": path + ".gif"}, "is being recorded already")
	outline := a.call("snapshot", nil)
	a.call("fill", args{"selector": outline.ref(`"Email"`), "value": shopUser})
	a.fails("tap_element", args{"selector": "#absent"})
	filled := a.call("fill", args{"selector": outline.ref(`"Password"`), "value": shopPassword})
	a.call("assert", args{"diff_id": filled.diffID(), "changed": true})
	a.call("tap", args{"x": 0.4, "y": (44 + 125) / 812.0})
	a.call("wait", args{"text": "Welcome"})
	a.stopRecording().has(`"steps":6`, `"variables":["PASSWORD"]`)
	fileText(t, path).has("- open_url: "+site+"/login\n", "{selector: label=Email, value: "+shopUser+"}", `"${PASSWORD}"`,
		"diff_id: last", `- tap_element: role=button[name="Sign in"]`).lacks("Tr0ub", "@e1", "@e2", "#absent", "snapshot")

	sh := newShell(t, newPhoneName())
	defer sh.run(0, "stop")
	sh.run(2, "run", path).is("")
	sh.env = append(sh.env, "PASSWORD="+shopPassword)
	sh.run(0, "run", path, "--trace", "out/trace.html").has("on sim", "Passed. 6 of 6 steps")
	tracedData(t, filepath.Join(sh.dir, "out/trace.html")).has(`"place":"line 5 of`, "•••", "POST "+site+"/login").lacks("Tr0ub")
	sh.run(1, "check", "--quick", "--config", path, site+"/home").has("input-zoom", "#note")
}

// tracedData is all of a trace but its page and its pictures.
func tracedData(t *testing.T, path string) answer {
	blocks := regexp.MustCompile(`class="(start|step|end)">.*`).FindAllString(fileText(t, path).text, -1)
	return answer{t: t, text: strings.Join(blocks, "\n")}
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

const turnsGreen = `<body style="margin: 0; background: red"><p id=go style="height: 100px; margin: 0" onclick="document.body.style.background = 'lime'">`

func TestAVideoShowsWhatHappenedAndWhereTheFingerWas(t *testing.T) {
	a := sharedPhone(t).show(turnsGreen)
	a.call("screenshot", nil)
	path := a.startRecording("tap.GIF")
	a.call("gesture", args{"kind": "long_press", "selector": "#go", "ms": 200})
	a.js("go.click()")
	a.stopRecording().has(`"kind":"video"`).lacks("cut_off")
	frames, marked := framesOf(t, path), false
	for _, frame := range frames {
		marked = marked || frame.RGBAAt(187, 44+50).B > 100
	}
	first, last := frames[0].RGBAAt(187, 400), frames[len(frames)-1].RGBAAt(187, 400)
	if first != (color.RGBA{255, 0, 0, 255}) || last != (color.RGBA{0, 255, 0, 255}) || !marked {
		t.Errorf("the video goes from %v to %v; its touch is marked: %t", first, last, marked)
	}

	notes := saveFile(t, "notes.yaml", "mine: true\n")
	a.fails("record", args{"action": "start", "path": notes}, "left as it is")
	a.fails("record", args{"action": "start", "path": "film.avi"}, "give .gif, .webm or .mp4")
	a.fails("record", args{"action": "start"}, "start needs a path")
	a.fails("record", args{"action": "stop"}, "nothing is being recorded")
}

func TestFFmpegMakesTheOtherVideos_Slow(t *testing.T) {
	if _, err := exec.LookPath("ffprobe"); err != nil && os.Getenv("CI") == "" {
		t.Skip("ffmpeg is not installed; `make test` installs it")
	}
	for name, codec := range map[string]string{"a b.webm": "vp8", "-a.mp4": "h264"} {
		a := sharedPhone(t).show(turnsGreen)
		a.call("screenshot", nil)
		path := a.startRecording(name)
		a.tap("#go")
		a.stopRecording()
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

func TestAVideoWithoutFFmpegIsRefusedBeforeAPhoneStarts(t *testing.T) {
	sh := newShell(t, newPhoneName())
	sh.env = append(sh.env, "PATH="+t.TempDir())
	defer sh.run(0, "stop")
	sh.run(2, "call", "record", "start", "--path", "film.mp4").has("needs ffmpeg", "record a .gif")
	sh.run(0, "call", "vm_status").has(`"running":false`)
}

func TestARecordingThatIsCutOffKeepsWhatItHad_Slow(t *testing.T) {
	onlyOnSim(t)
	a := ownPhone(t)
	kill := func() {
		pids := family(daemonPid(t, a.name))
		send(t, pids[:1], syscall.SIGKILL)
		awaitDeaths(t, pids)
	}
	video := a.show(turnsGreen).startRecording("film.gif")
	a.tap("#go")
	a.call("vm_stop", nil)
	a.stopRecording().has(`"cut_off":"the phone was stopped`)
	if frames := framesOf(t, video); len(frames) < 2 {
		t.Errorf("the video has %d frames", len(frames))
	}

	steps := a.startRecording("steps.yaml")
	a.show(turnsGreen).tap("#go")
	kill()
	fileText(t, steps).has("- open_url: http", "- tap_element: '#go'\n")
}
