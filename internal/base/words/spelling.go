package words

import (
	"regexp"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// unspaced are the letters of Thai, Japanese, Chinese and Korean, in which a word's ends cannot be seen.
const unspaced = `[\x{0E00}-\x{0E7F}\x{3040}-\x{D7AF}]`

// The page script check/words.js spells in the same way.
var (
	// Soft hyphens, the optional points of Hebrew, Arabic and Hindi, and the selector that makes a sign an emoji.
	optionalMarks = regexp.MustCompile(`[\x{AD}\x{0307}\x{0591}-\x{05BD}\x{05C1}\x{05C2}\x{0640}\x{064B}-\x{0652}\x{093C}\x{FE0F}]`)
	camelHump     = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	word          = regexp.MustCompile(`[\p{So}×±]|` + unspaced + `+|[^\P{L}\x{0E00}-\x{0E7F}\x{3040}-\x{D7AF}]` +
		`(?:[^\P{L}\x{0E00}-\x{0E7F}\x{3040}-\x{D7AF}]|\pM)*`)
	// Letters that are written for one another, or that lose their difference as capitals.
	likeLetters = strings.NewReplacer("ı", "i", "ς", "σ", "ё", "е", "أ", "ا", "إ", "ا", "آ", "ا", "ي", "ی", "ى", "ی", "ك", "ک")

	startsUnspaced = regexp.MustCompile(`^` + unspaced)
	endsUnspaced   = regexp.MustCompile(unspaced + `$`)
	accents        = regexp.MustCompile(`[\x{0300}-\x{036F}]`)
	strokes        = strings.NewReplacer("đ", "d", "ł", "l", "ß", "ss")
)

// wordsOf gives the words of a text in lower case. A sign or an emoji is a word, and digits and punctuation are not.
func wordsOf(text string) []string {
	text = optionalMarks.ReplaceAllString(norm.NFKC.String(text), "")
	text = camelHump.ReplaceAllString(text, "$1 $2")
	return word.FindAllString(likeLetters.Replace(strings.ToLower(text)), -1)
}

// spell turns "doLogOut.php" into "^ do log out php $", in which any phrase is found as a plain piece of text.
func spell(text string) string { return "^ " + strings.Join(wordsOf(text), " ") + " $" }

// piecesOf gives what to look for in a spelled text, for one phrase of a language's file.
func piecesOf(phrase string) []string {
	body := strings.Join(wordsOf(phrase), " ")
	before, after := " ", " "
	switch {
	case strings.HasPrefix(phrase, "^"):
		before = "^ "
	case strings.HasPrefix(phrase, "*") || startsUnspaced.MatchString(body):
		before = ""
	}
	switch {
	case strings.HasSuffix(phrase, "$"):
		after = " $"
	case strings.HasSuffix(phrase, "*") || endsUnspaced.MatchString(body):
		after = ""
	}
	pieces := []string{before + body + after}
	if other := otherSpelling(body); other != body {
		pieces = append(pieces, before+other+after)
	}
	return pieces
}

// otherSpelling is a phrase without its accents, as addresses and capitals have it, or a Korean one without its spaces.
func otherSpelling(body string) string {
	// Without its accents a short word is too often another: Vietnamese "gửi" would be "GUI".
	const shortest = 5
	switch {
	case startsUnspaced.MatchString(body) && endsUnspaced.MatchString(body):
		return strings.ReplaceAll(body, " ", "")
	case len([]rune(body)) < shortest:
		return body
	}
	return strokes.Replace(norm.NFC.String(accents.ReplaceAllString(norm.NFD.String(body), "")))
}
