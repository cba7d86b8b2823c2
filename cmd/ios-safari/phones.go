package main

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/iossafari/ios-safari/internal/base/printable"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/device/iphone"
	"github.com/iossafari/ios-safari/internal/device/iphone/usbmux"
	"github.com/iossafari/ios-safari/internal/front/daemon"
)

type phoneList struct {
	Running []runningPhone `json:"running"`
	IPhones []iphone.Phone `json:"iphones"`
	Problem string         `json:"problem,omitempty"` // why no iPhone could be listed
}

type runningPhone struct {
	Name    string `json:"name"`
	Device  string `json:"device,omitempty"`
	Phase   string `json:"phase,omitempty"`
	Problem string `json:"problem,omitempty"`
}

func phonesCommand(flags *phoneFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use: "phones", Short: "List the running phones, and the iPhones on a cable", Args: cobra.NoArgs,
		Long: "List the running phones by --name, and the iPhones on a cable by --udid. It starts none, and pairs with none.",
	}
	asJSON := cmd.Flags().Bool("json", false, "print the list as JSON")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		settings, err := flags.settings()
		if err != nil {
			return err
		}
		list := phoneList{Running: runningPhones(cmd.Context(), settings.State)}
		list.IPhones, err = iphone.List(cmd.Context(), usbmux.Daemon(settings.Usbmuxd))
		if err != nil {
			list.Problem = err.Error()
		}
		if *asJSON {
			return json.NewEncoder(cmd.OutOrStdout()).Encode(list)
		}
		return list.write(cmd.OutOrStdout())
	}
	return cmd
}

func runningPhones(ctx context.Context, state string) []runningPhone {
	phones := []runningPhone{}
	folders, _ := os.ReadDir(filepath.Join(state, "phones")) // with no folder none has ever run
	for _, folder := range folders {
		named := device.Settings{State: state, Name: folder.Name()}
		_, status, err := daemon.Describe(ctx, named)
		if errors.Is(err, device.ErrNotRunning) {
			status = vmWithoutDaemon(ctx, named)
		} else if err != nil {
			phones = append(phones, runningPhone{Name: named.Name, Problem: err.Error()})
		}
		if status.Running {
			phones = append(phones, runningPhone{named.Name, status.Device, status.Phase, status.Problem})
		}
	}
	return phones
}

// vmWithoutDaemon finds one that has outlived its daemon.
func vmWithoutDaemon(ctx context.Context, named device.Settings) (status device.Status) {
	for _, named.Device = range []string{device.SimVM, device.IOS} {
		if d, err := openDevice(named); err == nil && !status.Running {
			status = d.Status(ctx)
			_ = d.Close() // it has only been looked at
		}
	}
	return status
}

func (l phoneList) write(out io.Writer) error {
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	row := func(cells ...string) {
		for i := range cells {
			cells[i] = printable.Line(cmp.Or(cells[i], "?"))
		}
		fmt.Fprintln(table, strings.Join(cells, "\t"))
	}
	if len(l.Running) == 0 {
		row("No phone is running.")
	} else {
		row("NAME", "DEVICE", "STATE")
	}
	for _, p := range l.Running {
		row(p.Name, p.Device, cmp.Or(p.Problem, strings.Replace(p.Phase, device.PhaseReady, "ready", 1)))
	}
	fmt.Fprintln(table)
	switch {
	case l.Problem != "":
		row("No iPhone was found: " + l.Problem)
	case len(l.IPhones) == 0:
		row("No iPhone is on a cable.")
	default:
		row("UDID", "IPHONE", "MODEL", "IOS", "STATE")
	}
	for _, p := range l.IPhones {
		row(p.UDID, p.Name, p.Model, p.Version, cmp.Or(p.Problem, "paired"))
	}
	return table.Flush()
}
