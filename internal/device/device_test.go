package device

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/iossafari/ios-safari/keyboard"
)

func TestTheDeviceFollowsFromTheSettings(t *testing.T) {
	for _, row := range []struct {
		given Settings
		want  string
	}{
		{Settings{}, Sim},
		{Settings{Device: " SIM-VM "}, SimVM},
		{Settings{HackiOS: "tree"}, IOS},
		{Settings{Relay: "localhost:1"}, IOS},
		{Settings{QMP: "qmp.sock"}, IOS},
		{Settings{Device: "sim-vm", Relay: "localhost:1"}, SimVM},
	} {
		row.given.State = t.TempDir()
		resolved, err := row.given.Resolve()
		if spec := resolved.Spec(); err != nil || spec.Name != row.want || (spec.Keyboard == "ios") != (row.want == IOS) {
			t.Errorf("%+v: got %s with the keyboard %q, %v", row.given, spec.Name, spec.Keyboard, err)
		}
	}
}

func TestSettingsThatDoNotFitAreRefusedWithTheReason(t *testing.T) {
	for reason, given := range map[string]Settings{
		"there is no device": {Device: "android"},
		"the name":           {Name: "../up"},
		"there is no phone":  {Phone: "pixel"},
		"--phone":            {Device: IOS, Phone: "se"},
		"--profile":          {Relay: "localhost:1", Profile: "dir"},
		"--snapshot":         {Snapshot: "saved"},
	} {
		if _, err := given.Resolve(); err == nil || !strings.Contains(err.Error(), reason) {
			t.Errorf("%+v: got %v, want %q", given, err, reason)
		}
	}
}

func TestAMissingCapabilityIsRefusedWithItsRemedy(t *testing.T) {
	spec := Settings{Device: Sim}.Spec(Pages)
	spec.Remedies = map[Capability]string{Screen: "plug one in"}
	if err := spec.Need(Pages); err != nil {
		t.Error(err)
	}
	for capability, want := range map[Capability]string{Screen: "plug one in", Snapshots: "this sim phone has no snapshots: the devices sim-vm"} {
		missing, ok := errors.AsType[*MissingError](spec.Need(Pages, capability))
		if !ok || missing.Capability != capability || !strings.Contains(missing.Error(), want) {
			t.Errorf("got %v, want %q", missing, want)
		}
	}
}

func TestADragThatIsCutOffLiftsTheFingerWhereItIs(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var reports []string
		panel := Panel{
			Geometry: Fixed{Screen: keyboard.Size{Width: 100, Height: 200}},
			Touch: func(ctx context.Context, x, y float64, down bool) error {
				reports = append(reports, fmt.Sprint(x, y, down))
				return ctx.Err()
			},
		}
		ctx, cancel := context.WithTimeout(t.Context(), 40*time.Millisecond)
		defer cancel()
		err := panel.Drag(ctx, keyboard.Point{X: 50}, keyboard.Point{X: 50, Y: 200}, 4*dragStep)
		if want := []string{"0.5 0 true", "0.5 0.25 true", "0.5 0.5 true", "0.5 0.5 false"}; !slices.Equal(reports, want) || !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %q, %v", reports, err)
		}
	})
}
