package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/iossafari/ios-safari/internal/base/secret"
	"github.com/iossafari/ios-safari/internal/check/screens"
	"github.com/iossafari/ios-safari/internal/check/shards"
	"github.com/iossafari/ios-safari/internal/check/tour"
)

func mergeCommand() *cobra.Command {
	var f checkFlags
	cmd := &cobra.Command{
		Use: "merge DIR...", Short: "Make one run of the --out folders of a check's shards",
		Long: "Give the reports, the verdict and the baseline that one machine would have, from the --out folder of each\n" +
			"--shard. It refuses a set in which a shard is missing, is there twice, did not finish or is of another run.\n\n" +
			"Exit status: 0 fine, 1 problems found, 2 something could not be checked.",
		Example: "  ios-safari merge shards/* --out report --baseline keyboard-baseline.json",
		RunE:    func(_ *cobra.Command, folders []string) error { return f.merge(folders) },
	}
	f.addResultFlags(cmd.Flags())
	return cmd
}

func (f *checkFlags) merge(folders []string) error {
	if len(folders) == 0 {
		return errors.New("merge takes the --out folder of each shard, as in `ios-safari merge shards/* --out report`")
	}
	if err := refuseToWriteOver(f.files.Folder, folders); err != nil {
		return err
	}
	whole, err := shards.Read(folders)
	if err != nil {
		return err
	}
	f.method.Quick = !whole.LookedAtAll // a baseline then keeps what was not looked for
	secrets := &secret.Masker{}
	out, err := f.output(secrets, screens.Config{}, newCheckLog(secrets, f.json))
	if err != nil {
		return err
	}
	out.started = whole.Started
	result := tour.Result{Source: whole.Source}
	for i, stored := range whole.Pages {
		page, err := stored.Load(f.files.Folder != "")
		if err != nil {
			return err
		}
		out.take(&page, i+1)
		result.Pages = append(result.Pages, page)
	}
	return out.finish(result, nil)
}

func refuseToWriteOver(out string, folders []string) error {
	written, _ := os.Stat(out) // one that does not exist is the same as none
	for _, folder := range folders {
		if read, err := os.Stat(folder); err == nil && os.SameFile(read, written) {
			return fmt.Errorf("--out %s is one of the shards: give it a folder of its own", out)
		}
	}
	return nil
}
