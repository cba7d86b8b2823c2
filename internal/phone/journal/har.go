package journal

import (
	"cmp"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Body is the content of an answer, as WebKit gives it.
type Body struct {
	Text   string `json:"body"`
	Base64 bool   `json:"base64Encoded"`
}

type object = map[string]any

// unknown is HAR's value for a size that is not known, and for a step that did not happen.
const unknown = -1

// HAR is requests as an HTTP Archive 1.2, ready to be encoded as JSON. bodies is by request id, and may lack any.
func (j *Journal) HAR(requests []Request, bodies map[int]Body, withSecrets bool, creator, version string) any {
	entries := []object{}
	if !withSecrets {
		bodies = maps.Clone(bodies)
		for id, body := range bodies {
			bodies[id] = j.RedactBody(body)
		}
	}
	for _, r := range requests {
		entries = append(entries, j.harEntry(r, bodies, withSecrets))
	}
	return object{"log": object{"version": "1.2", "creator": object{"name": creator, "version": version}, "entries": entries}}
}

// harEntry names what HAR has no field for as Chrome does, so that viewers show it.
func (j *Journal) harEntry(r Request, bodies map[int]Body, withSecrets bool) object {
	sent, set := sentCookies(r.Detail.RequestHeaders.Get("Cookie")), answeredCookies(r.Detail.ResponseHeaders.Get("Set-Cookie"))
	body, hasBody := bodies[r.ID]
	if withSecrets {
		r = r.WithSecrets()
	} else {
		r = j.Redact(r)
		for _, cookie := range slices.Concat(sent, set) {
			cookie["value"] = redacted
		}
	}
	d := r.Detail
	protocol := strings.ToUpper(d.Protocol)
	// The protocol shows a body only if it is text, and leaves out its files.
	stated, _ := strconv.Atoi(d.RequestHeaders.Get("Content-Length"))
	request := object{
		"method": r.Method, "url": r.URL, "httpVersion": protocol, "headers": pairs(d.RequestHeaders),
		"cookies": sent, "queryString": queryPairs(r.URL), "headersSize": unknown, "bodySize": cmp.Or(stated, r.posted),
	}
	if d.PostData != "" {
		request["postData"] = object{"mimeType": d.RequestHeaders.Get("Content-Type"), "text": d.PostData}
	}
	content := object{"size": r.Bytes, "mimeType": cmp.Or(r.MIME, "x-unknown")}
	if hasBody {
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
			"cookies": set, "content": content, "redirectURL": r.Redirect,
			"headersSize": unknown, "bodySize": cmp.Or(d.Transferred, unknown),
		},
	}
	if r.Pending {
		entry["_pending"], entry["comment"] = true, "Still pending when the log was written"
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
	steps = object{"blocked": unknown, "dns": unknown, "connect": unknown, "ssl": unknown, "send": 0}
	if t.DomainLookupEnd > max(0, t.DomainLookupStart) {
		steps["dns"] = step(t.DomainLookupStart, t.DomainLookupEnd)
	}
	if t.ConnectEnd > max(0, t.ConnectStart) {
		steps["connect"] = step(t.ConnectStart, t.ConnectEnd)
	}
	if t.SecureConnectionStart > 0 && t.ConnectEnd > t.SecureConnectionStart {
		steps["ssl"] = tenths(t.ConnectEnd - t.SecureConnectionStart) // a part of connect
	}
	if t.RequestStart > 0 {
		steps["blocked"] = step(total, t.RequestStart)
	}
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

func sentCookies(header string) []object {
	list := []object{}
	for pair := range strings.SplitSeq(header, ";") {
		if name, value, ok := strings.Cut(strings.TrimSpace(pair), "="); ok {
			list = append(list, object{"name": name, "value": value})
		}
	}
	return list
}

func answeredCookies(header string) []object {
	list := []object{}
	for _, set := range SetCookies(header) {
		cookie := object{"path": set.Path, "domain": set.Domain}
		maps.DeleteFunc(cookie, func(_ string, given any) bool { return given == "" })
		maps.Copy(cookie, object{"name": set.Name, "value": set.Value, "httpOnly": set.HttpOnly, "secure": set.Secure})
		if !set.Expires.IsZero() {
			cookie["expires"] = set.Expires.Format(time.RFC3339)
		}
		list = append(list, cookie)
	}
	return list
}

// queryPairs keeps their order, and those that url.ParseQuery would drop, such as one with a stray %.
func queryPairs(address string) []object {
	decoded := func(text string) string {
		if plain, err := url.QueryUnescape(text); err == nil {
			return plain
		}
		return text
	}
	address, _, _ = strings.Cut(address, "#")
	_, query, _ := strings.Cut(address, "?")
	list := []object{}
	for pair := range strings.SplitSeq(query, "&") {
		if name, value, _ := strings.Cut(pair, "="); pair != "" {
			list = append(list, object{"name": decoded(name), "value": decoded(value)})
		}
	}
	return list
}
