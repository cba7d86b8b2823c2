package inspector

import (
	"context"
	"crypto/rand"

	"github.com/iossafari/ios-safari/inspector/bplist15"
	"github.com/iossafari/ios-safari/relay"
)

// Link carries frames to and from the relay. A *relay.Client is one.
type Link interface {
	Send(ctx context.Context, frame relay.Frame) error
	Receive() (relay.Frame, error)
	Close() error
}

// RelayTransport takes over link, and speaks on it as WebKit's processes do to their daemon: each frame is a bplist15
// dictionary of a message's name and its keys. See WebKit's RemoteInspectorXPCConnection.mm and RemoteInspectorConstants.h.
func RelayTransport(link Link) Transport {
	return &relayTransport{link: link, connection: rand.Text()}
}

type relayTransport struct {
	link       Link
	connection string
}

const everyPeer = 0

func (t *relayTransport) Connection() string { return t.connection }

func (t *relayTransport) Close() error { return t.link.Close() }

func (t *relayTransport) RequestPages(ctx context.Context) error {
	return t.send(ctx, everyPeer, map[string]any{"messageName": "WIRApplicationGetListingMessage"})
}

func (t *relayTransport) Attach(ctx context.Context, page Page, sender string) error {
	return t.tell(ctx, page, "WIRSocketSetupMessage", map[string]any{
		"WIRConnectionIdentifierKey": t.connection, "WIRSenderKey": sender, "WIRMessageDataTypeChunkSupportedKey": true,
	})
}

func (t *relayTransport) Send(ctx context.Context, page Page, sender string, message []byte) error {
	return t.tell(ctx, page, "WIRSocketDataMessage", map[string]any{
		"WIRConnectionIdentifierKey": t.connection, "WIRSenderKey": sender, "WIRSocketDataKey": message,
	})
}

func (t *relayTransport) Detach(ctx context.Context, page Page, _ string) error {
	return t.tell(ctx, page, "WIRWebPageCloseMessage", map[string]any{"WIRConnectionIdentifierKey": page.Holder})
}

func (t *relayTransport) tell(ctx context.Context, page Page, name string, info map[string]any) error {
	info["WIRPageIdentifierKey"] = int64(page.ID)
	return t.send(ctx, page.Peer, map[string]any{"messageName": name, "userInfo": info})
}

func (t *relayTransport) send(ctx context.Context, peer uint32, message map[string]any) error {
	data, err := bplist15.Marshal(message)
	if err != nil {
		return err
	}
	return t.link.Send(ctx, relay.Frame{Peer: peer, Data: data})
}

func (t *relayTransport) Receive() (Update, error) {
	for {
		frame, err := t.link.Receive()
		if err != nil {
			return Update{}, err
		}
		if update, ok := updateIn(frame); ok {
			return update, nil
		}
	}
}

func updateIn(frame relay.Frame) (Update, bool) {
	if len(frame.Data) == 0 {
		return Update{Peer: frame.Peer, Gone: true}, true
	}
	// Any process in the guest can be a peer, so one unreadable message must not end the link.
	value, _ := bplist15.Unmarshal(frame.Data)
	message, _ := value.(map[string]any)
	info, _ := message["userInfo"].(map[string]any)
	switch message["messageName"] {
	case "WIRListingMessage":
		return Update{Peer: frame.Peer, Pages: parseListing(frame.Peer, info)}, true
	case "WIRRawDataMessage":
		sender, _ := info["WIRDestinationKey"].(string)
		data, _ := info["WIRRawDataKey"].([]byte)
		more := info["WIRMessageDataTypeKey"] == "WIRMessageDataTypeChunk"
		return Update{Peer: frame.Peer, Sender: sender, Message: data, More: more}, sender != ""
	}
	return Update{}, false
}

func parseListing(peer uint32, info map[string]any) []Page {
	entries, _ := info["WIRListingKey"].(map[string]any)
	var pages []Page
	for _, value := range entries {
		entry, _ := value.(map[string]any)
		text := func(key string) string {
			s, _ := entry[key].(string)
			return s
		}
		if id, ok := entry["WIRPageIdentifierKey"].(int64); ok {
			pages = append(pages, Page{
				Peer: peer, ID: uint32(id), Type: text("WIRTypeKey"),
				URL: text("WIRURLKey"), Title: text("WIRTitleKey"), Holder: text("WIRConnectionIdentifierKey"),
			})
		}
	}
	return pages
}
