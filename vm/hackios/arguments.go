package hackios

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/iossafari/ios-safari/vm"
)

// ramfbSaves is the first QEMU that keeps ramfb's picture across a restore.
const ramfbSaves = "8.2"

// dropped are the options that give way to package vm's own, open a window or a port, or change how QEMU lives.
var dropped = []string{
	"-display", "-nographic", "-vnc", "-spice", "-full-screen", "-serial", "-monitor", "-qmp", "-qmp-pretty", "-mon",
	"-chardev", "-gdb", "-s", "-S", "-no-reboot", "-no-shutdown", "-daemonize", "-pidfile",
}

var memorySize = regexp.MustCompile(`^(\d{1,7})([MG]?)$`)

// launch is what the tree's script would have run QEMU with.
type launch struct {
	dir  string
	args []string
	// paths may stand in args with their commas not doubled.
	paths []string
}

// rewriter gathers a guest from a launch's options.
type rewriter struct {
	guest    vm.Guest
	dir      string
	saveable bool
	machine  properties
	network  string // the id of the script's
	hasCard  bool
}

// rewrite turns a launch into the machine, memory, arguments and files of a guest. It does no I/O.
func rewrite(l launch, saveable bool) (vm.Guest, error) {
	r := rewriter{dir: l.dir, saveable: saveable}
	var devices []properties
	for args := l.args; len(args) > 0; {
		name, value := "-"+strings.TrimLeft(args[0], "-"), ""
		if !strings.HasPrefix(args[0], "-") {
			return vm.Guest{}, fmt.Errorf("%q belongs to no option", args[0])
		}
		args = args[1:]
		if len(args) > 0 && !strings.HasPrefix(args[0], "-") {
			value, args = args[0], args[1:]
		}
		list := parseProperties(value, l.paths)
		if name == "-device" {
			devices = append(devices, list) // they may name a network that comes later
		} else if err := r.option(name, value, list); err != nil {
			return vm.Guest{}, fmt.Errorf("%s %s: %w", name, value, err)
		}
	}
	for _, device := range devices {
		r.device(device)
	}
	switch {
	case len(r.machine) == 0 || strings.Contains(r.machine[0], "="):
		return vm.Guest{}, errors.New("no machine is named")
	case r.guest.Memory == 0:
		return vm.Guest{}, errors.New("the memory has no size")
	case !r.hasCard:
		return vm.Guest{}, errors.New("there is no network card in spite of QEMU_NET=1, so the relay could not be reached")
	}
	r.guest.Machine = r.machine.String()
	return r.guest, nil
}

func (r *rewriter) option(name, value string, list properties) error {
	switch name {
	case "-M", "-machine":
		r.machineOption(list)
	case "-m":
		return r.memory(value)
	case "-object":
		if !strings.HasPrefix(value, "memory-backend-") {
			r.keep(name, value)
		} else if image := list.get("mem-path"); image != "" {
			r.guest.MemoryImage = r.resolve(image)
		}
	case "-netdev", "-nic", "-net":
		if name != "-netdev" || list[0] != "user" || r.network != "" {
			return errors.New("only one network, a -netdev of the kind user, can be taken over")
		}
		r.network = list.get("id")
	case "-drive":
		r.keep(name, r.drive(list).String())
	case "-bios", "-kernel", "-initrd", "-dtb":
		r.keep(name, r.adopt(value))
	case "-audiodev":
		if !r.saveable {
			r.keep(name, value)
		}
	default:
		if slices.Contains(dropped, name) {
			return nil
		}
		if slices.Contains(list, "server") || list.get("server") == "on" {
			return errors.New("it would listen where the guest's pages can reach it")
		}
		r.keep(name, value)
	}
	return nil
}

func (r *rewriter) keep(name, value string) {
	r.guest.Args = append(r.guest.Args, name)
	if value != "" {
		r.guest.Args = append(r.guest.Args, value)
	}
}

func (r *rewriter) machineOption(list properties) {
	for _, item := range list.without("memory-backend") {
		if kind := strings.TrimPrefix(item, "type="); !strings.Contains(kind, "=") {
			r.machine = slices.Insert(r.machine, 0, kind)
		} else {
			r.machine = append(r.machine, item)
		}
	}
}

func (r *rewriter) memory(value string) error {
	groups := memorySize.FindStringSubmatch(strings.ToUpper(strings.TrimPrefix(value, "size=")))
	if groups == nil {
		return errors.New("expected a size such as 7G")
	}
	size, err := strconv.ParseInt(groups[1], 10, 64)
	r.guest.Memory = size << 20
	if groups[2] == "G" {
		r.guest.Memory <<= 10
	}
	return err
}

func (r *rewriter) drive(list properties) properties {
	file := list.get("file")
	folder, isFolder := strings.CutPrefix(file, "fat:")
	folder, writable := strings.CutPrefix(folder, "rw:")
	switch {
	case file == "":
		return list
	case !isFolder:
		return list.with("file", r.adopt(file))
	case writable && !r.saveable:
		return list.with("file", "fat:rw:"+r.adopt(folder))
	}
	// QEMU cannot save a guest that may write to a folder.
	return list.with("file", "fat:"+r.adopt(folder)).with("readonly", "on")
}

func (r *rewriter) device(list properties) {
	switch {
	case r.saveable && list.get("audiodev") != "":
		return
	case list[0] == "ramfb":
		r.guest.SaveNeedsQEMU = ramfbSaves
	case list.get("file") != "":
		list = list.with("file", r.adopt(list.get("file")))
	case r.network != "" && list.get("netdev") == r.network:
		list, r.hasCard = list.with("netdev", vm.Network), true
	}
	r.keep("-device", list.String())
}

func (r *rewriter) resolve(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(r.dir, path)
}

var notPlain = regexp.MustCompile(`[^\w.-]|^-`)

// adopt makes a file one of the guest's own, and returns a name for it that means nothing else to QEMU.
func (r *rewriter) adopt(path string) string {
	name := notPlain.ReplaceAllString(filepath.Base(path), "_")
	for slices.ContainsFunc(r.guest.Files, func(f vm.File) bool { return f.Name == name }) {
		name = "_" + name
	}
	r.guest.Files = append(r.guest.Files, vm.File{Name: name, Source: r.resolve(path)})
	return name
}
