package version

import (
	"runtime/debug"
	"testing"
	"time"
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

func TestAnOlderBuildIsOlderHoweverLateItWasInstalled(t *testing.T) {
	build := func(module, committed string, installed int64) Age {
		age := ageOf(&debug.BuildInfo{
			Main: debug.Module{Version: module}, Settings: []debug.BuildSetting{{Key: "vcs.time", Value: committed}},
		})
		age.Installed = time.Unix(installed, 0)
		return age
	}
	const may, june = "2026-05-01T00:00:00Z", "2026-06-01T00:00:00Z"
	for name, pair := range map[string][2]Age{
		"commits":                  {build("v1.2.0", may, 9), build("v0.0.0-20260601000000-0123456789ab", june, 1)},
		"releases, by go install":  {build("v1.9.0", "", 9), build("v1.10.0", "", 1)},
		"edits of one commit":      {build("v1.2.0+dirty", may, 1), build("v1.2.0+dirty", may, 2)},
		"a client that tells none": {{}, build("(devel)", "", 1)},
	} {
		if older, newer := pair[0], pair[1]; older.Compare(newer) >= 0 || newer.Compare(older) <= 0 {
			t.Errorf("%s: %+v is not before %+v", name, older, newer)
		}
	}
}
