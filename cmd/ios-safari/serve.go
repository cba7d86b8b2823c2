package main

import (
	"errors"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/iossafari/ios-safari/internal/base/version"
	"github.com/iossafari/ios-safari/internal/front/mcpserver"
	"github.com/iossafari/ios-safari/internal/tools"
)

func serveCommand(flags *phoneFlags) *cobra.Command {
	cmd := &cobra.Command{Use: "serve", Short: "Serve MCP on standard input and output", Args: cobra.NoArgs}
	set := addToolsFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		client, _, err := flags.client()
		if err != nil {
			return err
		}
		defer client.Close()
		offered := tools.All()
		if *set == "core" {
			offered = tools.Core()
		}
		return mcpserver.Serve(cmd.Context(), client, offered, version.String(), os.Stdin, os.Stdout)
	}
	return cmd
}

// toolSet is the value of --tools.
type toolSet string

func addToolsFlag(cmd *cobra.Command) *toolSet {
	set := new(toolSet("all"))
	cmd.Flags().Var(set, "tools", "which tools the server offers: all, or core for a small set")
	suggest(cmd, "tools", "all", "core")
	return set
}

func (s *toolSet) Set(value string) error {
	*s = toolSet(strings.ToLower(value))
	if *s != "all" && *s != "core" {
		return errors.New("it takes all or core")
	}
	return nil
}

func (s *toolSet) String() string { return string(*s) }
func (s *toolSet) Type() string   { return "set" }
