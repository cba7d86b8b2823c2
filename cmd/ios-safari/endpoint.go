package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/iossafari/ios-safari/internal/base/loopback"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/front/endpoint"
)

type endpointFlags struct {
	port          uint16
	own, untilEOF bool
}

func endpointCommand(phone *phoneFlags) *cobra.Command {
	var f endpointFlags
	cmd := &cobra.Command{
		Use: "endpoint", Short: "Serve the shared phone's tabs to inspector clients, such as Playwright", Args: cobra.NoArgs,
		Long: "Serve the phone's tabs on loopback as ios-webkit-debug-proxy does, until interrupted. The first line printed is\n" +
			"the address. Its token is also taken as Authorization: Bearer. Whoever has it can use the phone.",
		RunE: func(cmd *cobra.Command, _ []string) error { return f.run(cmd, phone) },
	}
	cmd.Flags().Uint16Var(&f.port, "port", 0, "listen on this `port` (default: any free one)")
	cmd.Flags().BoolVar(&f.untilEOF, "until-eof", false, "also end when standard input closes, as it does when a parent process dies")
	cmd.Flags().BoolVar(&f.own, "own", false, "as --until-eof, with a new phone that ends too")
	return cmd
}

func (f *endpointFlags) run(cmd *cobra.Command, phone *phoneFlags) (err error) {
	ctx, end := context.WithCancel(cmd.Context())
	defer end()
	if f.own || f.untilEOF {
		go func() {
			_, _ = io.Copy(io.Discard, cmd.InOrStdin()) // an error is an end too
			end()
		}()
	}
	if f.own {
		phone.given.Name = fmt.Sprintf("test-%d-1", os.Getpid())
	}
	client, chosen, err := phone.client()
	if err != nil {
		return err
	}
	defer client.Close()
	server, err := loopback.Listen("endpoint", int(f.port))
	if err != nil {
		return err
	}
	proxy := endpoint.NewProxy(chosen.Settings, client)
	if f.own {
		if !chosen.spec.Can(device.Lifecycle) {
			return fmt.Errorf("the device %s cannot start afresh: use it as it stands, with iosSafari.shared or without --own",
				chosen.spec.Name)
		}
		sweepThrowaways(filepath.Dir(chosen.PhoneDir()))
		defer func() {
			_, stopping := client.Stop(context.WithoutCancel(ctx))
			err = errors.Join(err, stopping, os.RemoveAll(chosen.PhoneDir()))
		}()
		if _, err := proxy.Own(context.WithoutCancel(ctx)); err != nil {
			return err
		}
	}
	if err := proxy.Ready(ctx); err != nil {
		return err
	}
	fmt.Fprintln(cmd.OutOrStdout(), server.Address())
	if !f.own && !f.untilEOF {
		cmd.PrintErrf("This serves the phone %q. Keep the address to yourself. Ctrl-C ends the endpoint, and not the phone.\n", chosen.Name)
	}
	return server.Serve(ctx, proxy)
}
