// Package facts holds the simulator to what iOS is known to do.
package facts

import (
	"testing"

	"github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }
