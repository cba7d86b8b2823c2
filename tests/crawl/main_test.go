// Package crawl tests how the check logs in, crawls and explores, and that it does no harm.
package crawl

import (
	"testing"

	"github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestMain(m *testing.M) { e2e.Main(m) }
