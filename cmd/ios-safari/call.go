package main

import (
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"github.com/iossafari/ios-safari/internal/base/jsontext"
	"github.com/iossafari/ios-safari/internal/base/outfile"
	"github.com/iossafari/ios-safari/internal/base/printable"
	"github.com/iossafari/ios-safari/internal/front/toolflags"
	"github.com/iossafari/ios-safari/internal/tools"
)

func callCommand(flags *phoneFlags) *cobra.Command {
	call := &cobra.Command{
		Use:   "call TOOL [--argument value]...",
		Short: "Run one tool on the shared phone",
		Long: "Run one tool on the shared phone, which stays as it is for the next call.\n\n" +
			`It prints one line: {"ok":true,"result":…} or {"ok":false,"error":"…"}.` + "\n" +
			`A picture goes to a file, which the line names as "image".`,
		Example: "  ios-safari call open_url localhost:3000\n  ios-safari call keyboard_check --selector '#email'",
		// An unknown tool's flags are unknown too, and are not what is wrong.
		FParseErrWhitelist:         cobra.FParseErrWhitelist{UnknownFlags: true},
		SuggestionsMinimumDistance: 2,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return cmd.Help()
			}
			hint := "`ios-safari call --help` lists them"
			if similar := cmd.SuggestionsFor(args[0]); len(similar) > 0 {
				hint = "did you mean " + strings.Join(similar, " or ") + "?"
			}
			return printFailure(cmd, fmt.Errorf("there is no tool %q: %s", args[0], hint))
		},
	}
	call.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return printFailure(cmd, fmt.Errorf("%w: see `%s --help`", err, cmd.CommandPath()))
	})
	image := call.PersistentFlags().String("image", "", "write the result's picture to this `file`, not into the state folder")
	for _, tool := range tools.All() {
		cmd, arguments := toolflags.Command(tool)
		cmd.RunE = func(cmd *cobra.Command, words []string) error {
			args, err := arguments(words)
			if err != nil {
				return printFailure(cmd, err)
			}
			line, status, err := callTool(cmd, flags, args, *image)
			if err != nil {
				return printFailure(cmd, err)
			}
			return line.print(cmd.OutOrStdout(), status)
		}
		call.AddCommand(cmd)
	}
	return call
}

// callLine is what call prints.
type callLine struct {
	OK     bool   `json:"ok"`
	Error  string `json:"error,omitempty"`
	Result any    `json:"result,omitempty"`
	Image  string `json:"image,omitempty"`
	Notice string `json:"notice,omitempty"`
}

func callTool(cmd *cobra.Command, flags *phoneFlags, args json.RawMessage, image string) (line callLine, status exitStatus, err error) {
	if image != "" {
		if err := imageFile.Check(image); err != nil {
			return line, 0, fmt.Errorf("--image: %w", err)
		}
	}
	client, phone, err := flags.client()
	if err != nil {
		return line, 0, err
	}
	defer client.Close()
	result, err := client.Call(cmd.Context(), tools.NewRequest(cmd.Name(), args),
		func(message string) { cmd.PrintErrln(printable.Line(message)) })
	if err != nil {
		return line, 0, err
	}

	line = callLine{OK: !result.IsError, Result: json.RawMessage(result.Text), Notice: result.Notice}
	if result.Plain {
		line.Result = result.Text
	}
	if result.IsError {
		line.Error = cmd.Name() + " did not pass"
	}
	if result.IsError || result.Problems {
		status = exitProblems
	}
	if result.Untested {
		line.Error, status = cmd.Name()+" could not be run to its end", exitCouldNotRun
	}
	line.Image = image
	switch {
	case result.PNG == nil:
		line.Image = ""
	case image == "":
		line.Image = filepath.Join(phone.PhoneDir(), cmd.Name()+".png")
		err = renameio.WriteFile(line.Image, result.PNG, 0o600)
	default:
		err = imageFile.Write(image, result.PNG)
	}
	return line, status, err
}

// imageFile may also be what a shell's user names in place of a file, such as a pipe or /dev/null.
var imageFile = outfile.PNG.Shared()

func printFailure(cmd *cobra.Command, err error) error {
	return callLine{Error: err.Error()}.print(cmd.OutOrStdout(), exitCouldNotRun)
}

// print returns what ends the command with that status.
func (l callLine) print(out io.Writer, status exitStatus) error {
	text, err := jsontext.Compact(l)
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintf(out, "%s\n", printable.Document(text)); err != nil || status == 0 {
		return err
	}
	return status
}
