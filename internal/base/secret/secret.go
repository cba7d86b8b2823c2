// Package secret keeps passwords and tokens out of reports and logs.
package secret

import (
	"cmp"
	"encoding/json"
	"errors"
	"net/url"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Hidden stands where a secret with no name was.
const Hidden = "***"

// A value shorter than this is masked only as a whole word, or a port of 80 would garble every 180 px.
const distinctive = 6

var (
	passwordInURL = regexp.MustCompile(`(://[^\s/:@]*:)[^\s/]+@`)
	// In what is known to be one address, a password may hold any character, and the scheme may be missing.
	passwordInTarget = regexp.MustCompile(`^((?:[A-Za-z]+://)?[^\s/:@]*:)(.+)@`)
	portThenPath     = regexp.MustCompile(`^(\d*[/?#])`)
)

// Masker replaces the secrets that it has been told of, and the password of any URL. It is safe for concurrent use.
type Masker struct {
	mu       sync.Mutex
	standIns map[string]string // for each spelling of each secret
	pattern  *regexp.Regexp
}

// Add has value replaced by standIn, also where it is quoted or is part of an address.
func (m *Masker) Add(value, standIn string) { m.Replace("", value, standIn) }

// Replace is Add for a value that takes the place of an earlier one, which is no longer masked.
func (m *Masker) Replace(earlier, value, standIn string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.standIns == nil {
		m.standIns = map[string]string{}
	}
	for _, spelling := range spellingsOf(earlier) {
		if m.standIns[spelling] == standIn {
			delete(m.standIns, spelling)
			m.pattern = nil
		}
	}
	for _, spelling := range spellingsOf(value) {
		if m.standIns[spelling] != standIn {
			m.standIns[spelling], m.pattern = standIn, nil
		}
	}
}

func spellingsOf(value string) []string {
	if value = strings.TrimSpace(value); value == "" {
		return nil
	}
	inJSON, _ := json.Marshal(value) // a string always can be
	quoted := strconv.Quote(value)
	spellings := []string{
		value, quoted[1 : len(quoted)-1], string(inJSON[1 : len(inJSON)-1]), url.QueryEscape(value), url.PathEscape(value),
		strings.ReplaceAll(url.QueryEscape(value), "+", "%20"), (&url.URL{Path: value}).EscapedPath(),
		asComponent.Replace(url.QueryEscape(value)), asForm.Replace(url.QueryEscape(value)),
	}
	for i := range spellings {
		spellings[i] = strings.ToValidUTF8(spellings[i], "\ufffd")
	}
	return spellings
}

// A page's encodeURIComponent, and its forms, leave other characters alone than Go does.
var (
	asComponent = strings.NewReplacer("+", "%20", "%21", "!", "%27", "'", "%28", "(", "%29", ")", "%2A", "*")
	asForm      = strings.NewReplacer("%2A", "*", "~", "%7E")
)

// AddCredential hides the value of a header, and each part of it such as the token after Bearer.
func (m *Masker) AddCredential(value string) {
	parts := strings.FieldsFunc(value, func(c rune) bool { return strings.ContainsRune(" =;", c) })
	for i, part := range append([]string{value}, parts...) {
		if len(part) >= distinctive && i != 1 {
			m.Add(part, Hidden)
		}
	}
}

var token = regexp.MustCompile(`^[\w.+=%|~:-][\w.+=%|~:/-]{7,}$`)

// AddIfToken hides what a site has stored, unless it is a word or an address, which may well be a page's name too.
func (m *Masker) AddIfToken(value string) {
	isWords := len(value) < 16 && !strings.ContainsAny(value, "0123456789-_")
	if token.MatchString(value) && !isWords && !strings.Contains(value, "://") && len(value) <= 4096 {
		m.Add(value, Hidden)
	}
}

func (m *Masker) compile() {
	var patterns []string
	for spelling := range m.standIns {
		patterns = append(patterns, patternOf(spelling))
	}
	slices.SortFunc(patterns, func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) })
	m.pattern = regexp.MustCompile(strings.Join(patterns, "|"))
	m.pattern.Longest()
}

var word = regexp.MustCompile(`^\w(.*\w)?$`)

func patternOf(spelling string) string {
	if len(spelling) < distinctive && word.MatchString(spelling) {
		return `\b` + regexp.QuoteMeta(spelling) + `\b`
	}
	return regexp.QuoteMeta(spelling)
}

// AddAddress learns the password of an address as it was typed, which may be too malformed to be known for one later.
func (m *Masker) AddAddress(typed string) {
	if match := passwordInTarget.FindStringSubmatch(typed); match != nil && !portThenPath.MatchString(match[2]) {
		m.Add(":"+match[2]+"@", ":"+Hidden+"@")
	}
}

// Text is text with no secret in it.
func (m *Masker) Text(text string) string {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.pattern == nil && len(m.standIns) > 0 {
		m.compile()
	}
	if m.pattern != nil {
		text = m.pattern.ReplaceAllStringFunc(text, func(found string) string { return cmp.Or(m.standIns[found], Hidden) })
	}
	return passwordInURL.ReplaceAllString(text, "${1}"+Hidden+"@")
}

// Error is err, or a copy of its words if they hold a secret.
func (m *Masker) Error(err error) error {
	if err == nil || m.Text(err.Error()) == err.Error() {
		return err
	}
	return errors.New(m.Text(err.Error()))
}

// Fields masks every string that pointer leads to, so that a field added to a result later cannot leak. It leaves
// named string types, which are a program's own words, and struct fields whose names are in except.
func (m *Masker) Fields(pointer any, except ...string) { m.walk(reflect.ValueOf(pointer), except) }

func (m *Masker) walk(v reflect.Value, except []string) {
	switch v.Kind() {
	case reflect.String:
		if v.Type() == reflect.TypeFor[string]() {
			v.SetString(m.Text(v.String()))
		}
	case reflect.Pointer:
		m.walk(v.Elem(), except)
	case reflect.Struct:
		for field, value := range v.Fields() {
			if field.IsExported() && !slices.Contains(except, field.Name) {
				m.walk(value, except)
			}
		}
	case reflect.Slice:
		for i := 0; i < v.Len() && v.Type().Elem().Kind() != reflect.Uint8; i++ {
			m.walk(v.Index(i), except)
		}
	case reflect.Map:
		masked := reflect.MakeMap(v.Type())
		for key, value := range v.Seq2() {
			masked.SetMapIndex(m.copyOf(key, except), m.copyOf(value, except))
		}
		if v.Len() > 0 {
			v.Set(masked)
		}
	default:
	}
}

func (m *Masker) copyOf(v reflect.Value, except []string) reflect.Value {
	masked := reflect.New(v.Type()).Elem()
	masked.Set(v)
	m.walk(masked, except)
	return masked
}
