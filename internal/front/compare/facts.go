package compare

import (
	"context"
	"fmt"
	"regexp"

	"github.com/iossafari/ios-safari/internal/compat"
	"github.com/iossafari/ios-safari/internal/facts"
)

// notDone is the answer to a fact whose steps failed, as when a tap brought no keyboard.
const notDone = "its steps failed"

// tryFacts keeps the phone's answer to each.
func (s *surveyor) tryFacts(ctx context.Context, chosen []facts.Fact) error {
	bench, err := facts.NewBench(ctx, s.call)
	if err != nil {
		return err
	}
	defer bench.Close()
	for i, fact := range chosen {
		s.Progress(fmt.Sprintf("fact %d of %d", i+1, len(chosen)))
		answer, err := bench.Try(ctx, fact)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		if err != nil {
			answer = notDone
		}
		s.Facts[fact.Says] = answer
		if answer == fact.Want {
			s.FactsAsKnown++
		}
	}
	return nil
}

func factDifferences(chosen []facts.Fact, device, sim Survey) (found []Difference) {
	for _, fact := range chosen {
		if got, modelled := device.Facts[fact.Says], sim.Facts[fact.Says]; got != modelled {
			found = append(found, Difference{"the fact: " + fact.Says, got, modelled})
		}
	}
	return found
}

var versionInAgent = regexp.MustCompile(`Version/(\d+\.\d+)`)

// readSafari keeps the choice of --safari that is nearest to the phone's version.
func (s *surveyor) readSafari(ctx context.Context) error {
	agent, err := s.call(ctx, "js", args{"expression": "navigator.userAgent"})
	if found := versionInAgent.FindStringSubmatch(agent); found != nil {
		version, _ := compat.ParseVersion(found[1]) // one that is out of range is taken for the oldest
		s.Safari = version.Nearest()
	}
	return err
}
