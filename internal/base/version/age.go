package version

import (
	"cmp"
	"fmt"
	"os"
	"runtime/debug"
	"slices"
	"time"
)

// Age puts builds in order. The zero value is older than any that is known.
type Age struct {
	Committed time.Time // zero for a build without git's history
	Release   [3]int    // zero for a commit that has no tag
	Installed time.Time // when the binary was written
}

// OwnAge is that of the running program.
func OwnAge() Age {
	info, _ := debug.ReadBuildInfo() // every module build has it
	age := ageOf(info)
	if binary, err := os.Stat("/proc/self/exe"); err == nil {
		age.Installed = binary.ModTime()
	}
	return age
}

func ageOf(info *debug.BuildInfo) (age Age) {
	for _, setting := range info.Settings {
		if setting.Key == "vcs.time" {
			age.Committed, _ = time.Parse(time.RFC3339, setting.Value) // Go wrote it
		}
	}
	_, _ = fmt.Sscanf(info.Main.Version, "v%d.%d.%d", &age.Release[0], &age.Release[1], &age.Release[2]) // or it has none
	return age
}

// Compare is negative if a is older than b. It goes by the best that both know, since a file's time says only when it
// was copied.
func (a Age) Compare(b Age) int {
	var byCommit, byRelease int
	if !a.Committed.IsZero() && !b.Committed.IsZero() {
		byCommit = a.Committed.Compare(b.Committed)
	}
	if a.Release != [3]int{} && b.Release != [3]int{} {
		byRelease = slices.Compare(a.Release[:], b.Release[:])
	}
	return cmp.Or(byCommit, byRelease, a.Installed.Compare(b.Installed))
}
