package doctor

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/tools"
)

const (
	// bootLimit is several times the 14 minutes reported of iOS.
	bootLimit = time.Hour
	// stepLimit is longer than any device's own deadlines, whose errors say more than this one's.
	stepLimit = 10 * time.Minute
	// closingLimit is for what follows the steps, even an interrupted one.
	closingLimit = time.Minute
	logLines     = 20
)

//go:embed selftest.html
var testPage []byte

// SelfTest is what happened when the phone was put through its paces.
type SelfTest struct {
	Steps []Check  `json:"steps"`
	Log   []string `json:"log,omitempty"` // the end of the phone's, after a failure
}

// Trial says how to run the self-test.
type Trial struct {
	Phone     tools.Caller
	Settings  device.Settings
	Spec      device.Spec
	StepLimit time.Duration // for each step after the boot; 0 leaves it to the device's deadlines
	Progress  func(string)
}

type args = map[string]any

// trial is one run.
type trial struct {
	Trial
	url       string
	navigated bool
}

// RunSelfTest starts the phone if need be, and tries each link of the chain in a tab of its own until one fails.
func (r *Report) RunSelfTest(ctx context.Context, how Trial) error {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("serving the self-test's page: %w", err)
	}
	server := http.Server{Handler: http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(testPage) })}
	go func() { _ = server.Serve(listener) }() // until it is closed
	defer server.Close()

	t := trial{Trial: how, url: fmt.Sprintf("http://localhost:%d/", listener.Addr().(*net.TCPAddr).Port)}
	r.Live = &SelfTest{Steps: t.runSteps(ctx)}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cmp.Or(how.StepLimit, closingLimit))
	defer cancel()
	if anyFailed(r.Live.Steps) {
		r.OK = false
		if log, err := t.call(ctx, "log_tail", args{"lines": logLines}, nil); err == nil {
			r.Live.Log = strings.Split(log, "\n")
		}
	}
	if t.navigated {
		if err := t.closeTab(ctx); err != nil {
			r.Live.Steps = append(r.Live.Steps, failed("close the tab", err.Error(), "").advisory())
		}
	}
	return nil
}

func (t *trial) runSteps(ctx context.Context) (checks []Check) {
	limit := bootLimit
	for _, step := range t.steps() {
		if anyFailed(checks) {
			checks = append(checks, Check{Name: step.name, Status: Skipped})
			continue
		}
		t.Progress("self-test: " + step.name)
		checks = append(checks, timed(ctx, step.name, limit, step.run))
		limit = cmp.Or(t.StepLimit, stepLimit)
	}
	return checks
}

func timed(ctx context.Context, name string, limit time.Duration, run func(context.Context) (string, error)) Check {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	began := time.Now()
	seen, err := run(ctx)
	check := passed(name, seen)
	if err != nil {
		check = failed(name, err.Error(), "")
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			check.Seen = fmt.Sprintf("no answer within %s", limit)
		}
	}
	check.Seconds = time.Since(began).Round(time.Millisecond).Seconds()
	return check
}

// call runs a tool, and reads its JSON into result unless that is nil.
func (t *trial) call(ctx context.Context, tool string, arguments args, result any) (string, error) {
	raw, err := json.Marshal(arguments)
	if err != nil {
		return "", err
	}
	answer, err := t.Phone.Call(ctx, tools.Request{Tool: tool, Args: raw}, t.Progress)
	if err == nil && result != nil {
		err = json.Unmarshal([]byte(answer.Text), result)
	}
	return answer.Text, err
}
