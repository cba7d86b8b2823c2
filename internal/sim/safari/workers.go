package safari

import (
	"bytes"
	"encoding/json"
	"maps"
	"strconv"
	"sync"
)

// No user script reaches a worker, so the simulator runs one there through the inspector. With the Worker domain
// enabled, a new worker waits to be told to start. This borrows the host's frontend, as sheets.go does. If the host
// enables the domain too, it hears of each worker, and starts it itself.

// workerID numbers every command of this file. Nothing waits for their answers.
const workerID = ownIDs - 1

var workerIDText = []byte(strconv.Itoa(workerID))

type workerPreparer struct {
	send   func(page address, message []byte)
	script string

	mu    sync.Mutex
	hosts map[string]address // the pages on which the host has enabled the domain
}

func (w *workerPreparer) command(page address, target, method string, params dictionary) {
	w.send(page, wrapCommand(workerID, target, method, params))
}

// sent is told of each command that the host has sent to a page.
func (w *workerPreparer) sent(page address, command []byte) {
	if !bytes.Contains(command, []byte(".enable")) && !bytes.Contains(command, []byte("Worker.disable")) {
		return
	}
	outer, inner := unwrap(command)
	target := outer.Params.TargetID
	w.mu.Lock()
	defer w.mu.Unlock()
	switch inner.Method {
	case "Worker.enable":
		w.hosts[target] = page
	case "Worker.disable":
		delete(w.hosts, target)
		fallthrough
	case "Page.enable":
		w.command(page, target, "Worker.enable", dictionary{})
	}
}

// detached forgets a frontend's wishes. The next one may be another host's.
func (w *workerPreparer) detached(page address) {
	w.mu.Lock()
	defer w.mu.Unlock()
	maps.DeleteFunc(w.hosts, func(_ string, at address) bool { return at == page })
}

// takes prepares a new worker, and reports whether a message from a page is to be kept from the host.
func (w *workerPreparer) takes(page address, data []byte) bool {
	if !bytes.Contains(data, workerIDText) && !bytes.Contains(data, []byte("Worker.")) {
		return false
	}
	outer, inner := unwrap(data)
	target, worker := outer.Params.TargetID, inner.Params.WorkerID
	var fromWorker inspectorMessage
	_ = json.Unmarshal([]byte(inner.Params.Message), &fromWorker) // most have no such message
	w.mu.Lock()
	defer w.mu.Unlock()
	_, isHosts := w.hosts[target]
	if inner.Method == "Worker.workerCreated" {
		// Maps of strings and numbers always encode.
		evaluation, _ := json.Marshal(dictionary{"id": workerID, "method": "Runtime.evaluate", "params": dictionary{"expression": w.script}})
		w.command(page, target, "Worker.sendMessageToWorker", dictionary{"workerId": worker, "message": string(evaluation)})
		if !isHosts {
			w.command(page, target, "Worker.initialized", dictionary{"workerId": worker})
		}
	}
	return outer.ID == workerID || inner.ID == workerID || fromWorker.ID == workerID || worker != "" && !isHosts
}
