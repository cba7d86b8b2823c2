package inspector

import "context"

// Transport carries inspector messages to and from a phone's processes, in whatever envelope the route to that phone
// needs. [RelayTransport] is the one for the relay. Its methods must be safe for concurrent use.
//
// A sender is a name that the [Client] makes for one attachment, because answers do not say which page they are from.
type Transport interface {
	// Connection is what a listing has in [Page.Holder] while this transport is attached to the page.
	Connection() string
	// RequestPages asks every process for its listing.
	RequestPages(ctx context.Context) error
	// Attach asks for a page. Safari does not acknowledge it, and ignores it while the page is held.
	// See receivedSetupMessage in WebKit's RemoteInspectorCocoa.mm.
	Attach(ctx context.Context, page Page, sender string) error
	// Send passes one whole JSON message to an attached page.
	Send(ctx context.Context, page Page, sender string, message []byte) error
	// Detach frees a page from the connection in page.Holder, which may be another one than this.
	Detach(ctx context.Context, page Page, sender string) error
	// Receive waits for the next update. It has one caller, and an error is final.
	Receive() (Update, error)
	// Close ends the connection, and with it a waiting Receive.
	Close() error
}

// Update is news from one process: a message if it has a Sender, and otherwise all that the process now lists.
type Update struct {
	Peer  uint32
	Pages []Page
	Gone  bool // the process has ended or disconnected

	Sender  string // of the attachment that the message is for
	Message []byte
	More    bool // the message goes on in the next update for this sender
}
