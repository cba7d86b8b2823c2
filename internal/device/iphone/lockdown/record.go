package lockdown

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"

	"github.com/iossafari/ios-safari/internal/device/iphone/plists"
)

// ErrBadRecord is for a pair record that cannot be used. It says no more, so that none of the record gets out.
var ErrBadRecord = errors.New("the pair record is damaged")

// Record is what a phone knows this machine by.
type Record struct {
	hostID, systemBUID string
	certificate        *tls.Certificate
}

// ParseRecord reads what usbmuxd has stored.
func ParseRecord(data []byte) (Record, error) {
	stored, _ := plists.Decode(data) // one that cannot be read has no keys either
	certificate, err := tls.X509KeyPair(stored.Data("HostCertificate"), stored.Data("HostPrivateKey"))
	if err != nil || stored.Text("HostID") == "" {
		return Record{}, ErrBadRecord
	}
	return Record{stored.Text("HostID"), stored.Text("SystemBUID"), &certificate}, nil
}

// Format keeps the record out of any message or log, whatever the verb.
func (Record) Format(f fmt.State, _ rune) { _, _ = io.WriteString(f, "(a pair record)") }

// Secure starts TLS on a stream to the phone.
func (r Record) Secure(ctx context.Context, conn net.Conn) (net.Conn, error) {
	secure := tls.Client(conn, &tls.Config{
		// The phone's certificate has no name and no public signer. It is the phone that checks who we are.
		InsecureSkipVerify:   true,
		GetClientCertificate: func(*tls.CertificateRequestInfo) (*tls.Certificate, error) { return r.certificate, nil },
	})
	return secure, secure.HandshakeContext(ctx)
}
