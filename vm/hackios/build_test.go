package hackios

import (
	"archive/tar"
	"context"
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"howett.net/plist"

	"github.com/iossafari/ios-safari/internal/testkit/standintree"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got error %v, want one with %q", err, part)
		}
	}
}

func fetchedTree(t testing.TB, layout string) Tree {
	t.Helper()
	tree, err := Open(standintree.Fetched(t, layout))
	must(t, err)
	return tree
}

// buildOptions have any file as the relay: nothing here can run the real one.
func buildOptions(t testing.TB) BuildOptions {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, "relay"), []byte("the relay"), 0o600))
	return BuildOptions{Relay: filepath.Join(dir, "relay"), Log: filepath.Join(dir, "logs", "build.log")}
}

func edit(t testing.TB, tree Tree, name, old, replacement string) {
	t.Helper()
	text, err := tree.read(name)
	if err != nil || !strings.Contains(text, old) {
		t.Fatalf("%s lacks %q (%v)", name, old, err)
	}
	must(t, os.WriteFile(tree.path(name), []byte(strings.ReplaceAll(text, old, replacement)), 0o755))
}

// contents is every file of the tree, after its mode.
func contents(t testing.TB, tree Tree) map[string]string {
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(tree.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		must(t, err)
		info, err := entry.Info()
		text, _ := tree.read(name)
		files[name] = info.Mode().String() + text
		return err
	}))
	return files
}

// packed is the files of the small image, which the stand-in tree makes with tar.
func packed(t testing.TB, tree Tree) stage {
	image, err := os.Open(tree.path(rootImage))
	must(t, err)
	defer image.Close()
	files := stage{}
	for archive := tar.NewReader(image); ; {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return files
		}
		must(t, err)
		content, err := io.ReadAll(archive)
		must(t, err)
		files["/"+strings.TrimSuffix(header.Name, "/")] = stagedFile{content, os.FileMode(header.Mode)}
	}
}

func TestBuildPacksTheRelayAndItsJob(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o002))
	for layout, volume := range map[string]string{standintree.Older: "redwood", standintree.Newer: "other", standintree.Later: "redwood"} {
		tree, options, progress := fetchedTree(t, layout), buildOptions(t), new(strings.Builder)
		edit(t, tree, buildScript, "redwood=", volume+"=")
		options.Progress = progress
		must(t, tree.Build(t.Context(), options))

		image, mount := packed(t, tree), "/"+volume
		var job map[string]any
		_, err := plist.Unmarshal(image[mount+"/LaunchDaemons/ios-safari.relay.plist"].content, &job)
		must(t, err)
		want := map[string]any{
			"Label": "ios-safari.relay", "MachServices": map[string]any{"com.apple.webinspector": true}, "RunAtLoad": true,
			"KeepAlive": true, "StandardOutPath": "/dev/console", "StandardErrorPath": "/dev/console",
			"ProgramArguments": []any{
				mount + "/bin/ios-safari-relay", "--listen", "0.0.0.0:27753", "--peers", "com.apple.webinspector",
				"--token-file", mount + "/etc/ios-safari.token",
			},
		}
		if !reflect.DeepEqual(job, want) {
			t.Errorf("%s: the job is %v", layout, job)
		}
		token, err := tree.token()
		must(t, err)
		for name, want := range (stage{
			"/bin/ios-safari-relay": {[]byte("the relay"), 0o755},
			"/etc/ios-safari.token": {[]byte(token + "\n"), 0o600},
			"/etc/rc.jobs":          {[]byte(mount + "/bin/net_test show dhcp en0 waitaddr en0 90\n"), 0o644},
			"/" + appleJob:          {},
		}) {
			if got := image[mount+name]; !reflect.DeepEqual(got, want) {
				t.Errorf("%s: %s holds %q with mode %o", layout, name, got.content, got.mode)
			}
		}
		if mode := image[mount+"/LaunchDaemons/com.apple.trustd.plist"].mode; mode != 0o644 {
			t.Errorf("%s: an on-demand job has mode %o", layout, mode)
		}
		log, err := os.ReadFile(options.Log)
		must(t, err)
		if !strings.Contains(progress.String(), string(log)) || !strings.Contains(string(log), "packed "+volume) ||
			strings.Contains(string(log), "common: building for qemu-virt") != (layout == standintree.Older) {
			t.Errorf("%s: the log is %q and the progress %q", layout, log, progress)
		}
		for _, finding := range tree.Inspect(options.Relay) {
			if finding.Fix != "" {
				t.Errorf("%s: after a build, %+v", layout, finding)
			}
		}
	}
}

func TestHookIsOneLineThatCanBeRepeatedAndUndone(t *testing.T) {
	tree := fetchedTree(t, standintree.Newer)
	must(t, os.Chmod(tree.path(buildScript), 0o750))
	before := contents(t, tree)[buildScript]
	for range 2 {
		must(t, tree.Build(t.Context(), buildOptions(t)))
		if after := contents(t, tree)[buildScript]; after != strings.Replace(before, "python3 ../tools", hookLine+"python3 ../tools", 1) {
			t.Fatalf("the script has become:\n%s", after)
		}
	}
	if tree.has("userland/" + stageDir) {
		t.Error("the stage is left in the tree")
	}

	must(t, exec.CommandContext(t.Context(), tree.path(buildScript)).Run())
	_, err := tree.Guest(t.Context(), t.TempDir(), Options{})
	wantError(t, err, "last built without the relay", "ios-safari build-image")

	for _, want := range []bool{true, false} {
		if removed, err := tree.Unhook(t.Context()); err != nil || removed != want || contents(t, tree)[buildScript] != before {
			t.Errorf("Unhook gave %v, %v, and left:\n%s", removed, err, contents(t, tree)[buildScript])
		}
	}
}

func TestTreeThatDoesNotMatchIsLeftAlone(t *testing.T) {
	const packing = "python3 ../tools/apfs/mkapfs.py"
	for _, test := range []struct{ file, old, replacement, want string }{
		{buildScript, "-o root.apfs", "-o small.apfs", "has 0 unindented lines"},
		{buildScript, packing, "\t" + packing, "has 0 unindented lines"},
		{buildScript, "set -e\n", "mkapfs=1 ./mkapfs.py -o root.apfs b=root\n", "has 2 unindented lines"},
		{buildScript, packing, "true &&\n" + packing, "continues the line before"},
		{buildScript, "\n", "\r\n", "userland/build.sh has Windows line ends"},
		{runScript, "\n", "\r\n", "qemu/run-ios.sh has Windows line ends"},
	} {
		tree := fetchedTree(t, standintree.Older)
		edit(t, tree, test.file, test.old, test.replacement)
		before := contents(t, tree)
		wantError(t, tree.Build(t.Context(), buildOptions(t)), test.want)
		if !maps.Equal(before, contents(t, tree)) {
			t.Errorf("%s: the tree has changed", test.want)
		}
	}
}

func TestBuildThatGoesWrongIsNoSuccess(t *testing.T) {
	const packing = `echo "userland: packing"`
	for _, test := range []struct{ old, replacement, want string }{
		{packing, "echo no compiler; exit 3", "(exit status 3), saying:\nno compiler\nIts whole output is in"},
		{packing, "exit 0", "the hook in userland/build.sh did not run"},
		{packing, "touch -d yesterday root.apfs; python3() { false; }", "did not pack it"},
		{"${RC_JOBS:-rc.jobs}", "rc.jobs", "took no notice of RC_JOBS"},
		{packing, "cp root/LaunchDaemons/{com.apple.webinspectord,moved}.plist", "moved.plist claims com.apple.webinspector"},
		{packing, "rm root/bin/net_test", "has no bin/net_test"},
	} {
		tree := fetchedTree(t, standintree.Newer)
		edit(t, tree, buildScript, test.old, test.replacement)
		wantError(t, tree.Build(t.Context(), buildOptions(t)), test.want)
	}
}

// cancelOnNumber ends a build when its script prints a process's id.
type cancelOnNumber struct {
	cancel func()
	pid    chan int
}

func (c cancelOnNumber) Write(data []byte) (int, error) {
	if pid, err := strconv.Atoi(strings.TrimSpace(string(data))); err == nil {
		c.pid <- pid
		c.cancel()
	}
	return len(data), nil
}

func TestCancelledBuildLeavesNothingRunning(t *testing.T) {
	tree, options := fetchedTree(t, standintree.Newer), buildOptions(t)
	edit(t, tree, buildScript, "set -e", "sleep 600 & echo $!; wait")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	watcher := cancelOnNumber{cancel, make(chan int, 1)}
	options.Progress = watcher
	wantError(t, tree.Build(ctx, options), "was cut short")
	program := "/proc/" + strconv.Itoa(<-watcher.pid) + "/exe"
	eventually(t, "the script's child to end", func() bool {
		_, err := os.Readlink(program)
		return err != nil
	})
}

func TestOpenSaysWhatIsMissing(t *testing.T) {
	for name, want := range map[string]string{
		".": "no such file", "qemu": "has no qemu/run-ios.sh", "userland": "check out hackios-xnu-userland", "sysimage": "layout is not known",
	} {
		dir := standintree.New(t, standintree.Newer)
		must(t, os.RemoveAll(filepath.Join(dir, name)))
		_, err := Open(dir)
		wantError(t, err, want)
	}
}

// The fixes are run as a user would paste them.
func TestFixesMendWhatInspectFinds(t *testing.T) {
	tree, err := Open(standintree.New(t, standintree.Older))
	must(t, err)
	edit(t, tree, runScript, "\n", "\r\n")
	must(t, os.Chmod(tree.path(olderBuild), 0o644))
	for _, want := range []string{"common/build.sh cannot be read and run", "Windows line ends", "has not been fetched"} {
		err := failure(tree.Inspect("")...)
		wantError(t, err, want)
		paste(t, err)
	}
	wantError(t, failure(tree.Inspect("")...), "has not been built")
	must(t, os.Remove(tree.path("ios165/cache/dyld_shared_cache_arm64.07")))
	wantError(t, tree.Build(t.Context(), buildOptions(t)), "has 42 of the 43 files")
}

func TestInspectWarnsOfAPrebuiltLoaderAndAnOldRelay(t *testing.T) {
	for layout, want := range map[string]string{standintree.Older: "pull request 6", standintree.Newer: "do not start iOS"} {
		tree, options := fetchedTree(t, layout), buildOptions(t)
		must(t, os.Mkdir(tree.path("prebuilt"), 0o755))
		must(t, os.WriteFile(tree.path("prebuilt/loader.efi"), nil, 0o644))
		must(t, tree.Build(t.Context(), options))
		must(t, os.WriteFile(options.Relay, []byte("a newer relay"), 0o600))
		var warnings []string
		for _, finding := range tree.Inspect(options.Relay) {
			if finding.Fix != "" && finding.Advisory {
				warnings = append(warnings, finding.Seen)
			}
		}
		if len(warnings) != 2 || !strings.Contains(warnings[0], want) || !strings.Contains(warnings[1], "another release") {
			t.Errorf("%s: the warnings are %q", layout, warnings)
		}
	}
}
