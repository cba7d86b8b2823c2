package standinphone

import (
	"crypto"
	"crypto/rand"
	"crypto/rsa"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net"
	"sync"
	"time"

	"howett.net/plist"

	"github.com/iossafari/ios-safari/internal/device/iphone/plists"
)

// must is for what fails only through a mistake in this package.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// identity is a key with a certificate that it has signed itself, and that names nobody, as a pair record's do not.
type identity struct {
	key         *rsa.PrivateKey
	certificate []byte
}

func newIdentity() identity {
	key := must(rsa.GenerateKey(rand.Reader, 2048))
	blank := &x509.Certificate{NotAfter: time.Now().AddDate(10, 0, 0), IsCA: true, BasicConstraintsValid: true}
	return identity{key, must(x509.CreateCertificate(rand.Reader, blank, blank, &key.PublicKey, key))}
}

// Keys take long to make, so all phones share one, and so do all the pairings made here.
var deviceIdentity, hostIdentity = sync.OnceValue(newIdentity), sync.OnceValue(newIdentity)

func armoured(kind string, der []byte) []byte {
	return pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})
}

func devicePublicKey() []byte {
	return armoured("RSA PUBLIC KEY", x509.MarshalPKCS1PublicKey(&deviceIdentity().key.PublicKey))
}

func recordOf(host identity, hostID string) []byte {
	certificate, key := armoured("CERTIFICATE", host.certificate), armoured("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(host.key))
	return must(plist.Marshal(plists.Dict{
		"HostID": hostID, "SystemBUID": systemBUID, "WiFiMACAddress": "02:00:00:00:00:01", "EscrowBag": []byte("bag"),
		"HostCertificate": certificate, "HostPrivateKey": key, "RootCertificate": certificate, "RootPrivateKey": key,
		"DeviceCertificate": armoured("CERTIFICATE", deviceIdentity().certificate),
	}, plist.XMLFormat))
}

// Pair does what the system's daemon does once Trust is tapped.
func (d *Usbmuxd) Pair(phone *Phone) {
	phone.mu.Lock()
	phone.trusts, phone.hostCertificates = rand.Text(), armoured("CERTIFICATE", hostIdentity().certificate)
	record := recordOf(hostIdentity(), phone.trusts)
	phone.mu.Unlock()
	d.Store(phone.UDID, record)
}

// RecordWithOtherKeys has the name by which the phone knows this computer, and keys that it has not been given.
func (p *Phone) RecordWithOtherKeys() []byte {
	p.mu.Lock()
	defer p.mu.Unlock()
	return recordOf(deviceIdentity(), p.trusts)
}

// secure takes a client that shows a key of the pairing: some show the host's, and some the root's.
func (p *Phone) secure(conn net.Conn) (net.Conn, error) {
	p.mu.Lock()
	known := p.hostCertificates
	p.mu.Unlock()
	own := deviceIdentity()
	secure := tls.Server(conn, &tls.Config{
		Certificates: []tls.Certificate{{Certificate: [][]byte{own.certificate}, PrivateKey: own.key}},
		ClientAuth:   tls.RequireAnyClientCert, SessionTicketsDisabled: true,
		VerifyConnection: func(state tls.ConnectionState) error {
			shown, _ := state.PeerCertificates[0].PublicKey.(interface{ Equal(crypto.PublicKey) bool })
			for block, rest := pem.Decode(known); block != nil && shown != nil; block, rest = pem.Decode(rest) {
				if paired, err := x509.ParseCertificate(block.Bytes); err == nil && shown.Equal(paired.PublicKey) {
					return nil
				}
			}
			return errors.New("not a key of the pairing")
		},
	})
	return secure, secure.Handshake()
}
