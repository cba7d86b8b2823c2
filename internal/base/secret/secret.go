// Package secret keeps passwords and tokens out of what this program prints and writes. A Masker is told each secret
// once, and then finds it in any text, however it has been quoted, escaped or encoded there.
package secret

import (
	"encoding/hex"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Hidden stands where a secret with no name was.
const Hidden = "***"

const (
	// A value shorter than this is masked only as a whole word, or a port of 80 would garble every 180 px.
	wholeWordBelow = 6
	// Shortest is the least that is worth masking for good. Less would garble everything, and hide nothing.
	Shortest = 3
	// A page can make up secrets without end, so their size and number are bounded. The oldest tokens go first.
	maxBytes, maxKnown = 8192, 5000
)

// Known is one secret.
type Known struct {
	Value   string
	StandIn string // what is shown in its place
	Name    string // of the field, header or parameter that it came from
	Source  Source
}

// Source is how a secret came to be known.
type Source int

// The start of a secret is masked too, unless it was Given: a variable may hold an address, whose start is no secret.
const (
	Token Source = iota // seen in a header, a cookie or an address
	Typed               // put into a field
	Given               // by the user, as a variable or a flag
)

type entry struct {
	Known
	// draftOf is the field in which the value is only a step on the way to another, if it is.
	draftOf string
}

// A spelling is one form in which a secret is looked for.
type spelling struct {
	text string
	of   *entry
}

// Masker replaces the secrets that it has been told of, and whatever an address names as one. Its zero value is ready,
// and it is safe for concurrent use.
type Masker struct {
	// OnlyKnown leaves what an address names as a secret.
	OnlyKnown bool

	mu      sync.RWMutex
	entries []*entry // oldest first
	byValue map[string]*entry
	// spellings are by their first bytes, and starts has the first byte of each.
	spellings map[string][]spelling
	starts    [256]bool
	fields    map[string]edits
}

// Add has a value that the user gave replaced by standIn.
func (m *Masker) Add(value, standIn string) {
	m.Learn(Known{Value: value, StandIn: standIn, Source: Given})
}

// Learn adds secrets, such as those of another Masker.
func (m *Masker) Learn(secrets ...Known) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, known := range secrets {
		m.learn(known, "")
	}
}

// All lists the secrets, for another Masker to Learn.
func (m *Masker) All() (secrets []Known) {
	m.mu.RLock()
	defer m.mu.RUnlock()
	for _, e := range m.entries {
		secrets = append(secrets, e.Known)
	}
	return secrets
}

// Empty reports whether there is no secret yet.
func (m *Masker) Empty() bool {
	m.mu.RLock()
	defer m.mu.RUnlock()
	return len(m.entries) == 0
}

func (m *Masker) learn(known Known, draftOf string) {
	known.Value = strings.TrimSpace(known.Value)
	if known.Value == "" || len(known.Value) > maxBytes && known.Source != Given {
		return
	}
	if e := m.byValue[known.Value]; e != nil {
		if e.draftOf != draftOf {
			e.draftOf = ""
		}
		if known.StandIn != Hidden && known.Source >= e.Source {
			e.StandIn = known.StandIn
		}
		if known.Name != "" && known.Source > e.Source {
			e.Name = known.Name
		}
		e.Source = max(e.Source, known.Source)
		return
	}
	if m.byValue == nil {
		m.byValue, m.spellings = map[string]*entry{}, map[string][]spelling{}
	}
	m.makeRoom()
	e := &entry{known, draftOf}
	m.entries, m.byValue[e.Value] = append(m.entries, e), e
	for _, text := range spellingsOf(e.Value) {
		m.spellings[keyOf(text)] = append(m.spellings[keyOf(text)], spelling{text, e})
		m.starts[text[0]] = true
	}
}

func (m *Masker) makeRoom() {
	for _, source := range []Source{Token, Typed} {
		if len(m.entries) < maxKnown {
			return
		}
		if oldest := slices.IndexFunc(m.entries, func(e *entry) bool { return e.Source == source }); oldest >= 0 {
			m.forget(m.entries[oldest])
		}
	}
}

func (m *Masker) forget(e *entry) {
	delete(m.byValue, e.Value)
	m.entries = slices.DeleteFunc(m.entries, func(other *entry) bool { return other == e })
	for _, text := range spellingsOf(e.Value) {
		key := keyOf(text)
		m.spellings[key] = slices.DeleteFunc(m.spellings[key], func(s spelling) bool { return s.of == e })
		if len(m.spellings[key]) == 0 {
			delete(m.spellings, key)
		}
	}
}

func keyOf(text string) string { return text[:min(len(text), wholeWordBelow)] }

// spellingsOf has what unescaping a text does not bring back to the value. A value may itself look escaped, and is
// then unescaped along with the text around it.
func spellingsOf(value string) []string {
	all := []string{value}
	if digits := strings.NewReplacer(" ", "", "-", "").Replace(value); isCardNumber(digits) {
		all = append(all, digits, inFours(digits, " "), inFours(digits, "-"))
	}
	if bytes, ok := latin1(value); ok {
		all = append(all, bytes) // as btoa and escape take it
	}
	if len(value) >= wholeWordBelow {
		all = append(all, hex.EncodeToString([]byte(value)), strings.ToUpper(hex.EncodeToString([]byte(value))))
	}
	var spellings []string
	for _, text := range all {
		for layer := range layersOf(text) {
			spellings = append(spellings, foldPlus(layer.text))
		}
	}
	slices.Sort(spellings)
	return slices.Compact(spellings)
}

func isCardNumber(digits string) bool {
	return len(digits) >= 12 && len(digits) <= 19 && strings.Trim(digits, "0123456789") == ""
}

func inFours(digits, between string) string {
	var groups []string
	for group := range slices.Chunk([]byte(digits), 4) {
		groups = append(groups, string(group))
	}
	return strings.Join(groups, between)
}

func latin1(text string) (string, bool) {
	var bytes []byte
	for _, r := range text {
		if r > unicode.MaxLatin1 {
			return "", false
		}
		bytes = append(bytes, byte(r))
	}
	return string(bytes), true
}

// Distinctive reports whether a text is unlike an ordinary word or two, so that where it turns up it is no accident.
func Distinctive(text string) bool {
	const longerThanAWord = 14
	length := utf8.RuneCountInString(text)
	isOdd := func(r rune) bool { return !unicode.IsLetter(r) && r != ' ' }
	return length >= longerThanAWord || length >= wholeWordBelow && strings.ContainsFunc(text, isOdd)
}

// edits are what one field holds, and the longest that it held before something was deleted.
type edits struct{ now, longest string }

// Edit follows a field as it is typed in. Each value that the field has held stays a secret, so that a slip and its
// correction both do. Only a value that was the start of another is forgotten, unless it was final, as when it was sent.
func (m *Masker) Edit(field string, typed Known, final bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.fields == nil || len(m.fields) >= maxKnown {
		m.fields = map[string]edits{}
	}
	was, value := m.fields[field], strings.TrimSpace(typed.Value)
	isStart := strings.HasPrefix(value, was.now) || was.now != was.longest && strings.HasPrefix(was.longest, was.now)
	if e := m.byValue[was.now]; e != nil && isStart && e.draftOf == field && value != was.now {
		m.forget(e)
	}
	if !isStart {
		was.longest = was.now
	}
	m.fields[field] = edits{value, was.longest}
	if final {
		field = ""
	}
	if utf8.RuneCountInString(value) >= Shortest {
		typed.Source = Typed
		m.learn(typed, field)
	}
}
