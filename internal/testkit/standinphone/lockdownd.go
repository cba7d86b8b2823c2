package standinphone

import (
	"crypto/rand"
	"io"
	"maps"
	"net"
	"slices"

	"howett.net/plist"

	"github.com/iossafari/ios-safari/internal/device/iphone/lockdown"
	"github.com/iossafari/ios-safari/internal/device/iphone/plists"
	"github.com/iossafari/ios-safari/internal/device/iphone/webinspector"
)

func (p *Phone) serveLockdown(plain net.Conn) {
	for conn := plain; ; {
		request, err := plists.Read(conn, plists.MaxSmall)
		if err != nil {
			return
		}
		answer, refusal := p.lockdown(request, conn != plain)
		if refusal != "" {
			answer = plists.Dict{"Error": string(refusal)}
		}
		answer["Request"] = request.Text("Request")
		switch err = plists.Write(conn, answer, plist.XMLFormat); {
		case err != nil || refusal != "":
		case request.Text("Request") == "StartSession":
			conn, err = p.secure(plain)
		case request.Text("Request") == "StopSession":
			// Each side ends TLS, and the stream goes on without it.
			_, _ = io.Copy(io.Discard, conn)
			conn = plain
		}
		if err != nil {
			return
		}
	}
}

func (p *Phone) lockdown(request plists.Dict, inSession bool) (plists.Dict, lockdown.Refusal) {
	p.mu.Lock()
	defer p.mu.Unlock()
	switch request.Text("Request") {
	case "QueryType":
		return plists.Dict{"Type": "com.apple.mobile.lockdown"}, ""
	case "GetValue":
		return p.value(request.Text("Key"))
	case "Pair":
		return p.pair(request.Dict("PairRecord"))
	case "StartSession":
		if p.trusts == "" || request.Text("HostID") != p.trusts {
			return nil, lockdown.UnknownHost
		}
		return plists.Dict{"SessionID": rand.Text(), "EnableSessionSSL": true}, ""
	case "StopSession", "Goodbye":
		return plists.Dict{}, ""
	case "StartService":
		return p.startService(request.Text("Service"), inSession)
	}
	return nil, "UnsupportedRequest"
}

func (p *Phone) value(key string) (plists.Dict, lockdown.Refusal) {
	values := maps.Clone(p.values)
	values["PasswordProtected"] = p.habits.Locked
	switch value, known := values[key]; {
	case key == "":
		return plists.Dict{"Value": values}, ""
	case known:
		return plists.Dict{"Key": key, "Value": value}, ""
	}
	return nil, "MissingValue"
}

func (p *Phone) pair(offer plists.Dict) (plists.Dict, lockdown.Refusal) {
	switch {
	case p.habits.Locked:
		return nil, lockdown.Locked
	case p.habits.Trust == Unanswered:
		return nil, lockdown.TrustAsked
	case p.habits.Trust == Denied:
		return nil, lockdown.TrustDenied
	}
	p.trusts, p.hostCertificates = offer.Text("HostID"), slices.Concat(offer.Data("HostCertificate"), []byte("\n"),
		offer.Data("RootCertificate"))
	return plists.Dict{"EscrowBag": []byte("bag")}, ""
}

func (p *Phone) startService(name string, inSession bool) (plists.Dict, lockdown.Refusal) {
	switch {
	case !inSession:
		return nil, "NoRunningSession"
	case p.habits.Locked:
		return nil, lockdown.Locked
	case name != webinspector.Service || p.habits.TunnelOnly:
		return nil, lockdown.NoSuchService
	}
	p.lastPort++
	p.services[p.lastPort] = true
	return plists.Dict{"Service": name, "Port": p.lastPort, "EnableServiceSSL": true}, ""
}

// takePort reports whether a service waits there, which it does for one connection.
func (p *Phone) takePort(port uint16) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	defer delete(p.services, port)
	return p.services[port]
}
