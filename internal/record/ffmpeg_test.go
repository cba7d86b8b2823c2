package record

import (
	"fmt"
	"image"
	"math/rand"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// A limit on the size of its files gives the real ffmpeg the failed write of a full disk, here in its last piece.
func TestAVideoWhoseEndCannotBeWrittenIsNoSuccess(t *testing.T) {
	program, err := exec.LookPath("ffmpeg")
	if err != nil {
		t.Skip("ffmpeg is not installed")
	}
	folder := t.TempDir()
	limited := fmt.Sprintf("#!/bin/sh\ntrap '' XFSZ\nulimit -f $BLOCKS\nexec %q \"$@\"\n", program)
	if err := os.WriteFile(filepath.Join(folder, "ffmpeg"), []byte(limited), 0o700); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", folder)
	noise := image.NewRGBA(image.Rect(0, 0, 64, 64))
	rand.New(rand.NewSource(1)).Read(noise.Pix)
	for _, name := range []string{"a.mp4", "a.webm"} {
		for blocks, whole := range map[string]bool{"2": false, "unlimited": true} {
			t.Setenv("BLOCKS", blocks)
			video, err := startFFmpeg(filepath.Join(t.TempDir(), name), noise.Rect.Size())
			if err != nil {
				t.Fatal(err)
			}
			if err := video.show(noise, 0); err != nil {
				t.Fatal(err)
			}
			if err := video.close(time.Second / 4); (err == nil) != whole {
				t.Errorf("%s with %s blocks ended with %v", name, blocks, err)
			}
		}
	}
}
