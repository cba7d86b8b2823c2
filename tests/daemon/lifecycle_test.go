package daemon

import (
	"testing"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

func TestSimStartsStopsAndSaysWhatItLacks(t *testing.T) {
	OnlyOnSim(t)
	a := OwnPhone(t)
	a.Call("vm_status", nil).Has(`"device":"sim"`, `"running":false`)
	a.Fails("log_tail", nil, "vm_start")
	a.Fails("vm_start", Args{"snapshot": "x"}, "sim-vm and ios")
	a.Fails("vm_snapshots", nil, "sim-vm and ios")
	for _, tool := range []string{"vm_save", "vm_delete", "guest_process"} {
		a.Fails(tool, Args{"name": "x"}, "sim-vm and ios")
	}
	a.Fails("key", Args{"name": "home"}, "--device ios")
	a.Fails("home_screen", nil, "--device ios")
	a.Fails("wake", nil, "--device ios")
	a.Call("vm_stop", nil).Has(`"stopped":false`)

	a.Call("vm_start", nil).Has(`"started":true`, `"running":true`)
	a.Call("wait_for", nil).Has(`"phase":"springboard_owns_screen"`, `"touchscreen":true`)
	a.JS("window.kept = 7")
	a.Call("vm_start", nil).Has(`"started":false`)
	a.JS("window.kept").Is("7")
	a.Call("log_tail", Args{"pattern": "sandbox"}).Has("sandbox")
	a.Call("log_tail", Args{"pattern": "never logged"}).Is("(no lines)")
	a.Fails("log_tail", Args{"pattern": "("}, "pattern")

	a.Call("vm_stop", nil).Has(`"stopped":true`)
	a.Call("vm_status", nil).Has(`"running":false`).Lacks("problem")
	a.JS("'kept' in window").Is("false")
}

func TestVMWithoutAnImageSaysWhatToDo(t *testing.T) {
	a := OwnPhone(t, "--device", "sim-vm", "--name", "no-image", "--state", t.TempDir())
	a.Fails("vm_start", nil, "build-image --device sim-vm")
	a.Call("vm_snapshots", nil).Is("[]")
	a.Fails("vm_start", Args{"snapshot": "none"}, `no snapshot "none"`)
	a.Fails("vm_start", Args{"snapshot": "../x"}, "not a snapshot's name")
	a.Fails("vm_save", Args{"name": "x"}, "not running", "vm_start")
	a.Call("vm_status", nil).Has(`"running":false`, `"phase":"stopped"`)
}
