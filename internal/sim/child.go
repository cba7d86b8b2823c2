package sim

import (
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"

	"github.com/iossafari/ios-safari/internal/sim/browser"
	"github.com/iossafari/ios-safari/internal/sim/gtk"
	"github.com/iossafari/ios-safari/internal/sim/safari"
	"github.com/iossafari/ios-safari/internal/sim/view"
	"github.com/iossafari/ios-safari/keyboard"
)

const (
	socketVariable   = "IOS_SAFARI_SIMULATOR"
	settingsVariable = "IOS_SAFARI_SIMULATOR_SETTINGS" // a browser.Config as JSON; optional
	versionVariable  = "IOS_SAFARI_SIMULATOR_VERSION"  // has the child only print that of WebKitGTK
	readyLine        = "the simulator is ready"
)

// WebKit must run on the process's first thread, which only an init function is sure to be on.
func init() {
	if os.Getenv(socketVariable) != "" {
		runtime.LockOSThread()
	}
}

// RunIfChild is the first line of main and of TestMain. In a process that was started as the simulator it never returns.
func RunIfChild() {
	if os.Getenv(versionVariable) != "" {
		if err := gtk.Load(); err != nil {
			log.Fatal(err)
		}
		fmt.Println(gtk.Version())
		os.Exit(0)
	}
	if socket := os.Getenv(socketVariable); socket != "" {
		log.SetPrefix("simulator: ")
		log.Fatal(runSimulator(socket))
	}
}

func runSimulator(socket string) error {
	settings := browser.Config{Pose: view.Pose{Handset: keyboard.IPhoneX()}}
	if encoded := os.Getenv(settingsVariable); encoded != "" {
		if err := json.Unmarshal([]byte(encoded), &settings); err != nil {
			return fmt.Errorf("read %s: %w", settingsVariable, err)
		}
	}
	if settings.ScratchDir == "" { // a guest, whose whole disk ends with it
		settings.ScratchDir = filepath.Join(os.TempDir(), "ios-safari-storage")
	}
	server, err := safari.NewServer()
	if err != nil {
		return err
	}
	b, err := browser.New(settings)
	if err != nil {
		return err
	}
	ready := func() {
		b.AwaitScreen()
		fmt.Println(readyLine)
	}
	go func() { log.Fatal(server.Serve(socket, b, ready)) }()
	return b.Run()
}
