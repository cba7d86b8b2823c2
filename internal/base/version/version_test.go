package version

import (
	"runtime/debug"
	"testing"
)

func TestEveryKindOfBuildNamesItsCommit(t *testing.T) {
	const hash = "0123456789abcdef0123456789abcdef01234567"
	for _, test := range []struct{ module, revision, linked, want string }{
		{"v1.2.0", hash, "", "v1.2.0 (commit 0123456789ab)"},
		{"v1.2.0", "", "", "v1.2.0"},
		{"v0.0.0-20260101000000-0123456789ab", "", "", "devel (commit 0123456789ab)"},
		{"v1.2.1-0.20260101000000-0123456789ab+dirty", hash, "", "devel (commit 0123456789ab, modified)"},
		{"(devel)", "", hash, "devel (commit 0123456789ab)"},
		{"(devel)", "", hash + "-dirty", "devel (commit 0123456789ab, modified)"},
		{"(devel)", "", "", "devel"},
	} {
		info := &debug.BuildInfo{Main: debug.Module{Version: test.module}}
		if test.revision != "" {
			info.Settings = []debug.BuildSetting{{Key: "vcs.revision", Value: test.revision}}
		}
		if got := describe(info, test.linked); got != test.want {
			t.Errorf("%+v: got %q", test, got)
		}
	}
}
