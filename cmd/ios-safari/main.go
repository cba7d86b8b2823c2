// Command ios-safari shows what a page does in iOS Safari, from a shell or as an MCP server.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/iossafari/ios-safari/internal/sim"
)

// exitStatus ends a command that has already said all there is to say.
type exitStatus int

const (
	exitProblems    exitStatus = 1 // a check or an assertion found problems
	exitCouldNotRun exitStatus = 2
)

func (e exitStatus) Error() string { return fmt.Sprintf("exit status %d", int(e)) }

func main() {
	sim.RunIfChild()
	// A picture of the screen is 11 MB, and the default would let as much again pile up beside each.
	debug.SetGCPercent(25)
	os.Exit(run())
}

func run() int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	err := rootCommand().ExecuteContext(ctx)
	if err == nil {
		return 0
	}
	if status, ok := errors.AsType[exitStatus](err); ok {
		return int(status)
	}
	fmt.Fprintln(os.Stderr, "ios-safari:", err)
	return int(exitCouldNotRun)
}

func rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:   "ios-safari",
		Short: "See what a page does in iOS Safari, above all when the keyboard comes up",
		Long: "See what a page does in iOS Safari, above all when the keyboard comes up.\n\n" +
			"With no command, and standard input that is not a terminal, it serves MCP.",
		Args:          cobra.NoArgs,
		SilenceUsage:  true,
		SilenceErrors: true,
		Version:       versionText(),
		// Some tools have a --name of their own. Before "call", it is the phone's.
		TraverseChildren: true,
	}
	flags := addPhoneFlags(root)
	serve := serveCommand(flags)
	root.Flags().AddFlagSet(serve.Flags())
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if term.IsTerminal(int(os.Stdin.Fd())) {
			return cmd.Help()
		}
		return serve.RunE(cmd, args)
	}
	root.AddCommand(
		serve,
		checkCommand(flags),
		mergeCommand(),
		runCommand(flags),
		publishable(viewCommand(flags)),
		endpointCommand(flags),
		pauseCommand(flags),
		resumeCommand(flags),
		doctorCommand(flags),
		buildImageCommand(flags),
		callCommand(flags),
		setupCommand(flags),
		phonesCommand(flags),
		stopCommand(flags),
		versionCommand(),
		daemonCommand(),
	)
	return root
}
