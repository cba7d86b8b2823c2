package browser

import "fmt"

// version is what makes the engine pass for one release of Safari.
type version struct {
	userAgent string
	features  map[string]bool // WebKit's switches, by identifier
	script    string          // runs in each frame after the shim, and before the page's scripts
}

func versionNamed(name string) (version, error) {
	if name != "" {
		return version{}, fmt.Errorf("there is no Safari %q", name)
	}
	return version{userAgent: "Mozilla/5.0 (iPhone; CPU iPhone OS 16_5 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) " +
		"Version/16.5 Mobile/15E148 Safari/604.1"}, nil
}
