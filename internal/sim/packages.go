package sim

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/iossafari/ios-safari/internal/sim/gtk"
	"github.com/iossafari/ios-safari/internal/sim/looks"
	"github.com/iossafari/ios-safari/internal/sim/xvfb"
)

// Package is a system package that the simulated phone needs.
type Package struct {
	Name     string // the same on Debian 12 and Ubuntu 22.04 and 24.04
	Provides string
}

// Missing lists the packages that this machine lacks.
func Missing() []Package {
	var missing []Package
	if !hasLibrary(gtk.Library) {
		missing = append(missing, Package{"libwebkit2gtk-4.1-0", "WebKitGTK"})
	}
	if !hasLibrary("dri/swrast_dri.so") || !hasLibrary("libGLX_mesa.so.0") || !hasLibrary("libEGL_mesa.so.0") {
		missing = append(missing, Package{"libgl1-mesa-dri", "Mesa's software OpenGL"},
			Package{"libglx-mesa0", "Mesa's GLX"}, Package{"libegl-mesa0", "Mesa's EGL"})
	}
	if _, err := exec.LookPath("Xvfb"); err != nil {
		missing = append(missing, Package{"xvfb", "an X server with no monitor"})
	}
	if _, err := exec.LookPath("cc"); err != nil {
		missing = append(missing, Package{"gcc", "a C compiler for the relay"}, Package{"libc6-dev", "C headers"})
	}
	return missing
}

// InstallCommand is the shell command that installs the packages.
func InstallCommand(packages []Package) string {
	words := []string{"sudo", "apt-get", "install"}
	if os.Geteuid() == 0 {
		words = words[1:]
	}
	for _, p := range packages {
		words = append(words, p.Name)
	}
	return strings.Join(words, " ")
}

func checkPackages() error {
	missing := Missing()
	if len(missing) == 0 {
		return nil
	}
	var lacks []string
	for _, p := range missing {
		lacks = append(lacks, p.Provides)
	}
	return fmt.Errorf("the simulated phone needs %s; on Debian or Ubuntu, run: %s",
		strings.Join(lacks, ", "), InstallCommand(missing))
}

func hasLibrary(name string) bool { return findLibrary(name) != "" }

// findLibrary looks where the loader would, since loading WebKit into the host would cost it tens of megabytes.
func findLibrary(name string) string {
	dirs := append(filepath.SplitList(cmp.Or(os.Getenv(xvfb.OwnPrefix+"LD_LIBRARY_PATH"), os.Getenv("LD_LIBRARY_PATH"))),
		"/usr/lib/*-linux-gnu", "/usr/lib64", "/usr/lib", "/usr/local/lib")
	for _, dir := range dirs {
		if found, _ := filepath.Glob(filepath.Join(dir, name)); len(found) > 0 {
			return found[0]
		}
	}
	return ""
}

// MissingLooks lists the fonts and codecs that this machine lacks. The phone starts without them, but text may wrap
// otherwise than on other machines or be blank, and videos may not play.
func MissingLooks() []Package {
	var missing []Package
	for _, font := range []struct {
		file string
		Package
	}{
		{"LiberationSans-Regular.ttf", Package{"fonts-liberation", "Helvetica and Times"}},
		{"Inter-Regular.?tf", Package{"fonts-inter", "the system's font"}},
		{"DejaVuSansMono.ttf", Package{"fonts-dejavu-core", "Menlo and Verdana"}},
		{"NotoSansThai-Regular.ttf", Package{"fonts-noto-core", "Arabic, Hindi, Thai and other scripts"}},
		{"NotoSansCJK-Regular.ttc", Package{"fonts-noto-cjk", "Chinese, Japanese and Korean"}},
		{"NotoColorEmoji.ttf", Package{"fonts-noto-color-emoji", "emoji"}},
	} {
		// A package that names its own folders brings all the fonts.
		if !hasFont(font.file) && os.Getenv(looks.FoldersVariable) == "" {
			missing = append(missing, font.Package)
		}
	}
	if !hasLibrary("gstreamer-1.0/libgstlibav.so") && os.Getenv(xvfb.OwnPrefix+"GST_PLUGIN_SYSTEM_PATH_1_0") == "" {
		missing = append(missing, Package{"gstreamer1.0-libav", "H.264 and AAC"}, Package{"gstreamer1.0-plugins-bad", "HLS"})
	}
	return missing
}

func hasFont(file string) bool {
	return slices.ContainsFunc([]string{"*", "*/*"}, func(folders string) bool {
		found, _ := filepath.Glob(filepath.Join("/usr/share/fonts", folders, file))
		return len(found) > 0
	})
}
