package browsing

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/phone/downloads"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
	"github.com/iossafari/ios-safari/keyboard"
)

// noise is bytes of every value, and more of them than cross the link in one message.
func noise() []byte {
	content := make([]byte, 1<<20+1000)
	_, _ = rand.NewChaCha8([32]byte{}).Read(content)
	return content
}

func TestFilesAreUploadedThroughWhateverIsInFront(t *testing.T) {
	dir := t.TempDir()
	photo, note, huge := filepath.Join(dir, "phötö 1.png"), filepath.Join(dir, "note.txt"), filepath.Join(dir, "huge.bin")
	for path, content := range map[string][]byte{photo: noise(), note: nil, huge: nil} {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.Truncate(huge, 51<<20); err != nil {
		t.Fatal(err)
	}
	site := http.NewServeMux()
	site.Handle("/", HTMLPage(`<form method="post" action="/sent" enctype="multipart/form-data"><input id="f" name="f" type="file" multiple><button id="send">Send</button></form>
		<label><b>Choose</b><input id="labelled" type="file" accept="image/*" hidden></label>
		<button id="front" onclick="behind.click()">Attach</button><input id="behind" type="file" style="display: none">
		<button id="made" onclick="Object.assign(document.createElement('input'), {type: 'file', onchange: show}).click()">Add</button>
		<button id="picks" onclick="behind.showPicker()">Pick</button><button id="idle">Idle</button><p id="out"></p>
		<script>show = ({target}) => out.textContent = target.id + ": " + [...target.files].map((f) => [f.name, f.type, f.size]); onchange = show</script>`))
	site.HandleFunc("/sent", func(w http.ResponseWriter, r *http.Request) {
		if file, header, err := r.FormFile("f"); err == nil {
			content, _ := io.ReadAll(file)
			HTMLPage(fmt.Sprintf("%s %x", header.Filename, sha256.Sum256(content)))(w, r)
		}
	})
	a := SharedPhone(t).Open(Serve(t, site))
	upload := func(selector string, paths ...string) Answer {
		return a.Try("upload", Args{"selector": selector, "paths": append([]string{}, paths...)})
	}
	upload("text=Choose", photo).Has("labelled: phötö 1.png,image/png,1049576")
	upload("#front", note).Has("behind: note.txt,text/plain,0")
	upload("#picks", photo).Has("behind: phötö")
	a.Tap("#made").Has("file chooser")
	upload("#made", note).Has(": note.txt,text/plain,0")
	upload("#labelled", note).Has(`accepts only "image/*"`)
	upload("#behind", note, photo).Has("takes one file")
	upload("#behind").Has(`"uploaded":[]`)
	upload("#idle", note).Has("no file chooser opened")
	upload("#f", huge).Has("more than 50 MiB")
	upload("#f", dir).Has("is a folder")
	upload("#f", note+"x").Has("no such file")
	upload("#f", photo, note).Has("1049576,note.txt")
	a.Tap("#send")
	a.Call("assert", Args{"text": fmt.Sprintf("phötö 1.png %x", sha256.Sum256(noise()))})
}

func serveDownloads(t *testing.T, release <-chan struct{}) string {
	site := http.NewServeMux()
	site.Handle("/{$}", HTMLPage(`<a id="named" href="/plain" download="named.txt">a</a> <a id="attached" href="/attached">b</a>
		<a id="data" href="data:text/plain;base64,aGk=" download="named.txt">c</a> <a id="missing" href="/missing" download>d</a>
		<button id="blob" onclick="const a = document.createElement('a'); a.href = window.URL.createObjectURL(new Blob(['made'])); a.download = 'made.csv'; a.click(); window.URL.revokeObjectURL(a.href)">e</button>
		<form method="post" action="/attached"><button id="post">f</button></form> <a id="tab" href="/attached" target="_blank">g</a>
		<a id="away" href="OTHER/archive.zip">h</a> <a id="slow" href="/slow" download>i</a> <a id="kept" href="/plain" download onclick="return false">j</a>`))
	site.HandleFunc("/plain", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "plain") })
	site.HandleFunc("/attached", func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Disposition", `attachment; filename="../../.noise.bin"`)
		_, _ = w.Write(noise())
	})
	site.HandleFunc("/archive.zip", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "PK\x03\x04") })
	site.HandleFunc("/slow", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, "first ")
		_ = http.NewResponseController(w).Flush()
		select {
		case <-release:
			_, _ = io.WriteString(w, "last")
		case <-r.Context().Done():
		}
	})
	return Serve(t, site)
}

// downloaded taps an element, and requires that the newest download then holds the content.
func downloaded(t *testing.T, call func(string, Args) Answer, selector string, content []byte) downloads.Download {
	t.Helper()
	if selector != "" {
		call("tap_element", Args{"selector": selector}).Lacks("failed_requests", "not loaded")
	}
	all := Decode[[]downloads.Download](call("downloads", nil))
	if len(all) == 0 {
		t.Fatalf("%s downloaded nothing", selector)
	}
	last := all[len(all)-1]
	saved, err := os.ReadFile(last.Path)
	if err != nil || !bytes.Equal(saved, content) || last.Bytes != int64(len(content)) || !strings.HasPrefix(last.Path, StateDir) {
		t.Errorf("%s gave %+v, which holds %.20q (%v)", selector, last, saved, err)
	}
	return last
}

func downloadsOfEveryDevice(t *testing.T, call func(string, Args) Answer) {
	t.Helper()
	call("tap_element", Args{"selector": "#named"}).Has(`"role":"download"`)
	first, second := downloaded(t, call, "", []byte("plain")), downloaded(t, call, "#data", []byte("hi"))
	if first.Name != "named.txt" || second.Name != "named-2.txt" {
		t.Errorf("two files of one name were saved as %s and %s", first.Name, second.Name)
	}
	if got := downloaded(t, call, "#attached", noise()); got.Name != "noise.bin" {
		t.Errorf("the name is %s", got.Name)
	}
	downloaded(t, call, "#blob", []byte("made"))
	call("tap_element", Args{"selector": "#kept"}).Has("Nothing changed")
	call("tap_element", Args{"selector": "#missing"})
	call("downloads", nil).Has(`"error":"`, "404")
}

func TestDownloadsAreSavedUnderSafeNames(t *testing.T) {
	OnlyOnSim(t)
	release := make(chan struct{})
	a := OwnPhone(t).Open(serveDownloads(t, release))
	downloadsOfEveryDevice(t, a.Call)
	downloaded(t, a.Call, "#post", noise())
	downloaded(t, a.Call, "#away", []byte("PK\x03\x04"))
	downloaded(t, a.Call, "#tab", noise())
	a.JS("slow.click()")
	a.Fails("downloads", Args{"timeout": 1}, "still under way", "/slow")
	close(release)
	downloaded(t, a.Call, "", []byte("first last"))
}

func TestThePageFetchesDownloadsThatTheHostCannotReach(t *testing.T) {
	phone := WithDevice(t, keyboard.IPhoneX(), func(d device.Device) device.Device {
		return &Altered{Device: d, ChangeSpec: func(*device.Spec) {}, ChangeRun: func(run *device.Run) { run.Inbox = nil }}
	})
	phone.Call("open_url", Args{"url": serveDownloads(t, nil)})
	downloadsOfEveryDevice(t, phone.Call)
	phone.Call("tap_element", Args{"selector": "#post"}).Has("not posted twice")
}
