package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/base/outfile"
	"github.com/iossafari/ios-safari/internal/base/secret"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/facts"
	"github.com/iossafari/ios-safari/internal/front/compare"
	"github.com/iossafari/ios-safari/internal/front/doctor"
	"github.com/iossafari/ios-safari/internal/rules"
	"github.com/iossafari/ios-safari/internal/tools"
)

const comparisonPath = "ios-safari-compare.json"

var comparisonFile = outfile.Text("a comparison", `^\s*\{\s*"ios_safari_compare"`)

// runComparison is doctor --compare.
func (f doctorFlags) runComparison(ctx context.Context, out io.Writer, phone chosenPhone) error {
	if phone.Device == device.Sim {
		return errors.New("--compare sets another device beside sim: add --device iphone or --device ios")
	}
	path := cmp.Or(f.out, comparisonPath)
	chosen, err := rulesToCompare(f.rules)
	if err = cmp.Or(err, comparisonFile.Check(path)); err != nil {
		return err
	}
	report, err := compareWithSim(ctx, phone, compare.Plan{Rules: chosen, Facts: f.factsToCompare()})
	if ctx.Err() != nil {
		return errInterrupted
	} else if err != nil {
		return err
	}
	report.Of = doctor.Program()
	data, err := json.MarshalIndent(report, "", "  ")
	if err != nil {
		return err
	}
	if f.json {
		fmt.Fprintf(out, "%s\n", data)
	} else {
		fmt.Fprint(out, report.Text())
	}
	if err := comparisonFile.Write(path, append(data, '\n')); err != nil {
		return err
	}
	if !f.json {
		fmt.Fprintf(out, "Wrote %s, which has no personal data. Please attach it to a bug report.\n", path)
	}
	switch {
	case !report.Whole():
		return exitCouldNotRun
	case !report.Agree:
		return exitProblems
	}
	return nil
}

func rulesToCompare(typed []string) ([]string, error) {
	chosen := strings.Fields(strings.ToLower(strings.Join(typed, " ")))
	all := rules.IDs(rules.Keyboard.Has)
	for _, rule := range chosen {
		if !slices.Contains(all, rule) {
			return nil, fmt.Errorf("there is no rule %q to compare; the rules are %s", rule, strings.Join(all, ", "))
		}
	}
	return slices.DeleteFunc(all, func(rule string) bool { return len(chosen) > 0 && !slices.Contains(chosen, rule) }), nil
}

// factsToCompare are none for a user who has asked for only some rules.
func (f doctorFlags) factsToCompare() []facts.Fact {
	if len(f.rules) > 0 && !f.facts {
		return nil
	}
	return facts.All()
}

func compareWithSim(ctx context.Context, phone chosenPhone, plan compare.Plan) (compare.Report, error) {
	plan.Facts = slices.DeleteFunc(plan.Facts, func(fact facts.Fact) bool { return !fact.Fits(phone.spec) })
	client, err := phone.client()
	if err != nil {
		return compare.Report{}, err
	}
	log := newCheckLog(&secret.Masker{}, true)
	defer log.status("")
	chosen := checkPhone{tools.PageChecker{Caller: client, Progress: log.status, Borrowed: phone.borrowedTab()}, client, log.secrets}
	report, err := compare.Run(ctx, chosen.PageChecker, func(handset, safari string) (tools.Caller, io.Closer, error) {
		modelled, err := device.Settings{Device: device.Sim, State: phone.State, Phone: handset, Safari: safari}.Resolve()
		if err != nil {
			return nil, nil, err
		}
		simulator, err := newThrowawayPhone(modelled)
		return simulator, simulator, err
	}, plan)
	return report, errors.Join(err, chosen.Close())
}
