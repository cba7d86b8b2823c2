package record

import (
	"bytes"
	"cmp"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/iossafari/ios-safari/internal/base/outfile"
)

// Both formats are written in pieces that can be played without the end.
var ffmpegFormats = map[string]struct {
	kind    outfile.Kind
	options string
}{
	".webm": {outfile.WebM, "-c:v libvpx -deadline realtime -cpu-used 8 -crf 10 -b:v 2M -cluster_time_limit 1000 -f webm"},
	".mp4":  {outfile.MP4, "-preset veryfast -tune zerolatency -g 40 -movflags +frag_keyframe+empty_moov+default_base_moof -f mp4"},
}

// ffmpegPatience is how long ffmpeg may take over a frame, or over the end of the file.
const ffmpegPatience = 30 * time.Second

func checkFFmpeg(path string) error {
	ending := strings.ToLower(filepath.Ext(path))
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		return fmt.Errorf("a %s video needs ffmpeg, which is not on the PATH that the phone was started with. "+
			"Install it (on Debian: apt install ffmpeg), or record a .gif, which needs nothing", ending)
	}
	return ffmpegFormats[ending].kind.Check(path)
}

// An ffmpegEncoder feeds ffmpeg at a fixed rate. If this process dies, ffmpeg sees its input end and finishes the file.
type ffmpegEncoder struct {
	cmd     *exec.Cmd
	input   *os.File
	path    string
	log     bytes.Buffer
	last    *image.RGBA
	written time.Duration
}

func startFFmpeg(path string, size image.Point) (*ffmpegEncoder, error) {
	format := ffmpegFormats[strings.ToLower(filepath.Ext(path))]
	if err := format.kind.Write(path, nil); err != nil {
		return nil, err
	}
	input := fmt.Sprintf("-loglevel error -y -probesize 32 -f rawvideo -pixel_format rgba -video_size %dx%d -framerate %d -i - ",
		size.X, size.Y, time.Second/frameTime)
	output := "-vf pad=ceil(iw/2)*2:ceil(ih/2)*2 -pix_fmt yuv420p -flush_packets 1 " + format.options
	e := &ffmpegEncoder{cmd: exec.Command("ffmpeg", slices.Concat(strings.Fields(input+output), []string{"file:" + path})...), path: path}
	frames, writer, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer frames.Close()
	e.input, e.cmd.Stdin, e.cmd.Stderr = writer, frames, &e.log
	e.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true} // an interrupt is for us, and ends its input
	if err := e.cmd.Start(); err != nil {
		writer.Close()
		return nil, fmt.Errorf("starting ffmpeg: %w", err)
	}
	return e, nil
}

func (e *ffmpegEncoder) show(frame *image.RGBA, at time.Duration) error {
	if err := e.repeatUntil(at - frameTime); err != nil {
		return err
	}
	if info, err := os.Stat(e.path); err == nil && info.Size() > maxBytes {
		return tooLarge(maxBytes)
	}
	e.last = frame
	return e.repeatUntil(at + 1)
}

func (e *ffmpegEncoder) repeatUntil(at time.Duration) error {
	for ; e.last != nil && e.written < at; e.written += frameTime {
		_ = e.input.SetWriteDeadline(time.Now().Add(ffmpegPatience)) // a pipe takes one
		if _, err := e.input.Write(e.last.Pix); err != nil {
			return fmt.Errorf("ffmpeg takes no more frames: %w", err)
		}
	}
	return nil
}

func (e *ffmpegEncoder) close(at time.Duration) error {
	feeding := cmp.Or(e.repeatUntil(at), e.input.Close())
	defer time.AfterFunc(ffmpegPatience, func() { _ = e.cmd.Process.Kill() }).Stop()
	ended := e.cmd.Wait()
	// It logs only errors. It may exit with status 0 after one, as when the disk has no room for the last piece.
	if complaint := bytes.TrimSpace(e.log.Bytes()); len(complaint) > 0 {
		return fmt.Errorf("ffmpeg failed: %.500s", complaint)
	}
	if ended != nil {
		return fmt.Errorf("ffmpeg failed: %w", ended)
	}
	return feeding
}
