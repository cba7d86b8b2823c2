// Package playwright tests the endpoint, and the npm package on it.
package playwright

import (
	"testing"

	"github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }
