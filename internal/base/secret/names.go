package secret

import (
	"net/url"
	"regexp"
	"strings"
)

var (
	secretName = regexp.MustCompile(`(?i)passw|passcode|passphrase|secret|token|api[-_]?key|access[-_]?key|signature|credential|` +
		`authorization|cookie|session[-_]?(id|key)|sessid|csrf|xsrf|card[-_]?n(um|o$)|(^|[^a-z])(pwd?|pass|jwt|t?otp|cv[vc])$`)
	// These are often something else, as in ?code=US or ?key=price.
	doubtfulName = regexp.MustCompile(`(?i)(^|[^a-z])(key|sig|auth|code|sid|session|ticket|nonce)$`)
)

// Named reports whether a parameter, a field or a header of this name and value is a secret.
func Named(name, value string) bool {
	return secretName.MatchString(name) || doubtfulName.MatchString(name) && couldBeToken(value)
}

// couldBeToken is enough for a value whose name says that it is one.
func couldBeToken(value string) bool {
	return len(value) >= 16 || len(value) >= wholeWordBelow && strings.ContainsAny(value, "0123456789")
}

var (
	tokenCharacters = regexp.MustCompile(`^[\w.+=%|~:$-][\w.+=%|~:/$-]{7,}$`)
	tokenPart       = regexp.MustCompile(`[A-Za-z0-9]{8,}`)
	uuid            = regexp.MustCompile(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)
)

// looksRandom is for a value whose name says nothing. A word, a date or a page's name is no token.
func looksRandom(value string) bool {
	if !tokenCharacters.MatchString(value) || strings.Contains(value, "://") {
		return false
	}
	for _, part := range tokenPart.FindAllString(value, -1) {
		hasDigit, hasLetter := strings.ContainsAny(part, "0123456789"), strings.Trim(part, "0123456789") != ""
		if hasDigit && hasLetter || len(part) >= 20 {
			return true
		}
	}
	return uuid.MatchString(value)
}

// addToken leaves a word such as Bearer or undefined, which would garble other texts. Its place masks it still.
func (m *Masker) addToken(name, value string) {
	if Distinctive(value) && !isMasked(value) && !strings.Contains(value, "://") {
		m.Learn(Known{Value: value, StandIn: Hidden, Name: name})
	}
}

// AddNamed learns the value of a parameter or a field, if its name says that it is a secret.
func (m *Masker) AddNamed(name, value string) {
	if Named(name, value) {
		m.addToken(name, value)
	}
}

// AddStored learns the value of a cookie, if it is named as a secret or looks like one.
func (m *Masker) AddStored(name, value string) {
	value = strings.Trim(value, `"`)
	if secretName.MatchString(name) || doubtfulName.MatchString(name) || looksRandom(value) {
		m.addToken(name, value)
	}
}

var scheme = regexp.MustCompile(`^[A-Za-z]+ +`)

// AddHeader learns the secrets in a header of a request or of an answer, which must not be one of cookies.
func (m *Masker) AddHeader(name, value string) {
	m.AddFrom(value)
	if NamedHeader(name, value) {
		m.addToken(name, scheme.ReplaceAllString(value, ""))
	}
}

// NamedHeader is Named for a header. Those of the standards that only list other headers' names are no secrets.
func NamedHeader(name, value string) bool {
	lower := strings.ToLower(name)
	return Named(name, value) && !strings.HasPrefix(lower, "access-control-") && lower != "sec-websocket-key"
}

// AddCredential hides the value of a header that the user gave, and each part of it such as the token after Bearer.
func (m *Masker) AddCredential(value string) {
	parts := strings.FieldsFunc(value, func(c rune) bool { return strings.ContainsRune(" =;", c) })
	for i, part := range append([]string{value}, parts...) {
		if len(part) >= wholeWordBelow && i != 1 {
			m.Add(part, Hidden)
		}
	}
}

// AddIfToken hides what a saved login has, unless it is a word or an address, which may well be a page's name too.
func (m *Masker) AddIfToken(value string) {
	isWords := len(value) < 16 && !strings.ContainsAny(value, "0123456789-_")
	if tokenCharacters.MatchString(value) && !isWords && !strings.Contains(value, "://") {
		m.Add(value, Hidden)
	}
	m.AddFrom(value)
}

var (
	// In what is known to be one address, a password may hold any character, and the scheme may be missing.
	passwordInTarget = regexp.MustCompile(`^((?:[A-Za-z]+://)?[^\s/:@]*:)(.+)@`)
	portThenPath     = regexp.MustCompile(`^(\d*[/?#])`)
)

// AddAddress learns the secrets of an address as it was typed, which may be too malformed to be known for one later.
func (m *Masker) AddAddress(typed string) {
	if match := passwordInTarget.FindStringSubmatch(typed); match != nil && !portThenPath.MatchString(match[2]) {
		m.Add(":"+match[2]+"@", ":"+Hidden+"@")
	}
	m.AddFrom(typed)
}

var jsonMember = regexp.MustCompile(`"([\w.-]{2,60})"\s*:\s*"((?:\\.|[^"\\])+)"`)

// AddFrom learns what an address, a form or JSON names as secrets, so that they are masked wherever else they turn up.
func (m *Masker) AddFrom(text string) {
	for _, found := range findByPlace("&" + text) {
		m.addToken(found.Name, found.Text)
		// A page that has read it from the address has it unescaped.
		if plain, err := url.QueryUnescape(found.Text); err == nil {
			m.addToken(found.Name, plain)
		}
	}
	for _, member := range jsonMember.FindAllStringSubmatch(text, -1) {
		// A file of translations has "password" too, with a sentence for its value.
		if !strings.Contains(member[2], " ") && (looksRandom(member[2]) || strings.ContainsAny(member[2], "0123456789-_")) {
			m.AddNamed(member[1], member[2])
		}
	}
}

// In each of these the last group is a secret, and the one before it is its name.
var (
	parameter     = regexp.MustCompile(`[?&;#]([\w.\[\]-]{1,60})=([^&#?\s"'<>\\` + "`" + `]*[^&#?\s"'<>\\` + "`" + `.,:;)\]])`)
	passwordInURL = regexp.MustCompile(`://[^\s/:@"]*():([^\s/"]+)@`)
	bearer        = regexp.MustCompile(`\b(Bearer) ([\w.~+/-]{8,}=*)`)
	jwt           = regexp.MustCompile(`\b()(eyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]*)`)
)

var places = []struct {
	clue     string // spares a text without it the search
	pattern  *regexp.Regexp
	isSecret func(name, value string) bool
	name     string // for one that has none
}{
	{"=", parameter, Named, ""},
	{"@", passwordInURL, func(_, _ string) bool { return true }, "address password"},
	{"Bearer ", bearer, func(_, value string) bool { return couldBeToken(value) }, ""},
	{".eyJ", jwt, func(_, _ string) bool { return true }, "token"},
}

// findByPlace finds the secrets that nobody has told of, also in an address that is itself a parameter.
func findByPlace(text string) (all []Found) {
	for l := range layersOf(text) {
		for _, place := range places {
			if !strings.Contains(l.text, place.clue) {
				continue
			}
			for _, at := range place.pattern.FindAllStringSubmatchIndex(l.text, -1) {
				name, value := l.text[at[2]:at[3]], l.text[at[4]:at[5]]
				if !place.isSecret(name, value) || isMasked(value) {
					continue
				}
				start, end := l.origin(at[4]), l.origin(at[5])
				all = append(all, Found{Known{StandIn: Hidden, Name: name + place.name}, text[start:end], start, end})
			}
		}
	}
	return all
}

var standIns = regexp.MustCompile(`^(\*\*\*|\$\{\w+(\|url)?\}|(\[|%5B)redacted(\]|%5D)?|•••)+$`)

func isMasked(value string) bool { return standIns.MatchString(value) }
