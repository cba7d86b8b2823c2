package gate

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"
)

// The parts of a frame's first two bytes, from RFC 6455.
const (
	opcodeBits, controlBit, continuation = 0x0f, 0x08, 0
	maskedBit, lengthBits                = 0x80, 0x7f
	length16, length64                   = 126, 127
)

// screenedSocket is a WebSocket to a server, of which the page's messages may be held back.
type screenedSocket struct {
	io.ReadCloser
	*io.PipeWriter
}

func (s screenedSocket) Close() error {
	_ = s.PipeWriter.Close() // it never fails
	return s.ReadCloser.Close()
}

// screenSocket asks holds about each message that is written to the socket that it returns.
func screenSocket(server io.ReadWriteCloser, holds func() bool) io.ReadWriteCloser {
	frames, written := io.Pipe()
	go func() { frames.CloseWithError(copyFrames(server, frames, holds)) }()
	return screenedSocket{server, written}
}

// copyFrames always passes on pings, pongs and closes, which say nothing and keep the socket open. After a message that
// was held it passes on no other, since a compressed one cannot be read without those before it.
func copyFrames(server io.Writer, frames io.Reader, holds func() bool) error {
	for held := false; ; {
		header, length, err := readFrameHeader(frames)
		if err != nil {
			return err
		}
		opcode := header[0] & opcodeBits
		isControl := opcode&controlBit != 0
		if !isControl && opcode != continuation && holds() {
			held = true
		}
		to := server
		if held && !isControl {
			to = io.Discard
		}
		if _, err := io.Copy(to, io.MultiReader(bytes.NewReader(header), io.LimitReader(frames, length))); err != nil {
			return err
		}
	}
}

// readFrameHeader gives the header as it came, and the number of bytes that follow it, those of the mask included.
func readFrameHeader(frames io.Reader) (header []byte, length int64, err error) {
	header = make([]byte, 2)
	if _, err := io.ReadFull(frames, header); err != nil {
		return nil, 0, err
	}
	length = int64(header[1] & lengthBits)
	if size := map[int64]int{length16: 2, length64: 8}[length]; size > 0 {
		var extended [8]byte
		if _, err := io.ReadFull(frames, extended[8-size:]); err != nil {
			return nil, 0, err
		}
		header = slices.Concat(header, extended[8-size:])
		length = int64(binary.BigEndian.Uint64(extended[:]))
	}
	if header[1]&maskedBit != 0 {
		length += 4
	}
	return header, length, nil
}
