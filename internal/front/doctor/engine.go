package doctor

import (
	"context"
	"fmt"
	"strings"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/front/vetting"
	"github.com/iossafari/ios-safari/internal/sim"
)

// engine names the WebKitGTK, and gives one that is new its short test.
func engine(ctx context.Context, settings device.Settings) Check {
	const name = "WebKitGTK"
	found, err := vetting.Vet(ctx, settings, true)
	untested := fmt.Sprintf("%s is not among the versions that were tested (%s), ", found.Version, strings.Join(sim.TestedEngines(), ", "))
	switch {
	case err != nil:
		return failed(name, err.Error(), install("--reinstall", "libwebkit2gtk-4.1-0"))
	case found.IsTested():
		return passed(name, found.Version+", which is tested")
	case found.Failed != nil:
		seen := untested + "and fails the short test of: " + strings.Join(found.Failed, ", ") + ". Upgrade ios-safari"
		return failed(name, seen, "go install github.com/iossafari/ios-safari/cmd/ios-safari@latest")
	}
	return Check{Name: name, Status: Warning, Seen: untested + "but passes the short test of touch, scrolling, the keyboard and cookies"}
}
