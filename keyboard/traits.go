package keyboard

import "strings"

// Attributes are those of a field from which iOS chooses a keyboard, as the page wrote them; "" when one is absent.
type Attributes struct {
	Type           string `json:"type"` // an input's type property, "textarea" or "contenteditable"
	InputMode      string `json:"inputMode,omitempty"`
	Pattern        string `json:"pattern,omitempty"`
	EnterKeyHint   string `json:"enterKeyHint,omitempty"`
	Autocapitalize string `json:"autocapitalize,omitempty"` // the field's own, or else its form's
	Autocorrect    string `json:"autocorrect,omitempty"`    // likewise
	Spellcheck     string `json:"spellcheck,omitempty"`     // the nearest on the field or an ancestor
	ReadOnly       bool   `json:"readOnly,omitempty"`
	Name           string `json:"name,omitempty"`
	ID             string `json:"id,omitempty"`
	Title          string `json:"title,omitempty"`
	FormAction     string `json:"formAction,omitempty"`
}

// Kind is one of iOS's keyboards.
type Kind string

// The keyboards that WebKit asks for.
const (
	None                  Kind = "none"
	Default               Kind = "default"
	Email                 Kind = "email"
	URL                   Kind = "url"
	Search                Kind = "search"
	NumbersAndPunctuation Kind = "numbers-and-punctuation"
	NumberPad             Kind = "number-pad"
	DecimalPad            Kind = "decimal-pad"
	PhonePad              Kind = "phone-pad"
)

// IsPad reports whether the keyboard is a grid of digits, which has no letters and no return key.
func (k Kind) IsPad() bool { return k == NumberPad || k == DecimalPad || k == PhonePad }

// Capitals says when the keyboard turns shift on by itself.
type Capitals string

// The values of the autocapitalize attribute.
const (
	CapitalizeNone       Capitals = "none"
	CapitalizeSentences  Capitals = "sentences"
	CapitalizeWords      Capitals = "words"
	CapitalizeCharacters Capitals = "characters"
)

// Traits is the keyboard that a field gets, and what it does to the text.
type Traits struct {
	Kind             Kind     `json:"kind"`
	Return           string   `json:"return,omitempty"` // the return key's label; "" on a pad
	Capitals         Capitals `json:"capitals"`
	Autocorrect      bool     `json:"autocorrect"`
	SmartPunctuation bool     `json:"smartPunctuation"` // curled quotes and long dashes
}

// AddressBarTraits is the keyboard of Safari's address bar.
func AddressBarTraits() Traits { return Traits{Kind: Search, Return: "go", Capitals: CapitalizeNone} }

// Traits applies WebKit's rules for iOS to the field. See _updateTextInputTraits in WKContentViewInteraction.mm.
func (f Attributes) Traits() Traits {
	t := Traits{Kind: f.kind(), Capitals: CapitalizeNone}
	if t.Kind == None || t.Kind.IsPad() {
		return t
	}
	t.Return = f.returnKey()
	t.SmartPunctuation = f.Type != "password" && !strings.EqualFold(f.Spellcheck, "false")
	if f.Type != "password" && f.Type != "email" && f.Type != "url" && !strings.Contains(f.FormAction, "login") {
		t.Capitals = f.capitals()
		t.Autocorrect = !strings.EqualFold(f.Autocorrect, "off")
	}
	return t
}

var (
	kindOfType = map[string]Kind{
		"text": Default, "password": Default, "search": Default, "textarea": Default, "contenteditable": Default,
		"email": Email, "url": URL, "tel": PhonePad, "number": NumbersAndPunctuation,
	}
	kindOfInputMode = map[string]Kind{
		"none": None, "text": Default, "email": Email, "url": URL, "search": Search,
		"tel": PhonePad, "numeric": NumberPad, "decimal": DecimalPad,
	}
)

func (f Attributes) kind() Kind {
	kind, takesText := kindOfType[f.Type]
	if !takesText || f.ReadOnly {
		return None
	}
	if asked, ok := kindOfInputMode[strings.ToLower(f.InputMode)]; ok {
		return asked
	}
	if (f.Type == "number" || f.Type == "text") && (f.Pattern == `\d*` || f.Pattern == "[0-9]*") {
		return NumberPad
	}
	return kind
}

func (f Attributes) returnKey() string {
	switch hint := strings.ToLower(f.EnterKeyHint); hint {
	case "done", "go", "next", "search", "send":
		return hint
	case "enter":
		return "return"
	}
	switch {
	case f.FormAction == "" || f.Type == "textarea" || f.Type == "contenteditable":
		return "return"
	case f.Type == "search" || f.Type == "text" && strings.Contains(f.Name+" "+f.ID+" "+f.Title, "search"):
		return "search"
	}
	return "go"
}

func (f Attributes) capitals() Capitals {
	switch value := Capitals(strings.ToLower(f.Autocapitalize)); value {
	case CapitalizeNone, "off":
		return CapitalizeNone
	case CapitalizeWords, CapitalizeCharacters:
		return value
	}
	return CapitalizeSentences
}
