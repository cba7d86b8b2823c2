package safari

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/iossafari/ios-safari/internal/sim/shim"
)

// No script can read a style sheet from another origin, so the simulator rewrites those through the inspector. A page
// has room for only one frontend. This borrows the host's, and keeps its own commands and their effects from the host.

const (
	// ownIDs is where this file's commands are numbered from, far above a host's.
	ownIDs = 1 << 30
	// A page that is stuck or shows a dialog must not hold up the host's commands for long.
	sheetPatience = 3 * time.Second
)

// sheetRewriter knows a page by the inspector's name for it, such as "page-7".
type sheetRewriter struct {
	send    func(page address, message []byte)
	rewrite func(css string) string

	mu      sync.Mutex
	ready   map[string]address  // the pages whose host has enabled the Page domain, without which the CSS domain crashes
	wanted  map[string][]string // the addresses of the sheets to rewrite
	working map[string]*sheetJob
	lastID  int
	replies map[int]chan inspectorMessage
}

type sheetJob struct {
	page    address
	target  string
	life    context.Context
	awaited context.Context // ends sooner than life
	abandon context.CancelFunc
}

type inspectorMessage struct {
	ID     int
	Method string
	Params struct{ TargetID, WorkerID, Message string }
	Result json.RawMessage
	Error  *struct{ Message string }
}

func unwrap(data []byte) (outer, inner inspectorMessage) {
	_ = json.Unmarshal(data, &outer) // what cannot be read is none of ours
	_ = json.Unmarshal([]byte(outer.Params.Message), &inner)
	return outer, inner
}

func wrapCommand(id int, target, method string, params dictionary) []byte {
	// Maps of strings and numbers always encode.
	inner, _ := json.Marshal(dictionary{"id": id, "method": method, "params": params})
	wrapper := dictionary{"targetId": target, "message": string(inner)}
	outer, _ := json.Marshal(dictionary{"id": id, "method": "Target.sendMessageToTarget", "params": wrapper})
	return outer
}

func newSheetRewriter(send func(address, []byte), rewrite func(string) string) *sheetRewriter {
	return &sheetRewriter{
		send: send, rewrite: rewrite, ready: map[string]address{}, wanted: map[string][]string{},
		working: map[string]*sheetJob{}, replies: map[int]chan inspectorMessage{},
	}
}

// want asks for a sheet to be rewritten, now or when a host next attaches.
func (r *sheetRewriter) want(target, sheet string) {
	const most = 1000
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.wanted[target]) < most {
		r.wanted[target] = append(r.wanted[target], sheet)
	}
	r.start(target)
}

func (r *sheetRewriter) start(target string) {
	page, ready := r.ready[target]
	if !ready || len(r.wanted[target]) == 0 || r.working[target] != nil {
		return
	}
	job, sheets := &sheetJob{page: page, target: target}, r.wanted[target]
	job.life, job.abandon = context.WithTimeout(context.Background(), time.Minute)
	var release context.CancelFunc
	job.awaited, release = context.WithTimeout(job.life, sheetPatience)
	r.working[target] = job
	delete(r.wanted, target)
	go func() {
		if err := r.rewriteSheets(job, sheets); err != nil {
			log.Printf("the viewport units and insets in %q were not rewritten: %v", sheets, err)
		}
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.working, target)
		r.start(target)
		release()
		job.abandon()
	}()
}

// await returns when a page's sheets are as its scripts should find them.
func (r *sheetRewriter) await(page address) {
	for job := r.awaited(page); job != nil; job = r.awaited(page) {
		<-job.awaited.Done()
	}
}

func (r *sheetRewriter) awaited(page address) *sheetJob {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, job := range r.working {
		if job.page == page && job.awaited.Err() == nil {
			return job
		}
	}
	return nil
}

// sent is told of each command that the host has sent to a page.
func (r *sheetRewriter) sent(page address, command []byte) {
	if !bytes.Contains(command, []byte("Page.enable")) && !bytes.Contains(command, []byte("Page.disable")) {
		return
	}
	outer, inner := unwrap(command)
	r.mu.Lock()
	defer r.mu.Unlock()
	switch target := outer.Params.TargetID; inner.Method {
	case "Page.enable":
		r.ready[target] = page
		r.start(target)
	case "Page.disable":
		delete(r.ready, target)
	}
}

func (r *sheetRewriter) detached(page address) {
	r.mu.Lock()
	defer r.mu.Unlock()
	for target, at := range r.ready {
		if at == page {
			delete(r.ready, target)
		}
	}
	for _, job := range r.working {
		if job.page == page {
			job.abandon()
		}
	}
}

// takes reports whether a message from a page is an answer to this file's commands, or an event that they caused.
func (r *sheetRewriter) takes(data []byte) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	if len(r.working) == 0 {
		return false
	}
	outer, inner := unwrap(data)
	if inner.ID == 0 && outer.ID == 0 {
		return r.working[outer.Params.TargetID] != nil && strings.HasPrefix(inner.Method, "CSS.")
	}
	if outer.Error != nil {
		inner = outer
	}
	if reply, ours := r.replies[inner.ID]; ours {
		delete(r.replies, inner.ID)
		reply <- inner
	}
	return max(outer.ID, inner.ID) >= ownIDs
}

func (r *sheetRewriter) call(job *sheetJob, method string, params dictionary, result any) error {
	if err := job.life.Err(); err != nil {
		return err
	}
	reply := make(chan inspectorMessage, 1)
	r.mu.Lock()
	r.lastID++
	id := ownIDs + r.lastID
	r.replies[id] = reply
	r.mu.Unlock()
	r.send(job.page, wrapCommand(id, job.target, method, params))
	select {
	case answer := <-reply:
		if answer.Error != nil {
			return fmt.Errorf("%s: %s", method, answer.Error.Message)
		}
		return json.Unmarshal(answer.Result, result)
	case <-job.life.Done():
		r.mu.Lock()
		defer r.mu.Unlock()
		delete(r.replies, id)
		return fmt.Errorf("%s: the page does not answer", method)
	}
}

func (r *sheetRewriter) rewriteSheets(job *sheetJob, wanted []string) error {
	call := func(method string, params dictionary, result any) error {
		return r.call(job, method, params, &result)
	}
	// That fails if the host has it enabled, and it must then stay so.
	if call("CSS.enable", dictionary{}, nil) == nil {
		defer call("CSS.disable", dictionary{}, nil) //nolint:errcheck // it fails only if the page has gone
	}
	var all struct {
		Headers []struct{ StyleSheetID, SourceURL string }
	}
	err := call("CSS.getAllStyleSheets", dictionary{}, &all)
	changed := false
	for _, sheet := range all.Headers {
		if !slices.Contains(wanted, sheet.SourceURL) {
			continue
		}
		var source struct{ Text string }
		err = errors.Join(err, call("CSS.getStyleSheetText", dictionary{"styleSheetId": sheet.StyleSheetID}, &source))
		if css := r.rewrite(source.Text); css != source.Text {
			err = errors.Join(err, call("CSS.setStyleSheetText", dictionary{"styleSheetId": sheet.StyleSheetID, "text": css}, nil))
			changed = true
		}
	}
	if changed {
		err = errors.Join(err, call("Runtime.evaluate", dictionary{"expression": shim.SheetsRewritten}, nil))
	}
	return err
}
