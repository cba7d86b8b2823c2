// Package version tells which source this binary was built from.
package version

import (
	"debug/elf"
	"fmt"
	"hash/crc32"
	"runtime/debug"
	"strings"
)

// commit is set with the linker's -X by builds that have no git history, such as Nix's.
var commit string

// String gives the release, if there is one, and the commit: "v1.2.0 (commit 0123456789ab)".
func String() string {
	info, _ := debug.ReadBuildInfo() // every module build has it
	return describe(info, commit)
}

func describe(info *debug.BuildInfo, commit string) string {
	release, _, modified := strings.Cut(info.Main.Version, "+dirty")
	for _, setting := range info.Settings {
		if setting.Key == "vcs.revision" {
			commit = setting.Value
		}
	}
	// Go names an untagged commit v0.0.0-TIME-COMMIT, which is all that "go install" records.
	if parts := strings.Split(release, "-"); len(parts) >= 3 && commit == "" {
		commit = parts[len(parts)-1]
	}
	if !strings.HasPrefix(release, "v") || strings.Count(release, "-") >= 2 {
		release = "devel"
	}
	switch {
	case commit == "":
		return release
	case modified || strings.HasSuffix(commit, "-dirty"):
		return release + " (commit " + short(commit) + ", modified)"
	}
	return release + " (commit " + short(commit) + ")"
}

func short(commit string) string {
	return commit[:min(12, len(commit))]
}

// Build is the same for copies of one binary, and differs between two builds of one commit.
func Build() string {
	var id []byte
	if binary, err := elf.Open("/proc/self/exe"); err == nil {
		defer binary.Close()
		if note := binary.Section(".note.go.buildid"); note != nil {
			id, _ = note.Data() // the commit alone will do
		}
	}
	return fmt.Sprintf("%s build %08x", String(), crc32.ChecksumIEEE(id))
}
