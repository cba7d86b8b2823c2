package journal

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strings"
)

// Body is the content of an answer, as WebKit gives it.
type Body struct {
	Text   string `json:"body"`
	Base64 bool   `json:"base64Encoded"`
}

type object = map[string]any

// HAR is requests as an HTTP Archive 1.2, ready to be encoded as JSON. bodies is by request id, and may lack any.
func HAR(requests []Request, bodies map[int]Body, creator, version string) any {
	entries := []object{}
	for _, r := range requests {
		entries = append(entries, r.harEntry(bodies))
	}
	return object{"log": object{"version": "1.2", "creator": object{"name": creator, "version": version}, "entries": entries}}
}

// harEntry names what HAR has no field for as Chrome does, so that viewers show it.
func (r Request) harEntry(bodies map[int]Body) object {
	const unknown = -1
	d := r.Detail
	protocol := strings.ToUpper(d.Protocol)
	request := object{
		"method": r.Method, "url": r.URL, "httpVersion": protocol, "headers": pairs(d.RequestHeaders),
		"cookies": cookiePairs(d.RequestHeaders.Get("Cookie")), "queryString": queryPairs(r.URL),
		"headersSize": unknown, "bodySize": len(d.PostData),
	}
	if d.PostData != "" {
		request["postData"] = object{"mimeType": d.RequestHeaders.Get("Content-Type"), "text": d.PostData}
	}
	content := object{"size": r.Bytes, "mimeType": cmp.Or(r.MIME, "x-unknown")}
	if body, ok := bodies[r.ID]; ok {
		content["text"] = body.Text
		if body.Base64 {
			content["encoding"] = "base64"
		}
	}
	timings, total := r.harTimings()
	entry := object{
		"startedDateTime": r.Started.Format("2006-01-02T15:04:05.000Z07:00"), "time": total, "timings": timings,
		"request": request, "cache": object{}, "_resourceType": strings.ToLower(r.Type),
		"response": object{
			"status": r.Status, "statusText": d.StatusText, "httpVersion": protocol, "headers": pairs(d.ResponseHeaders),
			// WebKit joins several Set-Cookie headers into one, which cannot be split again with certainty.
			"cookies": []object{}, "content": content, "redirectURL": r.Redirect,
			"headersSize": unknown, "bodySize": cmp.Or(d.Transferred, unknown),
		},
	}
	if r.Error != "" {
		entry["_error"] = r.Error
	}
	if r.Cache != "" {
		entry["_fromCache"] = strings.TrimSuffix(r.Cache, "-cache")
	}
	if d.LastFrames != nil {
		entry["_webSocketMessages"] = d.LastFrames
	}
	return entry
}

// harTimings gives steps that add up to the total, as the format demands.
func (r Request) harTimings() (steps object, total float64) {
	step := func(from, to float64) float64 {
		ms := tenths(max(0, to-max(0, from)))
		total += ms
		return ms
	}
	t := r.timing
	steps = object{"dns": step(t.DomainLookupStart, t.DomainLookupEnd), "connect": step(t.ConnectStart, t.ConnectEnd), "send": 0}
	steps["blocked"] = step(total, t.RequestStart)
	steps["wait"] = step(t.RequestStart, t.ResponseStart)
	steps["receive"] = step(total, r.Ms)
	return steps, tenths(total)
}

func pairs(headers Headers) []object {
	list := []object{}
	for _, name := range slices.Sorted(maps.Keys(headers)) {
		list = append(list, object{"name": name, "value": headers[name]})
	}
	return list
}

func cookiePairs(header string) []object {
	list := []object{}
	for pair := range strings.SplitSeq(header, ";") {
		if name, value, ok := strings.Cut(strings.TrimSpace(pair), "="); ok {
			list = append(list, object{"name": name, "value": value})
		}
	}
	return list
}

func queryPairs(address string) []object {
	list := []object{}
	parsed, err := url.Parse(address)
	if err != nil {
		return list
	}
	query := parsed.Query()
	for _, name := range slices.Sorted(maps.Keys(query)) {
		for _, value := range query[name] {
			list = append(list, object{"name": name, "value": value})
		}
	}
	return list
}
