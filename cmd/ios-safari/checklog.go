package main

import (
	"cmp"
	"fmt"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/iossafari/ios-safari/internal/base/secret"
	"github.com/iossafari/ios-safari/internal/check/report"
)

// checkLog tells of a check on standard error while it runs. It is safe for concurrent use.
type checkLog struct {
	secrets *secret.Masker
	width   int // of the terminal, or 0
	silent  bool
	mu      sync.Mutex
	last    time.Time // of the last line
}

const longestSilence = 5 * time.Second

func newCheckLog(secrets *secret.Masker, printsJSON bool) *checkLog {
	l := &checkLog{secrets: secrets, last: time.Now()}
	if width, _, err := term.GetSize(int(os.Stderr.Fd())); err == nil {
		l.width = cmp.Or(width, 80)
		return l
	}
	// With --json and 2>&1, what is read must still be JSON.
	out, outErr := os.Stdout.Stat()
	log, logErr := os.Stderr.Stat()
	l.silent = printsJSON && outErr == nil && logErr == nil && os.SameFile(out, log)
	return l
}

// status shows progress on the last line of a terminal. Anywhere else it gets a line when nothing has been said for long.
func (l *checkLog) status(text string) {
	if l.width > 0 {
		line := []rune(report.Plain(l.secrets.Text(text)))
		l.write("\r\x1b[K" + string(line[:min(len(line), l.width-1)]))
	} else if text != "" && l.silence() > longestSilence {
		l.line(text)
	}
}

func (l *checkLog) silence() time.Duration {
	l.mu.Lock()
	defer l.mu.Unlock()
	return time.Since(l.last)
}

// line is there to stay.
func (l *checkLog) line(text string) {
	l.status("")
	l.write(report.Plain(l.secrets.Text(text)) + "\n")
}

func (l *checkLog) write(text string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.last = time.Now()
	if !l.silent {
		fmt.Fprint(os.Stderr, text)
	}
}
