package hackios

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/testkit/standintree"
)

// paste runs the command that an error ends with, as a user would.
func paste(t *testing.T, err error) {
	t.Helper()
	fix := err.Error()[strings.LastIndex(err.Error(), "; run: ")+len("; run: "):]
	if output, err := exec.CommandContext(t.Context(), "/bin/sh", "-c", fix).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", fix, err, output)
	}
}

// onPath puts a shell script first on PATH.
func onPath(t *testing.T, name, script string) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script+"\n"), 0o755))
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
}

// onlyOnPath leaves these programs, and no others.
func onlyOnPath(t *testing.T, programs ...string) {
	dir := t.TempDir()
	for _, program := range programs {
		path, err := exec.LookPath(program)
		must(t, err)
		must(t, os.Symlink(path, filepath.Join(dir, program)))
	}
	t.Setenv("PATH", dir)
}

func hasPart(findings []Finding, part string) bool {
	return slices.ContainsFunc(findings, func(f Finding) bool { return f.Part == part && f.Fix != "" })
}

func TestTheJobMakerIsJudgedByItsStrayFile(t *testing.T) {
	tree := fetchedTree(t, standintree.Older)
	edit(t, tree, jobMaker, "for variable in", "for name in")
	wantError(t, tree.Build(t.Context(), buildOptions(t)), "LaunchDaemons/RWA_PACKED16", "pull request 7")
	_, err := tree.Guest(t.Context(), t.TempDir(), Options{})
	wantError(t, err, "pull request 7")
	wantError(t, failure(tree.Inspect("")...), "pull request 7")

	// The stray file is still there when the next build begins.
	edit(t, tree, jobMaker, "    for name in", "    for variable in")
	must(t, tree.Build(t.Context(), buildOptions(t)))
	must(t, failure(tree.Inspect("")...))
}

func TestALaterTreeIsLedFromItsIPSWToItsLoader(t *testing.T) {
	tree, err := Open(standintree.New(t, standintree.Later))
	must(t, err)
	err = tree.Build(t.Context(), buildOptions(t))
	wantError(t, err, "has not been unpacked", ipsw)
	t.Setenv("IPSW", tree.path("Makefile"))
	paste(t, err)
	must(t, tree.Build(t.Context(), buildOptions(t)))

	_, err = tree.Guest(t.Context(), t.TempDir(), Options{})
	wantError(t, err, "there is no xnuloader/loader.efi")
	wantError(t, failure(tree.Inspect("")...), "there is no xnuloader/loader.efi")
	paste(t, err)
	must(t, failure(tree.Inspect("")...))
}

func TestAFailingTimedatectlIsNamedOnlyWhereTheScriptReliesOnIt(t *testing.T) {
	onPath(t, "timedatectl", "exit 1")
	for line, relies := range map[string]bool{
		"zone=$(timedatectl show -p Timezone --value 2>/dev/null); zone=${zone:-UTC}": true,
		"zone=$(timedatectl show -p Timezone --value 2>/dev/null || true)":            false,
		"# timedatectl is not used": false,
	} {
		tree := fetchedTree(t, standintree.Newer)
		edit(t, tree, buildScript, "rm -rf root\n", "rm -rf root\n"+line+"\n")
		if hasPart(tree.Inspect(""), "timedatectl") != relies {
			t.Errorf("%s: the findings are %+v", line, tree.Inspect(""))
		}
		if relies {
			err := tree.Build(t.Context(), buildOptions(t))
			wantError(t, err, "(nothing)", "asks timedatectl for the time zone")
			paste(t, err)
		}
		must(t, tree.Build(t.Context(), buildOptions(t)))
	}
}

func TestAMissingCompilerIsNamedOnlyWhereAScriptNeedsIt(t *testing.T) {
	needs, doesNot := standintree.New(t, standintree.Later), standintree.New(t, standintree.Newer)
	unpacked := fetchedTree(t, standintree.Later)
	onlyOnPath(t)
	for dir, want := range map[string]bool{needs: true, doesNot: false, unpacked.dir: false} {
		tree, err := Open(dir)
		must(t, err)
		if hasPart(tree.Inspect(""), "cc") != want {
			t.Errorf("%s: the findings are %+v", tree.fetcher, tree.Inspect(""))
		}
		if want {
			wantError(t, tree.Build(t.Context(), buildOptions(t)), "sysimage/unpack.sh needs a C compiler")
		}
	}
}

func TestAScriptThatKnowsOnly7zIsGiven7zz(t *testing.T) {
	tree, err := Open(standintree.New(t, standintree.Newer))
	must(t, err)
	edit(t, tree, tree.fetcher, "set -e\n", "set -e\n7z | grep 24.09\n")
	onlyOnPath(t, "mktemp", "ln", "grep", "dirname", "mkdir", "touch")
	onPath(t, "7zz", "echo 7-Zip 24.09")
	paste(t, failure(tree.Inspect("")...))
	must(t, failure(tree.checkFetched()))
}
