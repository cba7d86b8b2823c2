package printable

import (
	"encoding/json"
	"testing"
)

func TestControlsAndReorderingAreSpeltOut(t *testing.T) {
	const text = "é\x1b[2J\u009b\u202egnp.exe\u2066\n\tשלום"
	if got, want := Line(text), `é\x1b[2J\u009b\u202egnp.exe\u2066\n\tשלום`; got != want {
		t.Errorf("a line is %q, want %q", got, want)
	}
	if got, want := string(Document([]byte(text))), `é\u001b[2J\u009b\u202egnp.exe\u2066`+"\n\tשלום"; got != want {
		t.Errorf("a document is %q, want %q", got, want)
	}
	encoded, _ := json.Marshal(text)
	var decoded string
	if err := json.Unmarshal(Document(encoded), &decoded); err != nil || decoded != text {
		t.Errorf("JSON came back as %q, %v", decoded, err)
	}
}
