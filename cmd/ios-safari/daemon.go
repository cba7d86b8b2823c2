package main

import (
	"context"
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/front/daemon"
	"github.com/iossafari/ios-safari/internal/front/endpoint"
	"github.com/iossafari/ios-safari/internal/front/live"
	"github.com/iossafari/ios-safari/internal/phone"
	"github.com/iossafari/ios-safari/internal/tools"
)

func daemonCommand() *cobra.Command {
	return &cobra.Command{
		Use: "daemon", Short: "Own a phone for the commands that share it", Hidden: true, Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx, quit := context.WithCancel(cmd.Context())
			defer quit()
			open := func(settings device.Settings, history phone.History) (daemon.Phone, error) {
				return openPhone(settings, history, quit)
			}
			return daemon.Serve(ctx, os.Stdin, os.Stdout, open)
		},
	}
}

func openPhone(settings device.Settings, history phone.History, quit func()) (daemon.Phone, error) {
	d, err := openDevice(settings)
	if err != nil {
		return nil, err
	}
	session := tools.NewSession(settings, d)
	session.Keeper().History = history
	server, err := endpoint.Start(session, settings, quit)
	if err != nil {
		return nil, errors.Join(err, session.Close())
	}
	return watchedPhone{session, settings.Name, server}, nil
}

// watchedPhone is a daemon.Phone.
type watchedPhone struct {
	*tools.Session
	name     string
	endpoint *endpoint.Server
}

func (p watchedPhone) Close() error { return errors.Join(p.endpoint.Close(), p.Session.Close()) }

func (p watchedPhone) Watch(ctx context.Context, stream *daemon.Stream) {
	live.Serve(ctx, p.Session, p.name, stream)
}
