package tools

import (
	"context"
	"time"

	"github.com/iossafari/ios-safari/internal/base/deadline"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/phone"
)

// saveWait leaves room for iOS's 7 GB on a busy host. A QEMU that has stopped answering fails a save much sooner.
const saveWait = 30 * time.Minute

func vmSnapshotTools() []Tool {
	return []Tool{
		define(Tool{
			Name: "vm_save", Effect: Discards, phone: managesPhone, needs: []device.Capability{device.Snapshots},
			Description: "Save the VM, open pages and all, in place of any snapshot of that name.",
			Details:     "The guest is paused meanwhile. A save that fails leaves the VM running and the older snapshot whole.",
		}, vmSave),
		define(Tool{
			Name: "vm_snapshots", Effect: Reads, outOfTurn: true, phone: managesPhone, Description: "List the saved VMs.",
		}, vmSnapshots),
		define(Tool{Name: "vm_delete", Effect: Discards, phone: managesPhone, Description: "Delete a saved VM snapshot."}, vmDelete),
	}
}

type snapshotName struct {
	Name string `json:"name" required:"true" doc:"1 to 64 letters, digits, _ . and -."`
}

type vmSaveArgs struct {
	snapshotName
	Resume bool `json:"resume" default:"true" doc:"With false, the VM is stopped once it is saved."`
	timed
}

func vmSave(ctx context.Context, c *call, args vmSaveArgs) (any, error) {
	ph, _, err := c.keeper.Phone(ctx, phone.Never)
	if err != nil {
		return nil, err
	}
	saving, cancel := deadline.Within(ctx, max(c.timeout, saveWait))
	defer cancel()
	var snapshot device.Snapshot
	err = reporting(c.progress, func() string { return "saving the VM" }, func() (err error) {
		snapshot, err = ph.Machine.Save(saving, args.Name)
		return err
	})
	if err == nil && !args.Resume {
		err = c.Stop(ctx)
	}
	return struct {
		device.Snapshot
		Running bool `json:"running"`
	}{snapshot, args.Resume}, err
}

func vmSnapshots(_ context.Context, c *call, _ struct{}) (any, error) {
	store, err := c.keeper.Snapshots()
	if err != nil {
		return nil, err
	}
	return store.Snapshots()
}

func vmDelete(ctx context.Context, c *call, args snapshotName) (any, error) {
	store, err := c.keeper.Snapshots()
	if err != nil {
		return nil, err
	}
	return map[string]string{"deleted": args.Name}, store.DeleteSnapshot(ctx, args.Name)
}
