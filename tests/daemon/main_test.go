// Package daemon tests the daemon with several clients, under load, and when its parts die.
package daemon

import (
	"testing"

	"github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }
