package doctor

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/check/report"
)

// nameWidth fits the longest name of a check, qemu-system-aarch64.
const nameWidth = 19

// Text is the report for a terminal, or for a bug. Outside the fixes, the home folder is written as ~.
func (r Report) Text() string {
	var out strings.Builder
	fmt.Fprintf(&out, "ios-safari %s on %s\n", r.Version, r.Host)
	for _, d := range r.Devices {
		verdict := "ready"
		if !d.Ready {
			verdict = "not ready"
		}
		if d.Name != r.Chosen {
			verdict += " (only needed with --device " + d.Name + ")"
		}
		fmt.Fprintf(&out, "\n%s: %s\n", d.Name, verdict)
		writeChecks(&out, d.Checks)
	}
	if r.Live != nil {
		fmt.Fprintf(&out, "\nSelf-test on %s\n", r.Chosen)
		writeChecks(&out, r.Live.Steps)
		if len(r.Live.Log) > 0 {
			out.WriteString("\nThe end of the phone's log\n")
		}
		for _, line := range r.Live.Log {
			fmt.Fprintf(&out, "  %s\n", shareable(line))
		}
	}
	fmt.Fprintf(&out, "\n%s\n", r.conclusion())
	return out.String()
}

func writeChecks(out *strings.Builder, checks []Check) {
	row := func(status Status, name, text string) {
		fmt.Fprintln(out, strings.TrimRight(fmt.Sprintf("  %-7s  %-*s  %s", status, nameWidth, name, text), " "))
	}
	for _, check := range checks {
		if check.Seconds > 0 {
			check.Seen += fmt.Sprintf(" (%.2f s)", check.Seconds)
		}
		lines := strings.Split(check.Seen, "\n")
		row(check.Status, check.Name, shareable(lines[0]))
		for _, line := range lines[1:] {
			row("", "", shareable(line))
		}
		if check.Fix != "" {
			row("", "", "run: "+check.Fix)
		}
	}
}

func shareable(line string) string {
	if home, err := os.UserHomeDir(); err == nil && len(home) > 1 {
		line = strings.ReplaceAll(line, home+"/", "~/")
	}
	return report.Plain(line)
}

func (r Report) conclusion() string {
	if r.Live != nil {
		if i := slices.IndexFunc(r.Live.Steps, func(c Check) bool { return c.Status == Failed }); i >= 0 {
			return fmt.Sprintf("The self-test on %s failed at the step %q.", r.Chosen, r.Live.Steps[i].Name)
		}
	}
	switch {
	case !r.OK:
		return fmt.Sprintf("%s is not ready. Do what stands beside its failed checks, from the top.", r.Chosen)
	case r.Live != nil:
		return fmt.Sprintf("%s passed the self-test.", r.Chosen)
	}
	ready := fmt.Sprintf("%s has what it needs. Add --live to try it.", r.Chosen)
	if len(r.Devices) == 1 {
		ready += " --all also checks the other devices."
	}
	return ready
}
