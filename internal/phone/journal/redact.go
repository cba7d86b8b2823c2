package journal

import (
	"encoding/base64"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/secret"
)

const redacted = "[redacted]"

// Mask is a text with no secret in it, and nothing that a person has typed. It is for what onlookers see and what is kept.
func (j *Journal) Mask(text string) string { return j.Secrets.Text(j.Private.Text(text)) }

// learnFrom finds the tokens in an event, before the limits of the log cut them short.
func (j *Journal) learnFrom(e networkEvent) {
	for _, text := range []string{e.URL, e.Request.URL, e.Request.PostData, clip(e.Response.PayloadData, maxFrameBytes)} {
		if text != "" && !strings.HasPrefix(text, "data:") {
			j.Secrets.AddFrom(text[:min(len(text), maxPostBytes)])
		}
	}
	all := []Headers{e.Request.Headers, e.Response.Headers, e.Response.RequestHeaders, e.Metrics.RequestHeaders}
	if e.RedirectResponse != nil {
		all = append(all, e.RedirectResponse.Headers)
	}
	for _, headers := range all {
		for name, value := range headers {
			j.learnHeader(name, value)
		}
	}
}

func (j *Journal) learnHeader(name, value string) {
	switch strings.ToLower(name) {
	case "cookie":
		for pair := range strings.SplitSeq(value, ";") {
			name, value, _ := strings.Cut(strings.TrimSpace(pair), "=")
			j.Secrets.AddStored(name, value)
		}
	case "set-cookie":
		for _, cookie := range SetCookies(value) {
			j.Secrets.AddStored(cookie.Name, cookie.Value)
		}
	default:
		j.Secrets.AddHeader(name, value)
	}
}

// In each of these the groups are what goes before a value, the name within that, and the value.
var (
	inJSON      = regexp.MustCompile(`("([^"]{1,80})"\s*:\s*")((?:\\.|[^"\\])*)`)
	inForm      = regexp.MustCompile(`((?:^|&)([^=&\s"]+)=)([^&]*)`)
	inMultipart = regexp.MustCompile(`(name="([^"]*)"\r\n\r\n)([^\r]*)`)
)

func redactFields(text string, patterns ...*regexp.Regexp) string {
	for _, pattern := range patterns {
		text = pattern.ReplaceAllStringFunc(text, func(field string) string {
			if parts := pattern.FindStringSubmatch(field); parts != nil && secret.Named(parts[2], parts[3]) {
				return parts[1] + redacted
			}
			return field
		})
	}
	return text
}

// redactAddresses leaves each address in a text a valid one.
func redactAddresses(text string) string {
	return new(secret.Masker).Replace(text, func(secret.Found) string { return url.QueryEscape(redacted) })
}

// Redact is the request without cookies and credentials, without the fields and parameters that are named as secrets,
// and without any secret that the phone has seen.
func (j *Journal) Redact(r Request) Request {
	r.URL, r.Redirect = redactAddresses(r.URL), redactAddresses(r.Redirect)
	for _, headers := range []*Headers{&r.Detail.RequestHeaders, &r.Detail.ResponseHeaders} {
		*headers = maps.Clone(*headers)
		for name, value := range *headers {
			(*headers)[name] = redactAddresses(value)
			if secret.NamedHeader(name, value) {
				(*headers)[name] = redacted
			}
		}
	}
	r.Detail.PostData = redactFields(r.Detail.PostData, inForm, inJSON, inMultipart)
	r.Detail.LastFrames = slices.Clone(r.Detail.LastFrames)
	for i, frame := range r.Detail.LastFrames {
		r.Detail.LastFrames[i].Data = j.RedactBody(Body{frame.Data, frame.Opcode != 1}).Text
	}
	j.Secrets.Fields(&r, "Method", "Type", "MIME", "LastFrames")
	return r
}

// WithSecrets is the request as it was sent, but for what a person has typed.
func (r Request) WithSecrets() Request {
	r.URL, r.Detail.PostData = r.sentURL, r.sentData
	return r
}

// RedactBody is Redact for a body. It learns the tokens that JSON hands out, so give it the bodies before the requests.
func (j *Journal) RedactBody(body Body) Body {
	text := body.Text
	if body.Base64 {
		decoded, _ := base64.StdEncoding.DecodeString(text) // one that was cut short still has its start
		text = string(decoded)
	}
	masked := text
	if start := strings.TrimSpace(text); strings.HasPrefix(start, "{") || strings.HasPrefix(start, "[") {
		j.Secrets.AddFrom(text)
		masked = redactFields(text, inJSON)
	}
	masked = j.Mask(masked)
	switch {
	case masked == text:
		return body
	case body.Base64:
		return Body{base64.StdEncoding.EncodeToString([]byte(masked)), true}
	}
	return Body{Text: masked}
}
