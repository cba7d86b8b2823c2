package deadline

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestTheShorterOfTwoLimitsHoldsAndIsNamed(t *testing.T) {
	for _, limits := range [][2]time.Duration{{time.Second, time.Hour}, {time.Hour, time.Second}, {0, time.Second}, {time.Second, 0}} {
		synctest.Test(t, func(t *testing.T) {
			call, endCall := Within(t.Context(), limits[0])
			defer endCall()
			step, endStep := Within(call, limits[1])
			defer endStep()
			if err := Pause(step, time.Minute); !errors.Is(err, context.DeadlineExceeded) || err.Error() != "gave up after 1s" {
				t.Errorf("%v: got %v", limits, err)
			}
		})
	}
}

func TestACleanUpGoesOnWithoutHoldingUpItsCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := Within(t.Context(), 5*time.Second)
		defer cancel()
		start, finished := time.Now(), make(chan error)
		err := Undo(ctx, time.Minute, func(ctx context.Context) error {
			finished <- Pause(ctx, 45*time.Second)
			return nil
		})
		if took := time.Since(start); !errors.Is(err, context.DeadlineExceeded) || took != 5*time.Second+grace {
			t.Errorf("got %v after %s", err, took)
		}
		if err := <-finished; err != nil {
			t.Errorf("the clean-up was cut short: %v", err)
		}
	})
}

func TestAQuickCleanUpGivesItsResultAfterItsCallerHasEnded(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		cancel()
		got, err := CleanUp(ctx, time.Minute, func(ctx context.Context) (int, error) { return 7, Pause(ctx, time.Millisecond) })
		if got != 7 || err != nil {
			t.Errorf("got %d, %v", got, err)
		}
	})
}
