package journal

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"time"
)

// Caveat is a sentence on where a simulated phone has not done as an iPhone would.
type Caveat string

func (Caveat) happening() {}

var (
	caveatWords = map[string]string{
		"declined": "%s was asked for. The simulator has none, and answered as a user who says no, so what follows a yes was not seen.",
		"failed": "This WebKitGTK is not one that was tested, and fails the short test of: %s. " +
			"Do not trust this result; see ios-safari doctor.",
		"stayed": "This WebKitGTK could not be made to lack what this Safari lacks: %s stayed. Upgrade ios-safari.",
	}
	// A page could send such a signal too, so it gets no more than names into a sentence of ours.
	caveatNames = regexp.MustCompile(`^(\w+( \w+){0,3}|\w+(, \w+)+)$`)
)

func (r *Recorder) recordCaveat(data []byte) {
	const longest = 600
	var seen struct{ Kind, What string }
	if len(data) > longest || json.Unmarshal(data, &seen) != nil || caveatWords[seen.Kind] == "" || !caveatNames.MatchString(seen.What) {
		return
	}
	caveat := Caveat(fmt.Sprintf(caveatWords[seen.Kind], seen.What))
	r.journal.doings.add(&Event{r.journal.newEntry(r.tab), time.Now(), caveat}, len(caveat))
}

// Caveats gives each of those among some events once.
func Caveats(events []Event) (sentences []string) {
	const most = 10
	for _, caveat := range Only[Caveat](events) {
		if len(sentences) < most && !slices.Contains(sentences, string(caveat)) {
			sentences = append(sentences, string(caveat))
		}
	}
	return sentences
}
