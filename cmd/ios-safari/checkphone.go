package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/iossafari/ios-safari/internal/tools"
)

type closingCaller interface {
	tools.Caller
	io.Closer
}

// phoneForCheck gives a simulator of the check's own, which disturbs no agent's phone and no other check. A VM is
// too slow to start for that, so it is the shared one.
func phoneForCheck(flags *phoneFlags) (closingCaller, error) {
	settings, err := flags.settings()
	if err != nil {
		return nil, err
	}
	spec, err := specOf(settings)
	if err != nil {
		return nil, err
	}
	if !spec.Disposable {
		client, _, err := flags.client()
		return client, err
	}
	settings.Name = fmt.Sprintf("check-%d", os.Getpid())
	d, err := openDevice(settings)
	if err != nil {
		return nil, err
	}
	return &throwawayPhone{Session: tools.NewSession(settings, d), dir: settings.PhoneDir()}, nil
}

// throwawayPhone removes its folder when it closes, unless an error has sent the user to a log in it.
type throwawayPhone struct {
	*tools.Session
	dir   string
	cited bool
}

func (p *throwawayPhone) Call(ctx context.Context, request tools.Request, progress func(string)) (tools.Result, error) {
	result, err := p.Session.Call(ctx, request, progress)
	p.cited = p.cited || err != nil && strings.Contains(err.Error(), p.dir)
	return result, err
}

func (p *throwawayPhone) Close() error {
	err := p.Session.Close()
	if p.cited {
		return err
	}
	return errors.Join(err, os.RemoveAll(p.dir))
}
