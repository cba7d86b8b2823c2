package hackios

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// stageDir is in the tree for the length of a build. Its name is relative to userland/ and has no blank, because the
// scripts do not quote RC_JOBS.
const stageDir = ".ios-safari"

// BuildOptions adjust [Tree.Build].
type BuildOptions struct {
	Relay    string    // from [relay.BuildIOS]
	Log      string    // a file for the build's output, if wanted
	Progress io.Writer // receives the steps and that output, if not nil
}

// Build makes the tree's images with the relay in them, which takes minutes, and checks what went in. It adds one
// marked line to userland/build.sh, once. A tree that is not ready, or does not match, is left as it was.
func (t Tree) Build(ctx context.Context, options BuildOptions) error {
	if options.Progress == nil {
		options.Progress = io.Discard
	}
	lock, err := t.lock(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	unmet := t.unmetNeeds()
	if err := failure(slices.Concat([]Finding{t.checkScripts()}, unmet, []Finding{t.checkFetched()})...); err != nil {
		return err
	}
	script, err := t.read(buildScript)
	if err != nil {
		return err
	}
	hooked, mount, err := withHook(script)
	if err != nil {
		return fmt.Errorf("%w; the tree is unchanged", err)
	}
	files, err := newStage(options.Relay, mount)
	if err != nil {
		return err
	}
	if err := t.replaceBuildScript(script, hooked); err != nil {
		return err
	}
	if hooked != script {
		fmt.Fprintf(options.Progress, "Added one line to %s\n", t.path(buildScript))
	}

	commands := startCommands(mount)
	if err := t.runBuild(ctx, files, commands, options); err != nil {
		if ctx.Err() == nil {
			for _, need := range unmet {
				err = fmt.Errorf("%w\nA likely cause: %s; run: %s", err, need.Seen, need.Fix)
			}
		}
		return err
	}
	fmt.Fprintln(options.Progress, "Checking what went into the image")
	if err := t.checkStaged(files, commands); err != nil {
		return err
	}
	if err := failure(t.checkImage(), t.checkJobs()); err != nil {
		return err
	}
	return os.Chmod(t.path(rootImage), 0o600) // it holds the token
}

func (t Tree) runBuild(ctx context.Context, files stage, commands string, options BuildOptions) error {
	dir := t.path(path.Join("userland", stageDir))
	if err := errors.Join(os.RemoveAll(dir), os.Mkdir(dir, 0o700)); err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	err := errors.Join(files.write(filepath.Join(dir, "root")), os.WriteFile(filepath.Join(dir, "rc.jobs"), []byte(commands), 0o644))
	if err != nil {
		return err
	}
	output, whereToLook := options.Progress, ""
	if options.Log != "" {
		if err := os.MkdirAll(filepath.Dir(options.Log), 0o700); err != nil {
			return err
		}
		log, err := os.Create(options.Log)
		if err != nil {
			return err
		}
		defer log.Close()
		output, whereToLook = io.MultiWriter(log, output), "\nIts whole output is in "+options.Log
	}
	command := t.buildCommand()
	fmt.Fprintf(options.Progress, "Running %s, which can take many minutes\n", strings.Join(command, " "))
	env := []string{"REST=1", "RC_JOBS=" + stageDir + "/rc.jobs", stageVariable + "=" + stageDir + "/root"}
	if _, err := t.run(ctx, command, env, output); err != nil {
		return fmt.Errorf("%w%s", err, whereToLook)
	}
	return nil
}
