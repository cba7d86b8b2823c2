package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/iossafari/ios-safari/internal/front/setup"
)

func setupCommand(flags *phoneFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use: "setup", Short: "Register the server with the MCP clients that are installed", Args: cobra.NoArgs,
		Long: "Register the server with Claude Code, Claude Desktop, Cursor, Windsurf, Devin Desktop, VS Code, Codex and Hermes.\n" +
			"With --skill, install instead a skill file that teaches their agents to use this program from a shell.\n\n" +
			"It shows each change and asks first, and keeps a backup. Settings such as --device and --hackios,\n" +
			"from flags or from the environment, become the server's arguments.",
	}
	var opts setup.Options
	cmd.Flags().BoolVar(&opts.DryRun, "dry-run", false, "show the changes and make none")
	cmd.Flags().BoolVar(&opts.Skill, "skill", false, "install the skill for agents that use a shell, and register no server")
	cmd.Flags().BoolVarP(&opts.Yes, "yes", "y", false, "do not ask")
	cmd.Flags().StringSliceVar(&opts.Clients, "client", nil, "only these, installed or not: "+strings.Join(setup.ClientIDs(), ", "))
	suggest(cmd, "client", setup.ClientIDs()...)
	set := addToolsFlag(cmd)
	cmd.MarkFlagsMutuallyExclusive("skill", "tools")
	cmd.RunE = func(cmd *cobra.Command, _ []string) (err error) {
		opts.Command, err = lastingPath()
		if err != nil {
			return err
		}
		opts.Flags, err = flags.arguments()
		if err != nil {
			return err
		}
		if settings, err := flags.settings(); err == nil && os.Getenv("XDG_STATE_HOME") != "" {
			opts.State = settings.State
		}
		if cmd.Flags().Changed("tools") {
			opts.Flags = append(opts.Flags, "--tools", set.String())
		}
		return setup.Run(opts, cmd.InOrStdin(), cmd.OutOrStdout())
	}
	return cmd
}

// lastingPath is the path that this program was run by. Unlike the file behind it, that
// outlasts an upgrade through a link, and includes a wrapper such as Nix's.
func lastingPath() (string, error) {
	path, err := exec.LookPath(os.Args[0])
	if err != nil {
		return "", err
	}
	if strings.Contains(path, "/go-build") {
		return "", errors.New("`go run` makes a temporary program: run `make build` or `go install ./cmd/ios-safari`, and set up with that")
	}
	return filepath.Abs(path)
}
