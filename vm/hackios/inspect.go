package hackios

import (
	"bytes"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"

	"github.com/kballard/go-shellquote"
)

// cacheParts is how many files the dyld shared cache of iOS 16.5 has.
const cacheParts = 43

const (
	jobMaker = "userland/mkjobs.py"
	strayJob = "RWA_PACKED16" // the one file that a faulty jobMaker writes every on-demand job to
)

// Finding is the state of one part of a tree.
type Finding struct {
	Part     string // "scripts", "cc", "timedatectl", "iOS files", "launchd jobs", "loader", "hook", "image" or "relay"
	Seen     string
	Fix      string // a shell command; empty when all is well
	Advisory bool   // the guest may work without the fix
}

// Inspect says how far the tree is from booting with the relay, and changes nothing. If relay is the program from
// [relay.BuildIOS] and not empty, the image's is compared with it.
func (t Tree) Inspect(relay string) []Finding {
	image := t.checkImage()
	findings := []Finding{t.checkScripts()}
	if image.Fix != "" {
		findings = append(findings, t.unmetNeeds()...)
	}
	findings = append(findings, t.checkFetched(), t.checkJobs(), t.checkLoader(), t.checkHook(), image)
	if image.Fix == "" && relay != "" {
		findings = append(findings, t.checkRelay(relay))
	}
	return findings
}

// failure is the first finding that must be fixed, as an error.
func failure(findings ...Finding) error {
	for _, f := range findings {
		if f.Fix != "" && !f.Advisory {
			return fmt.Errorf("%s; run: %s", f.Seen, f.Fix)
		}
	}
	return nil
}

// glob takes no character of the tree's own path for a pattern.
func (t Tree) glob(pattern string) []string {
	names, _ := fs.Glob(os.DirFS(t.dir), pattern) // the patterns are ours, and well formed
	return names
}

func (t Tree) rebuild() string {
	return shellquote.Join("ios-safari", "build-image", "--hackios", t.dir)
}

// update is the fix for a fault of the tree itself.
func (t Tree) update() string { return shellquote.Join("git", "-C", t.dir, "pull") }

func (t Tree) checkScripts() Finding {
	f := Finding{Part: "scripts"}
	for _, name := range []string{t.buildCommand()[0], buildScript, t.starter} {
		text, err := t.read(name)
		info, statErr := os.Stat(t.path(name))
		switch {
		case err != nil || statErr != nil || info.Mode()&0o100 == 0:
			f.Seen, f.Fix = name+" cannot be read and run", shellquote.Join("chmod", "u+rx", t.path(name))
			return f
		case strings.Contains(text, "\r\n"):
			f.Seen = name + " has Windows line ends (CRLF), which bash cannot run"
			f.Fix = shellquote.Join("find", t.dir, "-maxdepth", "3", "-type", "f", "(", "-name", "*.sh", "-o", "-name", "*.py", ")",
				"-exec", "sed", "-i", `s/\r$//`, "{}", "+")
			return f
		}
	}
	f.Seen = fmt.Sprintf("built by %s, started by %s", strings.Join(t.buildCommand(), " "), t.starter)
	return f
}

func (t Tree) checkFetched() Finding {
	f := Finding{Part: "iOS files", Fix: t.fetchCommand()}
	got, source := "fetched", ""
	if strings.HasSuffix(t.fetcher, unpackScript) {
		got, source = "unpacked", ". This tree downloads nothing: get "+ipsw+" from Apple, and put its path in IPSW"
	}
	for _, name := range []string{"rootfs/usr/lib", "cryptex-app"} {
		if !t.has(path.Join(t.files, name)) {
			f.Seen = fmt.Sprintf("iOS has not been %s, or not to the end: there is no %s/%s%s", got, t.files, name, source)
			return f
		}
	}
	if parts := len(t.glob(t.files + "/*/dyld_shared_cache_arm64*")); parts < cacheParts {
		f.Seen = fmt.Sprintf("%s has %d of the %d files of the dyld shared cache", t.files, parts, cacheParts)
		f.Advisory = t.files == newerFiles // whose revisions may keep it elsewhere
		return f
	}
	return Finding{Part: f.Part, Seen: got + " into " + t.files}
}

// checkJobs judges by what the last build left. The text of mkjobs.py cannot tell: mended, it has a loop much like the faulty one.
func (t Tree) checkJobs() Finding {
	f := Finding{Part: "launchd jobs", Seen: "no build has shown the known fault of " + jobMaker}
	if stray := path.Join(stagedRoot, jobsDir, strayJob); t.has(stray) {
		f.Seen = fmt.Sprintf("the last build left %s, and so a guest with no network: %s reuses `name` in its loop over %s among the "+
			"on-demand jobs. Rename that loop's variable, as pull request 7 of hackios-xnu-userland does", stray, jobMaker, strayJob)
		f.Fix = "${EDITOR:-vi} " + shellquote.Join(t.path(jobMaker)) + " && " + t.rebuild()
	}
	return f
}

func (t Tree) checkLoader() Finding {
	f := Finding{Part: "loader"}
	starter, _ := t.read(t.starter) // checkScripts reports one that cannot be read
	makeLoader := shellquote.Join("make", "-C", t.dir, "loader")
	switch {
	case t.has(builtLoader):
		f.Seen = "built here"
	case t.starter == renamedRun || strings.Contains(starter, "make loader"):
		f.Seen, f.Fix = fmt.Sprintf("there is no %s, and %s does not start iOS without that loader", builtLoader, t.starter), makeLoader
	case !t.has("prebuilt/loader.efi"):
		f.Seen = "left to the tree's scripts"
	case t.files == olderFiles:
		f.Seen = "the tree boots its prebuilt loader, which left the screen black before pull request 6 of hackios-xnu-kernel"
		f.Fix, f.Advisory = t.update()+" && "+t.rebuild(), true
	default:
		f.Seen, f.Fix, f.Advisory = "not built, and the later revisions do not start iOS with the prebuilt one", makeLoader, true
	}
	return f
}

func (t Tree) checkHook() Finding {
	script, _ := t.read(buildScript) // checkScripts reports one that cannot be read
	switch hooked, _, err := withHook(script); {
	case err != nil:
		return Finding{Part: "hook", Seen: err.Error(), Fix: "${EDITOR:-vi} " + shellquote.Join(t.path(buildScript))}
	case hooked == script:
		return Finding{Part: "hook", Seen: "in " + buildScript}
	}
	return Finding{Part: "hook", Seen: "not in " + buildScript + " yet, which has a place for it"}
}

func (t Tree) checkImage() Finding {
	f := Finding{Part: "image", Fix: t.rebuild()}
	staged := func(name string) string { return path.Join(stagedRoot, name) }
	switch rival := t.rivalJob(); {
	case !t.has(rootImage) || !t.has(systemImage):
		f.Seen = fmt.Sprintf("the tree has not been built: %s or %s is missing", rootImage, systemImage)
	case !t.has(staged(relayFile)) || !t.has(staged(relayJob)) || !t.has(staged(tokenFile)):
		f.Seen = "the tree was last built without the relay"
	case t.newer(staged(tokenFile), rootImage):
		f.Seen = fmt.Sprintf("%s is older than what it should hold: the last build did not pack it", rootImage)
	case rival != "":
		f.Seen, f.Fix = fmt.Sprintf("%s claims %s, which the relay must hold", rival, inspectorService), t.update()
	case !t.has(staged(netTool)):
		f.Seen, f.Fix = fmt.Sprintf("the image has no %s, which starts the guest's network", netTool), t.update()
	default:
		return Finding{Part: f.Part, Seen: "built with the relay, its job and its token"}
	}
	return f
}

func (t Tree) checkRelay(program string) Finding {
	ours, _ := os.ReadFile(program)
	theirs, err := os.ReadFile(t.path(path.Join(stagedRoot, relayFile)))
	if err != nil || !bytes.Equal(ours, theirs) {
		return Finding{Part: "relay", Seen: "the image's is from another release or compiler", Fix: t.rebuild(), Advisory: true}
	}
	return Finding{Part: "relay", Seen: "the image's is this release's"}
}
