package check

import (
	"context"

	"github.com/iossafari/ios-safari/internal/page"
	"github.com/iossafari/ios-safari/internal/page/js"
)

// takeSteps treats the user's steps as one opener, though they may send a form or leave the page.
func (p *pageCheck) takeSteps(ctx context.Context) error {
	main := p.checker.Tab.Main()
	if err := main.Call(ctx, js.BeginOpening, p.checker.args(nil), nil); err != nil {
		return err
	}
	abandon(ctx, main)
	if err := p.Steps(ctx); err != nil {
		return err
	}
	if err := p.useFront(ctx); err != nil {
		return err
	}
	return p.checker.Tab.Main().Call(ctx, js.AfterSteps, p.checker.args(page.Args{"opener": "the last step's target"}), nil)
}
