// Package compat knows which release of Safari on an iPhone brought each feature of JavaScript and CSS.
package compat

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// Version is a release of Safari, in order of time.
type Version int

const (
	// Oldest is the Safari of the device ios. The table has only what came after it.
	Oldest Version = 16_05
	// LateGestures is the first Safari after WebKit's pull requests 68146, for the clipboard, and 54143, for windows. That
	// they ship in it is inferred from their dates.
	LateGestures Version = 27_00
	// Never is the version of what no released Safari has in a tab on an iPhone.
	Never Version = math.MaxInt32
)

// Choices are the versions that a user can choose. One with no minor number is that year's first release.
func Choices() []string { return []string{"16.5", "17", "18", "26", "27"} }

// Choose reads one of the Choices as a user may type it.
func Choose(text string) (Version, error) {
	version, err := ParseVersion(strings.TrimSpace(text))
	if err != nil || !slices.Contains(Choices(), version.String()) {
		return 0, fmt.Errorf("there is no Safari %q to choose: the versions are %s", text, strings.Join(Choices(), ", "))
	}
	return version, nil
}

// Nearest is the newest of the Choices that is no newer than this version, or else the oldest.
func (v Version) Nearest() string {
	for _, choice := range slices.Backward(Choices()) {
		if version, _ := ParseVersion(choice); version <= v {
			return choice
		}
	}
	return Oldest.String()
}

// ParseVersion reads what String writes, and also a minor number of 0.
func ParseVersion(text string) (Version, error) {
	if text == Never.String() {
		return Never, nil
	}
	whole, fraction, _ := strings.Cut(text, ".")
	major, err := strconv.ParseUint(whole, 10, 8)
	if err != nil {
		return 0, err
	}
	minor, err := strconv.ParseUint("0"+fraction, 10, 6)
	return Version(major*100 + minor), err
}

func (v Version) String() string {
	if v == Never {
		return "never"
	}
	return strings.TrimSuffix(fmt.Sprintf("%d.%d", v/100, v%100), ".0")
}

// UserAgent is what that Safari sends from an iPhone.
func (v Version) UserAgent() string {
	system := min(v, 18_06) // Safari 26 stopped telling the version of iOS
	return fmt.Sprintf("Mozilla/5.0 (iPhone; CPU iPhone OS %d_%d like Mac OS X) AppleWebKit/605.1.15 (KHTML, like Gecko) "+
		"Version/%d.%d Mobile/15E148 Safari/604.1", system/100, system%100, v/100, v%100)
}
