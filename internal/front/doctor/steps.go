package doctor

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/iossafari/ios-safari/internal/device"
)

type step struct {
	name string
	run  func(context.Context) (string, error)
}

func (t *trial) steps() []step {
	link, touches := step{"relay", t.list}, []step{{"tap", t.tap}, {"calibrate", t.calibrate}}
	if t.Spec.Can(device.Scripting) {
		link.name, touches = "inspector", []step{{"tap", t.tapByScript}}
	}
	return slices.Concat(
		[]step{{"start", t.start}, link, {"attach", t.attach}, {"evaluate", t.evaluate}, {"navigate", t.navigate}},
		touches,
		[]step{{"keyboard up", t.showKeyboard}, {"keyboard down", t.hideKeyboard}},
	)
}

func (t *trial) start(ctx context.Context) (string, error) {
	var status device.Status
	if _, err := t.call(ctx, "vm_status", args{}, &status); err != nil {
		return "", err
	}
	if status.Device != t.Settings.Device {
		return "", fmt.Errorf("the phone %q is running as %s: choose that --device, or another --name", t.Settings.Name, status.Device)
	}
	how := "was running"
	ours := t.Spec.Need(device.Lifecycle) == nil
	if !status.Running && ours {
		if _, err := t.call(ctx, "vm_start", args{"snapshot": t.Settings.Snapshot}, nil); err != nil {
			return "", err
		}
		how = "started"
	}
	// A little less than the step's own limit, so that the error says how far the boot came.
	if _, err := t.call(ctx, "wait_for", args{"timeout": 0.9 * bootLimit.Seconds()}, &status); err != nil {
		return "", err
	}
	if status.Problem != "" {
		return "", errors.New(status.Problem)
	}
	if ours && !t.Spec.Disposable {
		how += ", and is left running"
	}
	return how, nil
}

func (t *trial) list(ctx context.Context) (string, error) {
	var listed []struct{}
	_, err := t.call(ctx, "inspector_pages", args{"all": true}, &listed)
	return fmt.Sprintf("answers, and lists %d to inspect", len(listed)), err
}

func (t *trial) attach(ctx context.Context) (string, error) {
	_, err := t.call(ctx, "tab", args{"action": "new"}, nil)
	return "to a new tab", err
}

func (t *trial) evaluate(ctx context.Context) (string, error) {
	var value struct {
		Product int
		Agent   string
	}
	text, err := t.call(ctx, "js", args{"expression": "Promise.resolve({product: 6 * 7, agent: navigator.userAgent})"}, &value)
	if err == nil && value.Product != 42 {
		err = fmt.Errorf("the page answered %s", text)
	}
	return value.Agent, err
}

func (t *trial) navigate(ctx context.Context) (string, error) {
	if _, err := t.call(ctx, "navigate", args{"url": t.url}, nil); err != nil {
		return "", err
	}
	t.navigated = true
	return "to a page on this machine's localhost", t.await(ctx, "#large")
}

// tap needs no calibration, since the large button covers the middle of the screen wherever Safari's bars are.
func (t *trial) tap(ctx context.Context) (string, error) {
	if _, err := t.call(ctx, "tap", args{"x": 0.5, "y": 0.5, "settle": false}, nil); err != nil {
		return "", err
	}
	if err := t.await(ctx, "#large.tapped"); err != nil {
		return "", fmt.Errorf("a touch in the middle of the screen did not reach the page, "+
			"which the lock screen or an alert may cover: %w", err)
	}
	return "a touch in the middle of the screen arrived as a trusted click", nil
}

func (t *trial) calibrate(ctx context.Context) (string, error) {
	if _, err := t.call(ctx, "tap_element", args{"selector": "#small"}, nil); err != nil {
		return "", err
	}
	return "the page was found on the screen, and a 12 px target was hit", t.await(ctx, "#small.tapped")
}

func (t *trial) tapByScript(ctx context.Context) (string, error) {
	if _, err := t.call(ctx, "tap_element", args{"selector": "#small"}, nil); err != nil {
		return "", err
	}
	return "by script, which is not a real touch", t.await(ctx, "#small.scripted")
}

func (t *trial) await(ctx context.Context, selector string) error {
	_, err := t.call(ctx, "wait", args{"selector": selector}, nil)
	return err
}

type keyboardState struct {
	Keyboard        string
	KeyboardVisible bool
	KeyboardHeight  float64
	Recovered       bool `json:"viewport_recovered"`
}

func (t *trial) showKeyboard(ctx context.Context) (string, error) {
	var state keyboardState
	text, err := t.call(ctx, "keyboard_show", args{"selector": "#field"}, &state)
	if err == nil && !state.KeyboardVisible {
		err = fmt.Errorf("the keyboard did not stay up: %s", text)
	}
	return fmt.Sprintf("%g px high; the keyboard is %q", state.KeyboardHeight, state.Keyboard), err
}

func (t *trial) hideKeyboard(ctx context.Context) (string, error) {
	var state keyboardState
	method, how := "done", "by a tap on Done"
	if t.Spec.Can(device.Scripting) {
		method, how = "blur", "by script"
	}
	text, err := t.call(ctx, "keyboard_hide", args{"method": method}, &state)
	if err == nil && (state.KeyboardVisible || !state.Recovered) {
		err = fmt.Errorf("the viewport did not recover: %s", text)
	}
	return how + ", and the viewport recovered", err
}

// closeTab finds the tab by its address: its index may have become that of one of the user's.
func (t *trial) closeTab(ctx context.Context) error {
	var tabs []struct {
		Index int
		URL   string
	}
	if _, err := t.call(ctx, "inspector_pages", args{}, &tabs); err != nil {
		return err
	}
	for _, tab := range tabs {
		if tab.URL == t.url {
			_, err := t.call(ctx, "tab", args{"action": "close", "page": tab.Index}, nil)
			return err
		}
	}
	return fmt.Errorf("no tab is listed at %s", t.url)
}
