// Package standinphone stands in for iPhones on a cable, and for the usbmuxd in front of them. It speaks usbmux,
// lockdown, TLS and webinspectord's messages, and is as awkward as phones are reported to be. Its grammar is held to
// clients that others wrote. Its behaviour is a model: no iPhone was compared with it.
package standinphone

import (
	"context"
	"sync"
	"time"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/internal/device/iphone/plists"
)

// Trust is what the owner has done about the phone's question whether to trust this computer.
type Trust int

// The answers.
const (
	Trusted Trust = iota
	Unanswered
	Denied
)

// Habits are how a phone stands and behaves. The zero value is an unlocked phone of iOS 16 that is ready for use.
type Habits struct {
	Locked        bool // it pairs with nobody, and starts no service
	Trust         Trust
	InspectorOff  bool // it hangs up on the inspector after TLS
	InspectorMute bool // Web Inspector is off as pymobiledevice3 meets it: silence after TLS
	TunnelOnly    bool // lockdown does not know the inspector's service, as Appium holds of iOS 18
	// AutoLock is how long the screen stays on from now, whatever scripts do. Then the phone is Locked, and its tabs sleep.
	AutoLock time.Duration
	Booting  int           // it hangs up on so many connections to the inspector first
	Gate     time.Duration // a connection to the inspector hangs until so long after the one before it began
	// Recent gives the protocol of iOS 26.4: no Page.navigate, two events fewer, and a target for the frame.
	// Its WebKit also ends a tab that is told to set a cookie while one of its frames is of another site.
	Recent bool
	// NeedsFinger is for a Safari that raises no keyboard for a script, even under a user gesture.
	NeedsFinger bool
}

// Phone is one stand-in. It is safe for concurrent use.
type Phone struct {
	UDID   string
	values plists.Dict

	mu               sync.Mutex
	habits           Habits
	trusts           string          // the HostID that it is paired with
	hostCertificates []byte          // by which it knows that host, as PEM
	services         map[uint16]bool // the ports that wait for a connection
	lastPort         uint16
	lastBegan        time.Time // of a connection to the inspector
	connections      int
	locking          *time.Timer
	safari           safari
}

// New makes a phone that is paired with nobody, and on which Safari has no tab.
func New(udid, productType, version string) *Phone {
	return &Phone{
		UDID: udid, services: map[uint16]bool{}, lastPort: 49151,
		values: plists.Dict{
			"DeviceName": "Stand-in " + udid[len(udid)-4:], "DeviceClass": "iPhone", "ProductType": productType, "ProductVersion": version,
			"UniqueDeviceID": udid, "WiFiAddress": "02:00:00:00:00:01", "DevicePublicKey": devicePublicKey(),
		},
		safari: safari{
			frontends: map[*frontend]bool{}, holders: map[uint32]*holder{}, closedAt: map[uint32]time.Time{}, asked: map[uint32][]string{},
		},
	}
}

// Set changes the phone's habits from now on.
func (p *Phone) Set(habits Habits) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.habits = habits
	p.safari.locked = false
	p.safari.wakeFront()
	if p.locking != nil {
		p.locking.Stop()
	}
	if habits.AutoLock > 0 {
		p.locking = time.AfterFunc(habits.AutoLock, p.lockScreen)
	}
}

func (p *Phone) lockScreen() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.habits.Locked, p.safari.locked = true, true
}

// ResetTrust makes the phone forget the computer, which keeps its pair record.
func (p *Phone) ResetTrust() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.trusts = ""
}

// Connections counts those that were made to the inspector.
func (p *Phone) Connections() int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.connections
}

// RunSafari puts a real WebKit behind the phone's inspector, until that transport is closed.
func (p *Phone) RunSafari(webkit inspector.Transport) error {
	p.mu.Lock()
	p.safari.webkit = webkit
	p.mu.Unlock()
	go p.hearWebKit(webkit)
	return webkit.RequestPages(context.Background())
}
