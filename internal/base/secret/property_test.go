package secret

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"math/rand/v2"
	"net/url"
	"strconv"
	"strings"
	"testing"
)

// An encoding is one that a page, a server or this program may put a text in.
type encoding struct {
	name   string
	encode func(string) string
}

func inJSON(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}

var escapings = []encoding{
	{"JSON", inJSON}, {"Go", strconv.Quote}, {"ASCII", strconv.QuoteToASCII}, {"form", url.QueryEscape},
	{"path", url.PathEscape}, {"HTML", html.EscapeString},
	{"every byte", func(text string) (all string) {
		for _, b := range []byte(text) {
			all += fmt.Sprintf("%%%02x", b)
		}
		return all
	}},
}

var base64s = []encoding{
	{"base64", func(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }},
	{"base64url", func(text string) string { return base64.RawURLEncoding.EncodeToString([]byte(text)) }},
}

// typeWithSlips gives the values that a field holds, key by key, and ends with a secret.
func typeWithSlips(random *rand.Rand) (held []string) {
	keys := []rune(`abcxyzQZ0179 !"#$%&'+/:;<=>?@\~éß€ж😀`)
	var field []rune
	for length := 8 + random.IntN(16); len(field) < length || field[len(field)-1] == ' '; {
		key := keys[random.IntN(len(keys))]
		switch at := random.IntN(len(field) + 1); random.IntN(12) {
		case 0:
			field = field[:max(0, len(field)-1)]
		case 1:
			field = append(field[:at:at], append([]rune{key}, field[at:]...)...)
		default:
			field = append(field, key)
		}
		held = append(held, string(field))
	}
	if random.IntN(2) == 0 {
		held = append(held, string(field)+"x", string(field))
	}
	return held
}

// Whatever is typed, and however it is then encoded, no reader can get it back: what is left of the text is the same as
// it is without the secret, or less.
func TestNoValueThatAFieldHeldCanBeReadInAnyEncoding(t *testing.T) {
	random := rand.New(rand.NewPCG(18, 3))
	for round := range 1500 {
		var m Masker
		held := typeWithSlips(random)
		for _, value := range held {
			m.Edit("field", Known{Value: value, StandIn: Hidden}, false)
		}
		value := strings.TrimSpace(held[len(held)-1])
		if earlier := strings.TrimSpace(held[random.IntN(len(held))]); Distinctive(earlier) && round%3 == 0 {
			value = earlier
		}
		text, used := "ann:"[random.IntN(4):]+value+" |", []string{}
		for layers, inBase64 := random.IntN(4), random.IntN(8); len(used) < layers; {
			e := escapings[random.IntN(len(escapings))]
			if len(used) == inBase64 {
				e = base64s[random.IntN(len(base64s))]
			}
			text, used = e.encode(text), append(used, e.name)
		}
		masked := m.Text("before " + text + " after")
		if !strings.HasPrefix(masked, "before ") || !strings.HasSuffix(masked, " after") || !strings.Contains(masked, Hidden) {
			t.Fatalf("round %d: %q as %v is %s, and became %s", round, value, used, text, masked)
		}
		if left := lettersLeft(masked); len(used) == 0 || !strings.Contains(fmt.Sprint(used), "base64") {
			if strings.ContainsAny(left, "bcxyzQZ0179éß€ж😀") {
				t.Fatalf("round %d: of %q as %v, %q is left in %s", round, value, used, left, masked)
			}
		}
		if document := m.JSON(`{"text":` + inJSON(text) + `}`); !json.Valid([]byte(document)) || !strings.Contains(document, Hidden) {
			t.Fatalf("round %d: %q as %v became %s", round, value, used, document)
		}
	}
}

func lettersLeft(masked string) (left string) {
	for l := range layersOf(strings.TrimSuffix(strings.TrimPrefix(masked, "before "), " after")) {
		left = l.text
	}
	return left
}
