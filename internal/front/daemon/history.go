package daemon

import (
	"errors"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"sync/atomic"

	"github.com/iossafari/ios-safari/internal/phone"
)

// A lossNote is a file that tells the next daemon how a phone has ended, so that a look at a new, blank phone does not
// pass for a look at the old one. From the phone's start it says that the daemon died, since that leaves no time to write.
type lossNote struct {
	path    string
	written atomic.Bool
}

func lossPath(dir string) string { return filepath.Join(dir, "lost") }

func (n *lossNote) history() phone.History {
	history := phone.History{Began: func() { n.write("which died") }}
	if earlier, err := os.ReadFile(n.path); err == nil {
		history.Earlier = errors.New(string(earlier))
	}
	return history
}

func (n *lossNote) write(how string) {
	n.written.Store(true)
	if err := os.WriteFile(n.path, []byte(how), 0o600); err != nil {
		log.Print(err)
	}
}

// exiting leaves the note of an earlier daemon as it is, if this one has had no phone.
func (n *lossNote) exiting(why string) {
	if n.written.Load() {
		n.write("which exited because " + why)
	}
}

// forgetLoss is for a user who has asked for a fresh start.
func forgetLoss(dir string) error {
	if err := os.Remove(lossPath(dir)); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
