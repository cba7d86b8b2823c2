package simvm

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/iossafari/ios-safari/internal/base/atomicdir"
)

// imageFormat is the version of what Build writes. Every earlier one must go on booting.
const imageFormat = 1

// What an image's folder holds.
const (
	manifestFile = "image.json"
	diskFile     = "debian.img"
	kernelFile   = "vmlinuz"
	earlyDir     = "early" // what the initramfs needs of Debian: busybox, and kernel modules named in loading order
)

const toolPackages = "mmdebstrap uidmap e2fsprogs debian-archive-keyring"

// ErrNoImage is wrapped by the error for a folder in which [Build] has not made an image.
var ErrNoImage = errors.New("the sim-vm image has not been built")

var modules = []string{
	"virtio_pci", "virtio-rng", "virtio_blk", "virtio_net", "virtio-gpu", "virtio_input", "evdev",
	"crc32c_generic", "ext4", "overlay",
}

// Image describes a built image.
type Image struct {
	Format int       `json:"format"`
	Built  time.Time `json:"built"`
	Suite  string    `json:"suite"`  // Debian's codename
	Recipe string    `json:"recipe"` // a hash of what was asked for, by which Build knows an image that will do
}

// BuildOptions adjust [Build]. The zero value is good.
type BuildOptions struct {
	// Mirror is where to fetch Debian: a URI or a line of sources.list. The default is the host's own sources if it
	// runs Debian, and else mmdebstrap's.
	Mirror string
	// Fresh builds even if the image would do, which brings in Debian's updates.
	Fresh bool
	// Progress receives the build's output.
	Progress io.Writer
}

// OpenImage describes the image in dir, if it is whole and this release can boot it.
func OpenImage(dir string) (Image, error) {
	var image Image
	data, err := os.ReadFile(filepath.Join(dir, manifestFile))
	if errors.Is(err, fs.ErrNotExist) {
		return image, fmt.Errorf("%w in %s", ErrNoImage, dir)
	} else if err != nil {
		return image, err
	}
	err = json.Unmarshal(data, &image)
	if image.Format > imageFormat {
		return image, fmt.Errorf("the image in %s has format %d and this release reads up to %d", dir, image.Format, imageFormat)
	}
	for _, name := range []string{diskFile, kernelFile, earlyDir} {
		_, missing := os.Stat(filepath.Join(dir, name))
		err = errors.Join(err, missing)
	}
	if err != nil {
		return image, fmt.Errorf("the image in %s is damaged: %w", dir, err)
	}
	return image, nil
}

// Build makes the Debian image in dir, which takes minutes, unless the one there will do. It does not need root.
// The old image stays until the new one is whole, and VMs and snapshots that use it keep it.
func Build(ctx context.Context, dir string, options BuildOptions) (Image, error) {
	if runtime.GOARCH != "amd64" {
		return Image{}, fmt.Errorf("sim-vm runs this very program in an amd64 guest, and this one is for %s", runtime.GOARCH)
	}
	if options.Progress == nil {
		options.Progress = io.Discard
	}
	suite, sources := aptSources(ctx, options.Mirror)
	recipe := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, suite, packages, leftOut, modules)))
	if image, err := OpenImage(dir); err == nil && image.Recipe == recipe && !options.Fresh {
		fmt.Fprintf(options.Progress, "Keeping Debian %s as installed on %s\n", suite, image.Built.Format(time.DateOnly))
		return image, nil
	}
	if err := CheckTools(); err != nil {
		return Image{}, err
	}
	image := Image{Format: imageFormat, Built: time.Now().UTC().Truncate(time.Second), Suite: suite, Recipe: recipe}
	return image, atomicdir.Replace(ctx, dir, func(draft string) error {
		root := filepath.Join(draft, "root")
		fmt.Fprintf(options.Progress, "Installing Debian %s with WebKitGTK, which takes a few minutes\n", suite)
		if err := bootstrap(ctx, bootstrapArgs(suite, sources), root, options.Progress); err != nil {
			return err
		}
		fmt.Fprintln(options.Progress, "Packing the disk")
		if err := takeBootFiles(root, draft); err != nil {
			return err
		}
		if err := pack(ctx, root, filepath.Join(draft, diskFile), options.Progress); err != nil {
			return err
		}
		manifest, err := json.Marshal(image)
		return errors.Join(err, os.RemoveAll(root), os.WriteFile(filepath.Join(draft, manifestFile), manifest, 0o600))
	})
}

// CheckTools names a program that [Build] needs and that is missing, with the command that installs it.
func CheckTools() error {
	programs := []string{"mmdebstrap", "tar", mke2fs()}
	if os.Geteuid() != 0 {
		programs = append(programs, "newuidmap")
	}
	for _, program := range programs {
		if _, err := exec.LookPath(program); err != nil {
			return fmt.Errorf("%s is not installed; run: sudo apt-get install %s", filepath.Base(program), toolPackages)
		}
	}
	return nil
}

// mke2fs is not on the PATH of Debian's users who are not root.
func mke2fs() string {
	path, _ := exec.LookPath("mke2fs")
	return cmp.Or(path, "/sbin/mke2fs")
}

// takeBootFiles moves the kernel out of root, with what the initramfs needs.
func takeBootFiles(root, dir string) error {
	target, err := os.Readlink(filepath.Join(root, "vmlinuz"))
	if err != nil {
		return err
	}
	modulesDir := filepath.Join(root, "usr/lib/modules", strings.TrimPrefix(filepath.Base(target), "vmlinuz-"))
	dependencies, err := os.ReadFile(filepath.Join(modulesDir, "modules.dep"))
	if err != nil {
		return err
	}
	early := filepath.Join(dir, earlyDir)
	err = errors.Join(
		os.MkdirAll(filepath.Join(early, "modules"), 0o700),
		os.Rename(filepath.Join(root, target), filepath.Join(dir, kernelFile)),
		os.Link(filepath.Join(root, "usr/bin/busybox"), filepath.Join(early, "busybox")),
	)
	for i, module := range loadingOrder(string(dependencies), modules) {
		name := fmt.Sprintf("%02d-%s", i, filepath.Base(module))
		err = errors.Join(err, os.Rename(filepath.Join(modulesDir, module), filepath.Join(early, "modules", name)))
	}
	return errors.Join(err, os.RemoveAll(modulesDir))
}

// loadingOrder lists the files of the wanted modules, each after those that modules.dep says it needs. A module that
// is not listed is built into the kernel.
func loadingOrder(dependencies string, wanted []string) []string {
	needs := map[string][]string{}
	for line := range strings.Lines(dependencies) {
		file, rest, _ := strings.Cut(line, ":")
		name, _, _ := strings.Cut(filepath.Base(file), ".")
		needs[name] = append([]string{file}, strings.Fields(rest)...)
	}
	var order []string
	for _, name := range wanted {
		for _, file := range slices.Backward(needs[name]) {
			if !slices.Contains(order, file) {
				order = append(order, file)
			}
		}
	}
	return order
}

// pack writes root as a sparse disk, which the guest only reads and so needs no journal or checksums.
func pack(ctx context.Context, root, disk string, log io.Writer) error {
	if err := os.WriteFile(disk, nil, 0o600); err != nil {
		return err
	}
	err := command(ctx, log, mke2fs(), "-q", "-t", "ext4", "-O", "^has_journal,^metadata_csum", "-d", root, disk, "2G").Run()
	if err != nil {
		return fmt.Errorf("mke2fs: %w", err)
	}
	return nil
}
