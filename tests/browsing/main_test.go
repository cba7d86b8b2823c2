// Package browsing tests navigation, tabs, the network, logs, files and storage.
package browsing

import (
	"testing"

	"github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }
