package simvm

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
)

// defaultSuite is the Debian release used where the host does not name one.
const defaultSuite = "bookworm"

var packages = []string{
	"libwebkit2gtk-4.1-0", "glib-networking", "ca-certificates",
	"fonts-liberation", "fonts-dejavu-core", "fonts-noto-color-emoji", "fonts-inter", "fonts-noto-core", "fonts-noto-cjk",
	"gstreamer1.0-libav",
	"xserver-xorg-core", "xserver-xorg-input-evdev",
	"linux-image-amd64", "busybox-static", "kmod",
	// These two satisfy dependencies that would otherwise bring in initramfs-tools and systemd.
	"tiny-initramfs", "dbus-x11",
}

// leftOut is what dpkg need not unpack.
var leftOut = []string{
	"/usr/share/doc/*", "/usr/share/man/*", "/usr/share/info/*", "/usr/share/locale/*",
	"*/kernel/sound/*", "*/kernel/drivers/media/*", "*/kernel/drivers/scsi/*", "*/kernel/drivers/infiniband/*",
	"*/kernel/drivers/net/ethernet/*", "*/kernel/drivers/net/wireless/*", "*/kernel/drivers/staging/*",
	"*/drm/amd/*", "*/drm/i915/*", "*/drm/nouveau/*", "*/drm/radeon/*",
}

// bootstrapArgs is mmdebstrap's command line. It writes a tar archive to standard output, and chooses its unshare
// mode by itself for a user who is not root.
func bootstrapArgs(suite string, sources []string) []string {
	args := []string{"--variant=essential", "--include=" + strings.Join(packages, ","), "--dpkgopt=force-unsafe-io"}
	for _, pattern := range leftOut {
		args = append(args, "--dpkgopt=path-exclude="+pattern)
	}
	return slices.Concat(args, []string{"--", suite, "-"}, sources)
}

// aptSources chooses the release and where to fetch it. No sources means mmdebstrap's default.
func aptSources(ctx context.Context, mirror string) (suite string, sources []string) {
	// Where there is no apt the listing is empty, and the defaults apply.
	listing, _ := exec.CommandContext(ctx, "apt-get", "indextargets", "--format", "$(REPO_URI) $(CODENAME)",
		"Origin: Debian", "Component: main", "Identifier: Packages").Output()
	suite, sources = parseSources(string(listing))
	if mirror != "" {
		sources = []string{mirror}
	}
	return suite, sources
}

// parseSources keeps the first release in apt's listing of "URI codename" lines, with its updates.
func parseSources(listing string) (suite string, sources []string) {
	for line := range strings.Lines(listing) {
		uri, codename, _ := strings.Cut(strings.TrimSpace(line), " ")
		release, _, _ := strings.Cut(codename, "-")
		if suite == "" {
			suite = release
		}
		source := fmt.Sprintf("deb %s %s main", uri, codename)
		if release == suite && !slices.Contains(sources, source) {
			sources = append(sources, source)
		}
	}
	if suite == "" {
		return defaultSuite, nil
	}
	return suite, sources
}

// bootstrap installs Debian into the folder root. Its files belong to the caller, which the guest does not mind.
func bootstrap(ctx context.Context, args []string, root string, log io.Writer) error {
	if err := os.Mkdir(root, 0o700); err != nil {
		return err
	}
	archive, sink, err := os.Pipe()
	if err != nil {
		return err
	}
	install := command(ctx, log, "mmdebstrap", args...)
	install.Env = append(os.Environ(), "INITRD=No") // the guest starts from an initramfs of ours
	install.Stdout = sink
	unpack := command(ctx, log, "tar", "--extract", "--preserve-permissions", "--no-same-owner", "--exclude=./dev/*")
	unpack.Dir, unpack.Stdin = root, archive

	if err := errors.Join(unpack.Start(), archive.Close()); err != nil {
		return errors.Join(err, sink.Close())
	}
	installErr := errors.Join(install.Run(), sink.Close())
	unpackErr := unpack.Wait()
	if installErr != nil {
		return fmt.Errorf("mmdebstrap: %w", installErr)
	}
	if unpackErr != nil {
		return fmt.Errorf("tar: %w", unpackErr)
	}
	return nil
}

func command(ctx context.Context, log io.Writer, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stdout, cmd.Stderr = log, log
	// mmdebstrap has mounts to undo, which it does when its whole group is interrupted, as at a terminal.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGINT}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGINT) }
	return cmd
}
