package journal

import (
	"maps"
	"net/url"
	"regexp"
	"slices"
)

const (
	redacted   = "[redacted]"
	secretName = `(?:passw|secret|token|api[-_]?key|signature|credential)`
)

var (
	secretHeader = regexp.MustCompile(`(?i)cookie|authorization|` + secretName)
	// The first group of each pattern is what goes before the value.
	secretOfJSON = regexp.MustCompile(`(?i)("[^"]*` + secretName + `[^"]*"\s*:\s*")(?:\\.|[^"\\])*`)
	secretFields = []*regexp.Regexp{
		regexp.MustCompile(`(?i)((?:^|&)[^=&\s"]*` + secretName + `[^=&\s"]*=)[^&]*`),
		secretOfJSON,
		regexp.MustCompile(`(?i)(name="[^"]*` + secretName + `[^"]*"\r\n\r\n)[^\r]*`),
	}
	secretOfAddress = regexp.MustCompile(`(?i)([?&;#](?:[^=&?#/\s]*` + secretName + `[^=&?#/\s]*|key|sig|jwt|auth|code)=)[^&#\s>]*`)
	userOfAddress   = regexp.MustCompile(`(://[^:/?#@\s]*:)[^/?#\s]*@`)
)

// Redacted is the request without cookies and credentials, and without the fields and parameters that are named as
// passwords, secrets or tokens.
func (r Request) Redacted() Request {
	r.URL, r.Redirect = redactAddresses(r.URL), redactAddresses(r.Redirect)
	for _, headers := range []*Headers{&r.Detail.RequestHeaders, &r.Detail.ResponseHeaders} {
		*headers = maps.Clone(*headers)
		for name, value := range *headers {
			if (*headers)[name] = redactAddresses(value); secretHeader.MatchString(name) {
				(*headers)[name] = redacted
			}
		}
	}
	for _, field := range secretFields {
		r.Detail.PostData = field.ReplaceAllString(r.Detail.PostData, "${1}"+redacted)
	}
	r.Detail.LastFrames = slices.Clone(r.Detail.LastFrames)
	for i, frame := range r.Detail.LastFrames {
		r.Detail.LastFrames[i].Data = redactJSON(frame.Data)
	}
	return r
}

func redactJSON(text string) string { return secretOfJSON.ReplaceAllString(text, "${1}"+redacted) }

// redactAddresses leaves each address in a text a valid one.
func redactAddresses(text string) string {
	mark := "${1}" + url.QueryEscape(redacted)
	return userOfAddress.ReplaceAllString(secretOfAddress.ReplaceAllString(text, mark), mark+"@")
}
