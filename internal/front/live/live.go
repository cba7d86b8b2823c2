// Package live is the daemon's side of the live view. It sends one viewer the screen and the journal, and does on the
// phone what that person does with their mouse and keys. internal/ui/view is the other end of its messages.
package live

import (
	"context"
	"encoding/json"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/record"
	"github.com/iossafari/ios-safari/internal/tools"
)

// maxWaiting bounds the input that a busy phone has not got to.
const maxWaiting = 2000

// Link carries whole messages to and from a viewer. Send is safe for concurrent use.
type Link interface {
	Send([]byte) error
	Receive() ([]byte, error)
}

// news is a message for the viewer, other than a picture. Each part is there only if it has something new.
type news struct {
	State   *State              `json:"state,omitempty"`
	Calls   []record.ShownCall  `json:"calls,omitempty"`
	Lines   []record.ShownLine  `json:"lines,omitempty"`
	Touches []record.ShownTouch `json:"touches,omitempty"`
	Check   *checked            `json:"check,omitempty"`
	// Notice is for the person's eyes. An empty one takes the last away.
	Notice *string `json:"notice,omitempty"`
}

func (n news) encode() []byte {
	message, _ := json.Marshal(n) // of plain fields
	return message
}

// input is a message from the viewer.
type input struct {
	Do   string
	X, Y float64 // in fractions of the screen
	MS   float64 // since the finger landed
	Text string
	ID   string // of a tab or a question, as the state has it
	Edit page.Edit
	// Files are those chosen for a file field.
	Files []chosenFile
}

// Wakes reports whether a message from the viewer is a reason to start the phone's daemon.
func Wakes(message []byte) bool {
	var in input
	return json.Unmarshal(message, &in) == nil && slices.Contains([]string{"start", "open", "pause", "resume"}, in.Do)
}

type viewer struct {
	session *tools.Session
	keeper  *phone.Keeper
	name    string // of the phone
	link    Link
	leave   context.CancelFunc

	stirred chan struct{} // the screen has changed, or the phone has gone
	credits chan struct{} // one for each further picture that may be on its way
	busy    atomic.Bool   // a call is under way
	task    atomic.Pointer[task]
	joined  time.Time
}

// Serve returns when the viewer has gone, or ctx ends. It starts no phone unless the person asks for one.
func Serve(ctx context.Context, session *tools.Session, name string, link Link) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	v := &viewer{
		session: session, keeper: session.Keeper(), name: name, link: link, leave: cancel, joined: time.Now(),
		stirred: make(chan struct{}, 1), credits: make(chan struct{}, picturesInFlight),
	}
	for range picturesInFlight - 1 { // the first is sent on trust
		v.credits <- struct{}{}
	}
	waiting := make(chan input, maxWaiting)
	go v.listen(ctx, waiting) // it ends when the link is closed
	var parts sync.WaitGroup
	parts.Go(func() { (&person{viewer: v, waiting: waiting}).serve(ctx) })
	parts.Go(func() { (&feed{viewer: v, beside: &parts}).run(ctx) })
	parts.Wait()
}

// listen deals at once with what must not wait behind a touch.
func (v *viewer) listen(ctx context.Context, waiting chan input) {
	defer v.leave()
	for {
		var in input
		message, err := v.link.Receive()
		if err != nil || json.Unmarshal(message, &in) != nil {
			return
		}
		switch in.Do {
		case "seen":
			signal(v.credits)
		case "pause", "resume":
			_, err := tools.SetPaused(ctx, v.session, in.Do == "pause")
			v.complain(err)
		case "stop":
			v.drop(waiting)
			v.task.Load().stop()
		default:
			if task := v.task.Load(); task.givesWayTo(in) {
				task.stop()
			}
			select {
			case waiting <- in:
			default:
				v.notify("The phone is too far behind, so some input was dropped.")
			}
		}
	}
}

// drop forgets what was asked for during a task that is stopped, since it was meant for another screen.
func (v *viewer) drop(waiting <-chan input) {
	for {
		select {
		case in := <-waiting:
			if in.Do == "check" || in.Do == "recheck" {
				v.send(news{Check: &checked{Error: stoppedByPerson}}.encode())
			}
		default:
			return
		}
	}
}

func signal(to chan<- struct{}) {
	select {
	case to <- struct{}{}:
	default:
	}
}

func (v *viewer) send(message []byte) {
	if v.link.Send(message) != nil {
		v.leave()
	}
}

func (v *viewer) notify(text string) {
	v.send(news{Notice: new(v.session.Witness().Mask(text))}.encode())
}

func (v *viewer) complain(err error) {
	if err != nil {
		v.notify(err.Error())
	}
}
