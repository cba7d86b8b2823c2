package journal

import (
	"cmp"
	"encoding/json"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/iossafari/ios-safari/inspector"
)

const (
	maxFrames     = 50
	maxFrameBytes = 1000
)

type networkEvent struct {
	RequestID, Type, URL, ErrorText, ErrorMessage string
	Timestamp, Walltime                           float64
	DataLength                                    int
	Canceled                                      bool
	Request                                       struct {
		URL, Method, PostData string
		Headers               Headers
	}
	Response         response
	RedirectResponse *response
	Resource         struct {
		URL, Type string
		BodySize  int
		Response  response
	}
	Metrics struct {
		Protocol                                           string
		RequestHeaders                                     Headers
		ResponseBodyBytesReceived, ResponseBodyDecodedSize int
	}
}

// response is an HTTP answer, or a WebSocket's frame.
type response struct {
	Status                            int
	URL, StatusText, MimeType, Source string
	Headers, RequestHeaders           Headers
	Timing                            timing
	Opcode                            int
	PayloadData                       string
}

// timing is in milliseconds from the start of the fetch. A step that did not happen is 0 or less.
type timing struct {
	DomainLookupStart, DomainLookupEnd, ConnectStart, SecureConnectionStart, ConnectEnd, RequestStart, ResponseStart float64
}

func (r *Recorder) recordNetwork(event inspector.Event) {
	var e networkEvent
	if json.Unmarshal(event.Params, &e) != nil {
		return
	}
	if strings.HasPrefix(e.Request.URL, "about:") {
		return
	}
	r.journal.learnFrom(e)
	key := handle{event.Target, e.RequestID}
	request := r.pending(key)
	switch event.Method {
	case "Network.requestWillBeSent":
		if request != nil && e.RedirectResponse != nil {
			request.Redirect, e.Type = clip(e.Request.URL, maxURLBytes), cmp.Or(e.Type, request.Type)
			r.answered(request, *e.RedirectResponse)
			r.end(request, e.Timestamp)
			r.journal.requests.grow(request, request.size()-request.bytes)
		}
		request = r.start(key, e.Request.URL, e.Type, e)
		r.takeOver(request)
	case "Network.requestServedFromMemoryCache":
		request = r.start(key, e.Resource.URL, e.Resource.Type, e)
		r.answered(request, e.Resource.Response)
		request.Cache, request.Bytes = "memory-cache", e.Resource.BodySize
		r.end(request, e.Timestamp)
	case "Network.responseReceived":
		// A new tab has asked for its document before it can be attached.
		if request == nil && e.Type == "Document" && e.Response.Status != 0 {
			request = r.start(key, e.Response.URL, e.Type, e)
			request.Method = ""
		}
	case "Network.webSocketCreated":
		request = r.start(key, e.URL, "WebSocket", e)
	}
	if request != nil {
		r.advance(request, event.Method, e)
		r.journal.requests.grow(request, request.size()-request.bytes)
	}
}

// pending looks from the newest, near which a request in flight nearly always is.
func (r *Recorder) pending(key handle) *Request {
	for _, request := range slices.Backward(r.journal.requests.entries) {
		if request.Pending && request.recorder == r && request.handle == key {
			return request
		}
	}
	return nil
}

func (r *Recorder) start(key handle, url, kind string, e networkEvent) *Request {
	j := r.journal
	j.lastRequest++
	request := &Request{
		entry: j.newEntry(r.tab), ID: j.lastRequest, URL: clip(url, maxURLBytes), Method: clip(cmp.Or(e.Request.Method, "GET"), 40),
		Type: kind, Pending: true, Started: wallTime(e.Walltime), recorder: r, handle: key, began: e.Timestamp,
		posted: len(e.Request.PostData),
		Detail: Detail{RequestHeaders: e.Request.Headers.bounded(), PostData: clip(e.Request.PostData, maxPostBytes)},
	}
	j.requests.add(request, 0)
	j.lastTraffic[r.tab] = time.Now()
	return request
}

// takeOver mends the record of a redirect to another site. WebKit shows only that one process broke off and another began.
func (r *Recorder) takeOver(next *Request) {
	if next.Type != "Document" {
		return
	}
	if before := r.interrupted; before != nil && before.handle.target != next.handle.target {
		before.Failed, before.Canceled, before.Redirect = false, false, next.URL
		before.Error = "WebKit does not give the status of a redirect to another site"
	}
	r.interrupted = nil
}

func (r *Recorder) advance(request *Request, method string, e networkEvent) {
	switch method {
	case "Network.webSocketWillSendHandshakeRequest":
		request.began, request.Detail.RequestHeaders = e.Timestamp, e.Request.Headers.bounded()
	case "Network.responseReceived", "Network.webSocketHandshakeResponseReceived":
		request.Type = cmp.Or(e.Type, request.Type)
		r.answered(request, e.Response)
	case "Network.dataReceived":
		request.Bytes += e.DataLength
	case "Network.loadingFinished":
		request.Bytes = max(request.Bytes, e.Metrics.ResponseBodyDecodedSize)
		request.Detail.Protocol, request.Detail.Transferred = e.Metrics.Protocol, e.Metrics.ResponseBodyBytesReceived
		// Only now are the headers known that the network process added, such as cookies.
		if len(e.Metrics.RequestHeaders) > 0 {
			request.Detail.RequestHeaders = e.Metrics.RequestHeaders.bounded()
		}
		if lacks := request.shortfall(); lacks != "" {
			request.Failed, request.Error, request.judged = true, lacks, r.journal.tick()
		}
		r.end(request, e.Timestamp)
	case "Network.loadingFailed", "Network.webSocketFrameError":
		request.Failed, request.Canceled, request.judged = true, e.Canceled, r.journal.tick()
		if request.Type == "Document" && request.Status == 0 && strings.Contains(e.ErrorText, "interrupted") {
			r.interrupted = request
		}
		request.Error = clip(cmp.Or(e.ErrorText, e.ErrorMessage), 300)
		if why := r.journal.Obstacle(request.Method, request.URL); why != "" && !e.Canceled {
			request.Error = clip(why, 300)
		}
		r.end(request, e.Timestamp)
	case "Network.webSocketClosed":
		r.end(request, e.Timestamp)
	case "Network.webSocketFrameSent":
		request.carry("send", e)
	case "Network.webSocketFrameReceived":
		request.carry("receive", e)
	}
}

func (r *Recorder) answered(request *Request, answer response) {
	request.Status, request.MIME, request.timing = answer.Status, clip(answer.MimeType, 200), answer.Timing
	request.judged = r.journal.tick()
	request.Detail.StatusText, request.Detail.ResponseHeaders = clip(answer.StatusText, 200), answer.Headers.bounded()
	if len(answer.RequestHeaders) > 0 {
		request.Detail.RequestHeaders = answer.RequestHeaders.bounded()
	}
	if answer.Source != "network" && answer.Source != "unknown" {
		request.Cache = answer.Source
	}
}

func (r *Recorder) end(request *Request, timestamp float64) {
	r.journal.noteSites(request)
	request.Pending, request.Ms = false, tenths(max(0, timestamp-request.began)*1000)
	r.journal.lastTraffic[r.tab] = time.Now()
}

func tenths(value float64) float64 { return math.Round(value*10) / 10 }

func (r *Request) carry(direction string, e networkEvent) {
	frame := Frame{
		Type: direction, Time: float64(r.Started.UnixMilli())/1000 + e.Timestamp - r.began,
		Opcode: e.Response.Opcode, Data: clip(e.Response.PayloadData, maxFrameBytes),
	}
	r.Detail.LastFrames = append(r.Detail.LastFrames[max(0, len(r.Detail.LastFrames)+1-maxFrames):], frame)
	r.Frames++
	r.Bytes += len(e.Response.PayloadData)
}

func (r *Recorder) forgetTarget(event inspector.Event) {
	var e struct{ TargetID, OldTargetID string }
	if json.Unmarshal(event.Params, &e) != nil {
		return
	}
	target := cmp.Or(e.OldTargetID, e.TargetID)
	delete(r.live, target)
	for _, request := range r.journal.requests.entries {
		if request.recorder != r || request.handle.target != target {
			continue
		}
		// A new process whose load fails is dropped before it can say so.
		if e.OldTargetID == "" && request.Pending && request.Type == "Document" && request.Status == 0 {
			request.Pending, request.Failed, request.judged = false, true, r.journal.tick()
			request.Error = clip(cmp.Or(r.journal.Obstacle(request.Method, request.URL), "it ended without an answer"), 300)
			r.interrupted = request
		}
		request.abandon("its page was left")
	}
}

func (r *Request) abandon(why string) {
	r.handle.id = ""
	if r.Pending {
		r.Pending, r.Canceled, r.Error = false, true, why
	}
}
