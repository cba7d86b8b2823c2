// Package lockdown is a client of lockdownd, which tells what an iPhone is, and starts its services for a machine that
// it trusts.
package lockdown

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net"

	"howett.net/plist"

	"github.com/iossafari/ios-safari/internal/device/iphone/plists"
)

// Port is where lockdownd listens on the phone.
const Port = 62078

// Refusal is lockdownd's own word for why it did not do something.
type Refusal string

// The refusals that a user can do something about.
const (
	Locked        Refusal = "PasswordProtected"
	TrustAsked    Refusal = "PairingDialogResponsePending"
	TrustDenied   Refusal = "UserDeniedPairing"
	UnknownHost   Refusal = "InvalidHostID"
	NoSuchService Refusal = "InvalidService"
)

func (r Refusal) Error() string { return fmt.Sprintf("the phone answered %.80q", string(r)) }

// ErrRejected is in the error when the phone knows this machine's name, but ends TLS with its keys.
var ErrRejected = errors.New("TLS with the pair record's keys failed")

// Client is one conversation. It is not safe for concurrent use.
type Client struct{ conn net.Conn }

// New takes over a stream to Port.
func New(conn net.Conn) *Client { return &Client{conn} }

// Close ends the conversation. The services that it started stay.
func (c *Client) Close() error { return c.conn.Close() }

func (c *Client) ask(ctx context.Context, name string, request plists.Dict) (answer plists.Dict, err error) {
	request["Request"], request["Label"] = name, "ios-safari"
	err = plists.Exchange(ctx, c.conn, func() (err error) {
		if err = plists.Write(c.conn, request, plist.XMLFormat); err == nil {
			answer, err = plists.Read(c.conn, plists.MaxSmall)
		}
		return err
	})
	if refusal := answer.Text("Error"); refusal != "" {
		err = Refusal(refusal)
	}
	return answer, err
}

// Values asks for each key, and leaves out those that the phone withholds, as it does with most before a session.
func (c *Client) Values(ctx context.Context, keys ...string) (plists.Dict, error) {
	values := plists.Dict{}
	for _, key := range keys {
		answer, err := c.ask(ctx, "GetValue", plists.Dict{"Key": key})
		if _, withheld := errors.AsType[Refusal](err); err != nil && !withheld {
			return values, err
		} else if !withheld {
			values[key] = answer["Value"]
		}
	}
	return values, nil
}

// StartSession proves to the phone that this is the machine that it trusts.
func (c *Client) StartSession(ctx context.Context, record Record) error {
	answer, err := c.ask(ctx, "StartSession", plists.Dict{"HostID": record.hostID, "SystemBUID": record.systemBUID})
	if err != nil || !answer.Flag("EnableSessionSSL") {
		return err
	}
	c.conn, err = record.Secure(ctx, c.conn)
	if err == nil {
		// In TLS 1.3 a client hears that it was rejected only when it next reads.
		_, err = c.Values(ctx, "ProductVersion")
	}
	if err != nil && ctx.Err() == nil {
		return fmt.Errorf("%w: %w", ErrRejected, err)
	}
	return err
}

// Service is where a service waits for one connection.
type Service struct {
	Port   uint16
	Secure bool // it starts with TLS
}

// StartService needs a session.
func (c *Client) StartService(ctx context.Context, name string) (Service, error) {
	answer, err := c.ask(ctx, "StartService", plists.Dict{"Service": name})
	port := answer.Number("Port")
	if err == nil && (port < 1 || port > math.MaxUint16) {
		err = fmt.Errorf("the phone gave %d as the port of %s", port, name)
	}
	return Service{uint16(port), answer.Flag("EnableServiceSSL")}, err
}
