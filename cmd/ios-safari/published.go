package main

import (
	"errors"
	"io"
	"net"
	"os"
	"strconv"

	"github.com/spf13/cobra"
)

// publishable gives the view its flag for a container. An engine brings a published port to the container's own
// address, where the view does not listen. The view still asks for its token, and answers only as localhost.
func publishable(view *cobra.Command) *cobra.Command {
	published := view.Flags().Uint16("published", 0, "in a container, answer on this `port`, published as 127.0.0.1:PORT:PORT")
	view.MarkFlagsMutuallyExclusive("port", "published")
	view.PreRunE = func(cmd *cobra.Command, _ []string) error {
		if *published == 0 {
			return nil
		}
		// The image sets this, and so does Podman.
		if os.Getenv("container") == "" {
			return errors.New("--published is for a container: here it would open the view to the network. Use --port")
		}
		port := strconv.Itoa(int(*published))
		return errors.Join(forwardToLoopback(port), cmd.Flags().Lookup("port").Value.Set(port), cmd.Flags().Set("no-open", "true"))
	}
	return view
}

// forwardToLoopback passes on what comes to a port of this machine's other addresses, for as long as the process lives.
func forwardToLoopback(port string) error {
	addresses, err := net.InterfaceAddrs()
	if err != nil {
		return err
	}
	for _, address := range addresses {
		own, ok := address.(*net.IPNet)
		if !ok || !own.IP.IsGlobalUnicast() {
			continue
		}
		listener, err := net.Listen("tcp", net.JoinHostPort(own.IP.String(), port))
		if err != nil {
			return err
		}
		go func() {
			for outer, err := listener.Accept(); err == nil; outer, err = listener.Accept() {
				go passOn(outer, net.JoinHostPort("127.0.0.1", port))
			}
		}()
	}
	return nil
}

func passOn(outer net.Conn, to string) {
	defer outer.Close()
	inner, err := net.Dial("tcp", to)
	if err != nil {
		return
	}
	go func() {
		defer inner.Close()
		_, _ = io.Copy(inner, outer) // either end may hang up
	}()
	_, _ = io.Copy(outer, inner)
}
