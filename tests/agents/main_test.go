// Package agents tests whole jobs as an agent does them, and the commands that the manual shows.
package agents

import (
	"testing"

	"github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }
