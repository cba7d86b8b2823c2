// Package harm tests that the check changes nothing on a server, in a phone or in a tab.
package harm

import (
	"testing"

	"github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }
