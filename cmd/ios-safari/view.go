package main

import (
	"fmt"
	"os"
	"os/exec"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/iossafari/ios-safari/internal/base/loopback"
	"github.com/iossafari/ios-safari/internal/front/view"
)

func viewCommand(flags *phoneFlags) *cobra.Command {
	cmd := &cobra.Command{
		Use: "view", Short: "Watch the shared phone live in your browser, and use it by hand", Args: cobra.NoArgs,
		Long: "Serve the live view on loopback until interrupted. The first line printed is its address.\n" +
			"Whoever has that address can use the phone. Being open starts no phone.",
	}
	noOpen := cmd.Flags().Bool("no-open", false, "only print the address")
	port := cmd.Flags().Uint16("port", 0, "listen on this `port`, such as one that SSH forwards (default: any free one)")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		client, chosen, err := flags.client()
		if err != nil {
			return err
		}
		phone := view.Phone{Name: chosen.Name, Spec: chosen.spec, Client: client}
		server, err := loopback.Listen("view", int(*port))
		if err != nil {
			return err
		}
		// Such a phone may be running with no daemon, and only a daemon can find it.
		if !chosen.spec.Disposable {
			if err := phone.Wake(cmd.Context()); err != nil {
				return err
			}
		}
		fmt.Fprintln(cmd.OutOrStdout(), server.Address())
		cmd.PrintErrf("This is the live view of the phone %q. Keep the address to yourself. "+
			"Ctrl-C ends the view, and not the phone.\n", chosen.Name)
		if !*noOpen {
			server.KeepToOwnUser()
			openInBrowser(server.Address())
		}
		return server.Serve(cmd.Context(), phone)
	}
	return cmd
}

// openInBrowser does nothing where there is no browser, since the address has been printed.
func openInBrowser(address string) {
	program := os.Getenv("BROWSER")
	if program == "" && os.Getenv("DISPLAY")+os.Getenv("WAYLAND_DISPLAY") != "" {
		program = "xdg-open"
	}
	browser := exec.Command(program, address)
	browser.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // Ctrl-C is not for it
	if browser.Start() == nil {
		go browser.Wait() //nolint:errcheck // As above.
	}
}
