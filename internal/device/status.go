package device

import "time"

// StartOptions are for VMs. Zero values mean the guest's own defaults.
type StartOptions struct {
	Snapshot string // restore this instead of booting; the rest then has no say
	CPUs     int
	// Only iOS has these.
	Lifetime        time.Duration
	SpinlockTimeout time.Duration
	Unsaveable      bool
}

// The phases that every device has.
const (
	PhaseStopped = "stopped"
	PhaseReady   = "springboard_owns_screen"
)

// Status is the result of vm_status.
type Status struct {
	Device       string   `json:"device"`
	Running      bool     `json:"running"`
	Phase        string   `json:"phase"`
	Panicked     bool     `json:"panicked"`
	Touchscreen  bool     `json:"touchscreen"`
	RestoredFrom *string  `json:"restored_from"`
	Seconds      *float64 `json:"seconds_since_start"`
	Log          string   `json:"log"`
	PID          int      `json:"pid,omitempty"`     // QEMU's
	Problem      string   `json:"problem,omitempty"` // what is wrong, and what to do
}

// Snapshot is a saved VM.
type Snapshot struct {
	Name    string    `json:"name"`
	MB      int64     `json:"mb"`
	Saved   time.Time `json:"saved,omitzero"`
	Problem string    `json:"problem,omitempty"` // why it cannot be restored
}

// Process is what a VM says of one of its programs.
type Process struct {
	Running bool   `json:"running"`
	Name    string `json:"name"`
	PID     int    `json:"pid,omitempty"`
	Threads int    `json:"threads,omitempty"`
}

// SecondsSince is a Status's Seconds.
func SecondsSince(start time.Time) *float64 {
	return new(time.Since(start).Round(100 * time.Millisecond).Seconds())
}
