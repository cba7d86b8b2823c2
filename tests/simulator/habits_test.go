package simulator

import (
	"bytes"
	"testing"
	"time"

	"github.com/iossafari/ios-safari/inspector/bplist15"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
	"github.com/iossafari/ios-safari/keyboard"
	"github.com/iossafari/ios-safari/relay"
)

// The host is only proved against Safari's awkward habits if the simulator has them.
func TestTheSimulatorPadsItsMessagesAndIgnoresASecondSetup(t *testing.T) {
	OnlyOnSim(t)
	simulator := StartSimulator(t, keyboard.IPhoneX())
	link, err := relay.Dial(t.Context(), simulator.RelayAddr(), simulator.Token())
	if err != nil {
		t.Fatal(err)
	}
	defer link.Close()
	defer time.AfterFunc(time.Minute, func() { _ = link.Close() }).Stop()
	tell := func(name string, info Args) {
		data, _ := bplist15.Marshal(Args{"messageName": name, "userInfo": info})
		if err := link.Send(t.Context(), relay.Frame{Data: data}); err != nil {
			t.Fatal(err)
		}
	}
	next := func(name string) Args {
		for {
			frame, err := link.Receive()
			if err != nil {
				t.Fatal(err)
			}
			if !bytes.HasSuffix(frame.Data, make([]byte, 100)) {
				t.Errorf("a message has no padding: %q", frame.Data)
			}
			if message, _ := bplist15.Unmarshal(frame.Data); message.(Args)["messageName"] == name {
				return message.(Args)["userInfo"].(Args)
			}
		}
	}
	if listed := next("WIRListingMessage")["WIRListingKey"].(Args); len(listed) > 0 {
		t.Errorf("a phone that has just started lists %v", listed)
	}
	go func() { _ = link.OpenURL(t.Context(), ServePage(t, "")) }()
	var page any
	for page == nil {
		for _, entry := range next("WIRListingMessage")["WIRListingKey"].(Args) {
			page = entry.(Args)["WIRPageIdentifierKey"]
		}
	}
	for _, frontend := range []string{"first", "second"} {
		tell("WIRSocketSetupMessage", Args{"WIRPageIdentifierKey": page, "WIRConnectionIdentifierKey": frontend, "WIRSenderKey": frontend})
	}
	tell("WIRSocketDataMessage", Args{"WIRPageIdentifierKey": page, "WIRSocketDataKey": []byte(`{"id":77,"method":"Browser.enable"}`)})
	for answered := false; !answered; {
		message := next("WIRRawDataMessage")
		answered = bytes.Contains(message["WIRRawDataKey"].([]byte), []byte(`"id":77`))
		if message["WIRDestinationKey"] != "first" {
			t.Fatalf("the second frontend got %s", message["WIRRawDataKey"])
		}
	}
}
