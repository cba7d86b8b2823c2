// Package simulator tests how closely the simulator follows iOS.
package simulator

import (
	"testing"

	"github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }
