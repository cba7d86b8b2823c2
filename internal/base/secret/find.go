package secret

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"
)

// Found is a part of a text that gives a secret away.
type Found struct {
	Known        // whose Value is empty if only its place says that it is a secret
	Text  string // as it is written there

	start, end int
}

// Replace is text with each secret in it changed to what standIn gives.
func (m *Masker) Replace(text string, standIn func(Found) string) string {
	m.mu.RLock()
	all := m.find(text, true)
	m.mu.RUnlock()
	if !m.OnlyKnown {
		all = append(all, findByPlace(text)...)
	}
	if all == nil {
		return text
	}
	slices.SortStableFunc(all, func(a, b Found) int { return cmp.Or(a.start-b.start, b.end-a.end, int(b.Source-a.Source)) })
	var masked strings.Builder
	done := 0
	for i := 0; i < len(all); {
		found := all[i]
		for ; i < len(all) && all[i].start <= max(found.start, found.end-1); i++ {
			found.end = max(found.end, all[i].end)
		}
		found.Text = text[found.start:found.end]
		masked.WriteString(text[done:found.start])
		masked.WriteString(standIn(found))
		done = found.end
	}
	return masked.String() + text[done:]
}

func (m *Masker) find(text string, inBase64Too bool) (all []Found) {
	if len(m.entries) == 0 {
		return nil
	}
	for l := range layersOf(text) {
		inLayer := m.findSpellings(l.text)
		if inBase64Too {
			inLayer = append(inLayer, m.findInBase64(l.text)...)
		}
		for _, found := range inLayer {
			found.start, found.end = l.origin(found.start), l.origin(found.end)
			all = append(all, found)
		}
	}
	return all
}

func (m *Masker) findSpellings(text string) (all []Found) {
	text = foldPlus(text)
	for at := range len(text) {
		if !m.starts[text[at]] {
			continue
		}
		if found := m.longestAt(text, at); found.end > at {
			all = append(all, found)
		}
	}
	return all
}

// longestAt prefers a whole secret to the equal start of a longer one, and then one that has a variable to a token.
func (m *Masker) longestAt(text string, at int) (best Found) {
	bestIsWhole := false
	for size := 1; size <= min(wholeWordBelow, len(text)-at); size++ {
		for _, s := range m.spellings[text[at:at+size]] {
			end := at + s.lengthAt(text, at)
			isWhole := end-at == len(s.text)
			if end > best.end || end == best.end && isWhole && (!bestIsWhole || s.of.Source > best.Source) {
				best, bestIsWhole = Found{Known: s.of.Known, start: at, end: end}, isWhole
			}
		}
	}
	return best
}

// lengthAt is how much of the text, from a place on, gives the secret away. Its start does so too, where it was cut
// short or was still being typed.
func (s spelling) lengthAt(text string, at int) int {
	same := 0
	for same < len(s.text) && at+same < len(text) && s.text[same] == text[at+same] {
		same++
	}
	rest := text[at+same:]
	if same == len(s.text) {
		if same < wholeWordBelow && (splitsWord(text, at) || splitsWord(text, at+same)) || s.isNameAt(text, at) {
			return 0
		}
		return same
	}
	// The two may part in the middle of a character.
	for same > 0 && s.text[same]&0xC0 == 0x80 && len(rest) > 0 && rest[0]&0xC0 == 0x80 {
		same--
		rest = text[at+same:]
	}
	ends := strings.HasPrefix(rest, "…") || s.of.Source != Given && (rest == "" || !isWordByte(rest[0]))
	if !ends || !Distinctive(s.text[:same]) {
		return 0
	}
	return same
}

// isNameAt is for a password such as "password", which is also what its field is called. Masking #password or
// password= would break a selector, and tell everyone the password.
func (s spelling) isNameAt(text string, at int) bool {
	isWord := strings.Trim(s.text, "abcdefghijklmnopqrstuvwxyz") == "" && !Distinctive(s.text)
	before, after := text[:at], text[at+len(s.text):]
	isName := strings.HasSuffix(before, "#") || strings.HasSuffix(strings.TrimSuffix(before, `"`), "type=") || strings.HasPrefix(after, "=")
	return s.of.Source == Typed && isWord && isName
}

func splitsWord(text string, at int) bool {
	return at > 0 && at < len(text) && isWordByte(text[at-1]) && isWordByte(text[at])
}

func isWordByte(b byte) bool {
	return b >= 'a' && b <= 'z' || b >= 'A' && b <= 'Z' || b >= '0' && b <= '9' || b == '_'
}

var fromURLAlphabet = strings.NewReplacer("-", "+", "_", "/")

// findInBase64 decodes whatever could be base64, from each of its first four characters, since it may follow a word.
func (m *Masker) findInBase64(text string) (all []Found) {
	const shortestRun = 6
	var end int
	for start := 0; start < len(text); start = end + 1 {
		for end = start; end < len(text) && (isWordByte(text[end]) || strings.IndexByte("+/-", text[end]) >= 0); {
			end++
		}
		for from := start; from < start+4 && end-from >= shortestRun; from++ {
			run := fromURLAlphabet.Replace(text[from:end])
			decoded, _ := base64.RawStdEncoding.DecodeString(run) // it fails only at a last character that is left over
			for _, found := range m.find(string(decoded), false) {
				if found.end-found.start < 4 {
					continue // any long run has every three bytes in it by chance
				}
				found.start, found.end = wholeWord(text, from+found.start*4/3, min(end, from+(found.end*4+2)/3))
				all = append(all, found)
			}
		}
	}
	return all
}

// wholeWord widens a span to the letters and digits around it, and to base64's padding.
func wholeWord(text string, start, end int) (int, int) {
	const most = 200
	for limit := max(0, start-most); start > limit && isWordByte(text[start-1]); {
		start--
	}
	for limit := min(len(text), end+most); end < limit && isWordByte(text[end]); {
		end++
	}
	return start, len(text) - len(strings.TrimPrefix(strings.TrimPrefix(text[end:], "="), "="))
}
