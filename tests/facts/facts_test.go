package facts

import (
	"context"
	"errors"
	"testing"

	"github.com/iossafari/ios-safari/internal/facts"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// Choose facts by the words of their sentences: -run 'Facts/hover'.
func TestTheSimulatorAgreesWithTheFactsOfIOS_Slow(t *testing.T) {
	OnlyOnSim(t)
	phone := SharedPhone(t)
	bench, err := facts.NewBench(t.Context(), func(_ context.Context, tool string, args facts.Args) (string, error) {
		answer := phone.Try(tool, args)
		if answer.IsError {
			return "", errors.New(answer.Text)
		}
		return answer.Text, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	defer bench.Close()
	var tried, recorded, agreeing int
	for _, fact := range facts.All() {
		t.Run(fact.Says, func(t *testing.T) {
			got, err := bench.Try(t.Context(), fact)
			tried++
			if fact.IsRecorded() {
				recorded++
			}
			switch {
			case err != nil:
				t.Errorf("%s: %v", fact.Source, err)
			case got == fact.Want && fact.Differs != "":
				t.Errorf("%s: the simulator agrees now, so remove Differs", fact.Source)
			case got == fact.Want:
				agreeing++
			case fact.Differs == "":
				t.Errorf("%s\n got %s\nwant %s", fact.Source, got, fact.Want)
			}
		})
	}
	t.Logf("%d of %d facts agree; %d of them all were recorded on iOS", agreeing, tried, recorded)
}
