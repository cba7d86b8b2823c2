package device

import "time"

// The budgets are the waits that may run out without that being a failure. They grow with the device's slowness.

// Recheck is the time between two questions to a page about the same thing.
func (t Timing) Recheck() time.Duration { return t.Quiet / 2 }

// Gap is how long a page takes from one step of its work to the next, as from an answer to the request that follows.
func (t Timing) Gap() time.Duration { return 2 * t.Quiet }

// Moment is for a frame or an event that is already on its way.
func (t Timing) Moment() time.Duration { return 4 * t.Quiet }

// Brief is for Safari to act on what it was told, or for an idle page to answer.
func (t Timing) Brief() time.Duration { return 10 * t.Quiet }

// Idle is how long a network must be silent to count as idle.
func (t Timing) Idle() time.Duration { return max(500*time.Millisecond, t.Quiet) }

// Grace is for something that may never happen, or a page that may never fall quiet.
func (t Timing) Grace() time.Duration { return 20 * t.Quiet }

// Reply is for a server to answer what an action asked for.
func (t Timing) Reply() time.Duration { return 40 * t.Quiet }
