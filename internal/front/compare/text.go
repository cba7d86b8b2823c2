package compare

import (
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/iossafari/ios-safari/internal/check/report"
)

// Text is the report for a terminal. Unlike the file, it says why a thing could not be done.
func (r Report) Text() string {
	var out strings.Builder
	table := tabwriter.NewWriter(&out, 0, 0, 2, ' ', 0)
	phone := strings.TrimSuffix(r.Device.Phone+", "+r.Device.System, ", ")
	fmt.Fprintf(table, "%s (%s) against sim (%s)\n", r.Device.Device, report.Plain(phone), r.Sim.Phone)
	if !r.SameScreen {
		fmt.Fprintln(table, "The simulator has no handset with this screen, so its sizes are bound to differ.")
	}
	if len(r.Differences) > 0 {
		fmt.Fprintf(table, "\n\t%s\tsim\n", r.Device.Device)
	}
	for _, d := range r.Differences {
		fmt.Fprintf(table, "%s\t%s\t%s\n", d.What, report.Plain(d.Device), report.Plain(d.Sim))
	}
	for _, side := range []Survey{r.Device, r.Sim} {
		for i, what := range side.Failed {
			fmt.Fprintf(table, "\nNot done on %s: %s: %s\n", side.Device, what, report.Plain(side.why[i].Error()))
		}
	}
	fmt.Fprintf(table, "\nDifferences: %d, in %d pages and %d readings.\n", len(r.Differences), len(r.Device.Pages), len(r.Device.Readings))
	if tried := len(r.Device.Facts); tried > 0 {
		fmt.Fprintf(table, "Of %d facts of iOS, %s gives the known answer to %d, and sim to %d.\n",
			tried, r.Device.Device, r.Device.FactsAsKnown, r.Sim.FactsAsKnown)
	}
	_ = table.Flush() // a Builder takes anything
	return out.String()
}
