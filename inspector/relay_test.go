package inspector_test

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/inspector"
	"github.com/iossafari/ios-safari/inspector/bplist15"
	"github.com/iossafari/ios-safari/relay"
)

// The simulator writes its frames with our own encoder, so it would agree with any mistake in it. These helpers spell
// frames as iOS 16.5 does, without that encoder: keys in no order, and zeros after the stated length.

func sized(marker byte, size int) string {
	if size < 15 {
		return string([]byte{marker | byte(size)})
	}
	return string([]byte{marker | 15}) + integer(size)
}

func integer(n int) string {
	if n < 128 {
		return string([]byte{0x10, 0x80 | byte(n)})
	}
	return string([]byte{0x11, byte(n), 0x80 | byte(n>>8)})
}

func text(s string) string { return sized(0x70, len(s)) + s }

// dictionary takes each key followed by its spelt value.
func dictionary(pairs ...string) string {
	var keys, values strings.Builder
	for i := 0; i < len(pairs); i += 2 {
		keys.WriteString(text(pairs[i]))
		values.WriteString(pairs[i+1])
	}
	return sized(0xD0, len(pairs)/2) + keys.String() + values.String()
}

func framed(root string) []byte {
	header := binary.LittleEndian.AppendUint64([]byte("bplist15\x13"), uint64(22+len(root))|1<<63)
	return append(header, "\x12\x00\x00\x00\x00"+root...)
}

func listing(entries ...string) []byte {
	return framed(dictionary("userInfo", dictionary(
		"WIRAutomationAvailabilityKey", text("WIRAutomationAvailabilityUnknown"),
		"WIRRemoteAutomationEnabledKey", "\x08",
		"WIRListingKey", dictionary(entries...),
	), "messageName", text("WIRListingMessage")))
}

func entry(id int, title, url string, more ...string) string {
	return dictionary(append([]string{
		"WIRTitleKey", text(title), "WIRTypeKey", text("WIRTypeWebPage"), "WIRURLKey", text(url), "WIRPageIdentifierKey", integer(id),
	}, more...)...)
}

// scriptedLink stands for iOS, which cannot be had in a test.
type scriptedLink struct{ from, to []relay.Frame }

func (l *scriptedLink) Close() error { return nil }

func (l *scriptedLink) Send(_ context.Context, frame relay.Frame) error {
	l.to = append(l.to, frame)
	return nil
}

func (l *scriptedLink) Receive() (frame relay.Frame, err error) {
	if len(l.from) == 0 {
		return frame, io.EOF
	}
	frame, l.from = l.from[0], l.from[1:]
	return frame, nil
}

func TestFramesAreAsLongAsSafarisOwn(t *testing.T) {
	// The lengths that the headers of iOS 16.5's messages give.
	for length, frame := range map[int][]byte{
		39:  framed(dictionary("messageName", text("syn"))),
		179: listing(),
		268: listing("1", entry(1, "", "about:blank")),
	} {
		again := must(bplist15.Marshal(must(bplist15.Unmarshal(frame))))
		if len(frame) != length || len(again) != length {
			t.Errorf("%q has %d bytes, and %d when we write it; want %d", frame, len(frame), len(again), length)
		}
	}
}

func TestFramesSpeltAsSafariDoesAreRead(t *testing.T) {
	var crowd []string
	var crowded []inspector.Page
	for id := 120; id < 136; id++ {
		crowd = append(crowd, fmt.Sprint(id), entry(id, "", "about:blank"))
		crowded = append(crowded, inspector.Page{Peer: 3, ID: uint32(id), Type: inspector.WebPage, URL: "about:blank"})
	}
	data := func(kind string) []byte {
		return framed(dictionary("userInfo", dictionary(
			"WIRRawDataKey", "\x42{}", "WIRDestinationKey", text("us"), "WIRMessageDataTypeKey", text(kind),
		), "messageName", text("WIRRawDataMessage")))
	}
	for name, c := range map[string]struct {
		frame []byte
		want  inspector.Update
	}{
		"no pages": {listing(), inspector.Update{Peer: 3}},
		"a held page": {
			listing("7", entry(7, "Smörgås 🥪", "https://example.com/", "WIRConnectionIdentifierKey", text("other"))),
			inspector.Update{Peer: 3, Pages: []inspector.Page{
				{Peer: 3, ID: 7, Type: inspector.WebPage, URL: "https://example.com/", Title: "Smörgås 🥪", Holder: "other"},
			}},
		},
		"sixteen pages": {listing(crowd...), inspector.Update{Peer: 3, Pages: crowded}},
		"a message":     {data("WIRMessageDataTypeFull"), inspector.Update{Peer: 3, Sender: "us", Message: []byte("{}")}},
		"a chunk":       {data("WIRMessageDataTypeChunk"), inspector.Update{Peer: 3, Sender: "us", Message: []byte("{}"), More: true}},
		"a last chunk":  {data("WIRMessageDataTypeFinalChunk"), inspector.Update{Peer: 3, Sender: "us", Message: []byte("{}")}},
	} {
		transport := inspector.RelayTransport(&scriptedLink{from: []relay.Frame{
			{Peer: 3, Data: framed(dictionary("messageName", text("syn")))},
			{Peer: 4, Data: []byte("not a property list")},
			{Peer: 3, Data: append(c.frame, make([]byte, 2*len(c.frame))...)},
			{Peer: 3},
		}})
		got := must(transport.Receive())
		slices.SortFunc(got.Pages, func(a, b inspector.Page) int { return int(a.ID) - int(b.ID) })
		if !reflect.DeepEqual(got, c.want) {
			t.Errorf("%s: got %+v, want %+v", name, got, c.want)
		}
		if last := must(transport.Receive()); !last.Gone || last.Peer != 3 {
			t.Errorf("%s: an empty frame gave %+v", name, last)
		}
	}
}

func TestMessagesToSafariHaveTheKeysThatWebKitReads(t *testing.T) {
	link := &scriptedLink{}
	transport := inspector.RelayTransport(link)
	page := inspector.Page{Peer: 3, ID: 7, Holder: "other"}
	err := errors.Join(transport.RequestPages(t.Context()), transport.Detach(t.Context(), page, "us"),
		transport.Attach(t.Context(), page, "us"), transport.Send(t.Context(), page, "us", []byte("{}")))
	if err != nil {
		t.Fatal(err)
	}
	id, ours := integer(7), text(transport.Connection())
	message := func(name string, info ...string) []byte {
		return framed(dictionary("messageName", text(name), "userInfo", dictionary(info...)))
	}
	want := []relay.Frame{
		{Peer: 0, Data: framed(dictionary("messageName", text("WIRApplicationGetListingMessage")))},
		{Peer: 3, Data: message("WIRWebPageCloseMessage", "WIRConnectionIdentifierKey", text("other"), "WIRPageIdentifierKey", id)},
		{Peer: 3, Data: message("WIRSocketSetupMessage", "WIRConnectionIdentifierKey", ours,
			"WIRMessageDataTypeChunkSupportedKey", "\x09", "WIRPageIdentifierKey", id, "WIRSenderKey", text("us"))},
		{Peer: 3, Data: message("WIRSocketDataMessage", "WIRConnectionIdentifierKey", ours,
			"WIRPageIdentifierKey", id, "WIRSenderKey", text("us"), "WIRSocketDataKey", "\x42{}")},
	}
	if !reflect.DeepEqual(link.to, want) {
		t.Errorf("sent %v\nwant %v", link.to, want)
	}
}
