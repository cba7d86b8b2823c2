package live

import (
	"io"
	"slices"
	"testing"
	"time"
)

// said is a viewer that sends these messages and leaves.
type said []string

func (s *said) Send([]byte) error { return nil }

func (s *said) Receive() ([]byte, error) {
	if len(*s) == 0 {
		return nil, io.EOF
	}
	message := (*s)[0]
	*s = (*s)[1:]
	return []byte(message), nil
}

func TestInputWaitsInOrderUnlessThePersonStopsIt(t *testing.T) {
	left := false
	v := &viewer{leave: func() { left = true }, credits: make(chan struct{}, 2), link: &said{
		`{"do":"down"}`, `{"do":"stop"}`, `{"do":"move"}`, `{"do":"seen"}`, `{"do":"seen"}`, `{"do":"seen"}`, `{"do":"up"}`,
		`not JSON`, `{"do":"down"}`,
	}}
	waiting := make(chan input, maxWaiting)
	v.listen(t.Context(), waiting)
	close(waiting)
	var got []string
	for in := range waiting {
		got = append(got, in.Do)
	}
	if !slices.Equal(got, []string{"move", "up"}) || len(v.credits) != 2 || !left {
		t.Errorf("%q wait, %d pictures may be sent, and left is %v", got, len(v.credits), left)
	}
}

func TestOnlyAPersonsWishStartsADaemon(t *testing.T) {
	for message, want := range map[string]bool{
		`{"do":"start"}`: true, `{"do":"open","text":"localhost"}`: true, `{"do":"pause"}`: true,
		`{"do":"seen"}`: false, `{"do":"move"}`: false, `start`: false,
	} {
		if Wakes([]byte(message)) != want {
			t.Errorf("%s: want %v", message, want)
		}
	}
}

func TestAViewersNumbersAreKeptOnTheScreenAndWithinAMinute(t *testing.T) {
	for given, want := range map[float64]float64{-3: 0, 0.12345: 0.123, 1: 0.999, 1e300: 0.999} {
		if got := fraction(given); got != want {
			t.Errorf("%g gives %g, want %g", given, got, want)
		}
	}
	for ms, want := range map[float64]time.Duration{-1: 0, 250: 250 * time.Millisecond, 1e300: time.Minute} {
		if got := (input{MS: ms}).since(); got != want {
			t.Errorf("%g ms gives %s, want %s", ms, got, want)
		}
	}
}
