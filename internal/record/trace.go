package record

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"os"
	"regexp"
	"time"

	"github.com/iossafari/ios-safari/internal/base/outfile"
	"github.com/iossafari/ios-safari/internal/base/picture"
	"github.com/iossafari/ios-safari/internal/base/printable"
	"github.com/iossafari/ios-safari/internal/base/steps"
	"github.com/iossafari/ios-safari/internal/base/version"
	"github.com/iossafari/ios-safari/internal/phone/journal"
	"github.com/iossafari/ios-safari/internal/ui"
)

// Of one step, a trace keeps so many bytes of arguments and of result, and so many lines of each log.
const maxTracedBytes, maxTracedLines = 25_000, 200

var traceFile = outfile.Text("a trace", `<meta name="generator" content="ios-safari trace">`)

// A trace is a page, and then its data in blocks that the page's script reads.
type trace struct {
	*growingFile
	witness   *Witness
	recording *recording
	told      journal.Mark

	pictures    int
	lastPicture *image.RGBA
}

type traceStart struct {
	Device   string    `json:"device"`
	Keyboard string    `json:"keyboard"`
	Phone    string    `json:"phone"`
	Version  string    `json:"version"`
	Started  time.Time `json:"started"`
}

type tracedStep struct {
	ShownCall
	AtMS   int64  `json:"atMs"`
	Place  string `json:"place,omitempty"`
	URL    string `json:"url,omitempty"`
	Before int    `json:"before,omitempty"` // pictures count from 1
	After  int    `json:"after,omitempty"`
	Found  int    `json:"found,omitempty"` // with a check's findings outlined
	tracedLogs
}

type tracedLogs struct {
	Touches []ShownTouch `json:"touches,omitempty"`
	Lines   []ShownLine  `json:"lines,omitempty"`
}

type traceEnd struct {
	tracedLogs
	CutOff string `json:"cutOff,omitempty"`
}

func newTrace(w *Witness, r *recording) (*trace, error) {
	spec := w.keeper.Spec
	head := append([]byte(ui.Trace()), block("start", traceStart{spec.Name, spec.Keyboard, spec.Model, version.String(), r.began})...)
	file, err := startFile(traceFile, r.summary.Path, head, maxBytes)
	return &trace{growingFile: file, witness: w, recording: r, told: w.keeper.Journal.Mark()}, err
}

// block is data that stays data: encoding/json escapes every <.
func block(kind string, value any) []byte {
	data, _ := json.Marshal(value) // of plain fields
	return fmt.Appendf(nil, "<script type=\"application/json\" class=%q>%s</script>\n", kind, printable.Document(data))
}

func (f *trace) add(t *Take, entry journal.Call, result string) (added int, err error) {
	w := f.witness
	entry.Args, entry.Result = w.clip(t.shownArgs(result), maxTracedBytes), w.clip(t.shownResult(entry.Outcome, result), maxTracedBytes)
	step := tracedStep{
		ShownCall: w.ShowCall(entry), AtMS: t.began.Sub(f.recording.began).Milliseconds(), Place: t.Place,
		URL: w.Mask(t.Seen.URL), tracedLogs: f.logs(),
	}
	var beforeErr, foundErr, afterErr error
	step.Before, beforeErr = f.keep(t.pictures.before)
	step.Found, foundErr = f.keep(t.pictures.found)
	step.After, afterErr = f.keep(t.pictures.after)
	if err := cmp.Or(beforeErr, foundErr, afterErr, f.grow(block("step", step), 0)); err != nil {
		return 0, err
	}
	return 1, nil
}

// NoteUntaken has a trace count the steps that were never taken, because an earlier one failed.
func (w *Witness) NoteUntaken(later []steps.Step) {
	var untaken []map[string]string
	for _, step := range later {
		untaken = append(untaken, map[string]string{"tool": step.Tool, "place": step.Place()})
	}
	r := w.current.Load()
	if r == nil || len(untaken) == 0 {
		return
	}
	r.writing.Lock()
	defer r.writing.Unlock()
	if f, traces := r.calls.(*trace); traces && r.life.Err() == nil {
		if err := f.grow(block("untaken", untaken), 0); err != nil {
			r.end(err)
		}
	}
}

// Found gives a trace the PNG in which a check has outlined its findings.
func (t *Take) Found(outlined []byte) {
	if t.recording == nil || !t.recording.wantsPictures() {
		return
	}
	if decoded, err := png.Decode(bytes.NewReader(outlined)); err == nil {
		t.pictures.found = image.NewRGBA(decoded.Bounds())
		draw.Draw(t.pictures.found, decoded.Bounds(), decoded, image.Point{}, draw.Src)
	}
}

// logs are those since the last step, so that what happens between two is kept too.
func (f *trace) logs() (traced tracedLogs) {
	log := f.witness.keeper.Journal
	events, _ := log.Events(f.told)
	logs := log.LogsSince(f.told, maxTracedLines)
	f.told = logs.Next
	for _, touch := range journal.Only[journal.Touch](events) {
		if ph := f.witness.keeper.Current(); ph != nil && !touch.Key && len(traced.Touches) < maxTracedLines {
			traced.Touches = append(traced.Touches, ShowTouch(touch, ph.Screen.Handset().Screen))
		}
	}
	traced.Lines = f.witness.ShowLogs(logs)
	return traced
}

// keep writes a picture unless it is the last one again, and gives its number.
func (f *trace) keep(screen *image.RGBA) (int, error) {
	if screen == nil {
		return 0, nil
	}
	if picture.Changed(f.lastPicture, screen).Empty() {
		return f.pictures, nil
	}
	encoded, err := picture.JPEG(screen)
	if err == nil {
		err = f.grow(block("picture", "data:image/jpeg;base64,"+base64.StdEncoding.EncodeToString(encoded)), 0)
	}
	if err != nil {
		return 0, err
	}
	f.lastPicture = screen
	f.pictures++
	return f.pictures, nil
}

func (f *trace) close() (added int, err error) {
	end := traceEnd{tracedLogs: f.logs()}
	if cause := context.Cause(f.recording.life); !errors.Is(cause, errStopped) {
		end = traceEnd{CutOff: cause.Error()}
	}
	f.limit += maxBytes // the last word is never the one too many
	if err := errors.Join(f.grow(block("end", end), 0), f.Close()); err != nil {
		return 0, err
	}
	return 0, f.maskAgain()
}

var maskedBlock = regexp.MustCompile(`(?m)^<script type="application/json" class="(step|end)">(.*)</script>$`)

// maskAgain is for a value that was written before it turned out to be a secret.
func (f *trace) maskAgain() error {
	written, err := os.ReadFile(f.Name())
	if err != nil {
		return err
	}
	log, changed := f.witness.keeper.Journal, false
	own := []string{"client", "tool", "outcome", "level", "id", "within", "ms", "atMs", "count", "before", "after"}
	written = maskedBlock.ReplaceAllFunc(written, func(line []byte) []byte {
		parts := maskedBlock.FindSubmatch(line)
		masked := log.Secrets.JSON(log.Private.JSON(string(parts[2]), own...), own...)
		changed = changed || masked != string(parts[2])
		return bytes.TrimSpace(block(string(parts[1]), json.RawMessage(masked)))
	})
	if !changed {
		return nil
	}
	return traceFile.Write(f.Name(), written)
}
