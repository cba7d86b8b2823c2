package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/binary"
	"image"
	_ "image/jpeg" // the view sends both kinds
	_ "image/png"
	"os"
	"strings"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"
)

// A viewer stands in for a browser on the live view's socket. It decodes each picture, and draws none.
type viewer struct {
	socket  *websocket.Conn
	patches chan patch
	close   func()
}

type patch struct {
	image.Image
	at image.Point
}

func (s server) watch(ctx context.Context) (*viewer, error) {
	cmd := s.command(ctx, "view", "--no-open")
	printed, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, err
	}
	stop := func() { _, _ = cmd.Process.Signal(os.Interrupt), cmd.Wait() }
	address, _ := bufio.NewReader(printed).ReadString('\n') // or there is nothing to dial

	live := strings.Replace(strings.TrimSpace(address), "/?", "/live?", 1)
	socket, _, err := websocket.Dial(ctx, live, nil) //nolint:bodyclose // The socket owns it.
	if err != nil {
		stop()
		return nil, err
	}
	socket.SetReadLimit(-1)
	v := &viewer{socket, make(chan patch, 10_000), func() { _ = socket.CloseNow(); stop() }}
	go v.read(ctx)
	return v, nil
}

func (v *viewer) read(ctx context.Context) {
	const patchKind, headBytes = 1, 9
	defer close(v.patches)
	for {
		_, message, err := v.socket.Read(ctx)
		if err != nil {
			return
		}
		if message[0] != patchKind {
			continue
		}
		picture, _, err := image.Decode(bytes.NewReader(message[headBytes:]))
		if err != nil || v.send(ctx, args{"do": "seen"}) != nil {
			return
		}
		v.patches <- patch{picture, image.Pt(int(binary.BigEndian.Uint16(message[5:])), int(binary.BigEndian.Uint16(message[7:])))}
	}
}

func (v *viewer) send(ctx context.Context, input args) error {
	return wsjson.Write(ctx, v.socket, input)
}

// drain gives the number of pictures that have come since it was last called.
func (v *viewer) drain() (count int) {
	for ; len(v.patches) > 0; count++ {
		<-v.patches
	}
	return count
}
