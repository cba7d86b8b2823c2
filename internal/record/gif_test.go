package record

import (
	"image"
	"image/color"
	"image/gif"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"
)

func TestAGIFIsWholeAfterEachFrameAndHoldsOnlyWhatChanged(t *testing.T) {
	path, screen := filepath.Join(t.TempDir(), "video.gif"), image.Rect(0, 0, 200, 400)
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	decode := func() *gif.GIF {
		file, err := os.Open(path)
		must(err)
		defer file.Close()
		video, err := gif.DecodeAll(file)
		must(err)
		return video
	}
	encoder, err := startGIF(path, screen.Size())
	must(err)
	dotted := image.NewRGBA(screen)
	dotted.Set(100, 300, color.White)

	must(encoder.show(image.NewRGBA(screen), 0))
	if frames := len(decode().Image); frames != 1 {
		t.Errorf("a video that was cut off has %d frames", frames)
	}
	must(encoder.show(image.NewRGBA(screen), 200*time.Millisecond))
	must(encoder.show(dotted, 500*time.Millisecond))
	must(encoder.close(501 * time.Millisecond))

	video := decode()
	if !slices.Equal(video.Delay, []int{50, 2}) {
		t.Fatalf("the frames last %v hundredths", video.Delay)
	}
	patch := video.Image[1]
	if red, _, _, _ := patch.At(100, 300).RGBA(); red < 0xf000 || patch.Rect.Dy() > screen.Dy()/4 {
		t.Errorf("the second frame covers %v, and its dot has %x of red", patch.Rect, red)
	}
}
