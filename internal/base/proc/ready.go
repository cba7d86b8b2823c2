package proc

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
)

// StartReady is Start for a program that prints one line on its standard output when it is ready. It returns that line.
func StartReady(ctx context.Context, name string, cmd *exec.Cmd, log io.Writer) (*Process, string, error) {
	output, childOutput, err := os.Pipe()
	if err != nil {
		return nil, "", fmt.Errorf("start %s: %w", name, err)
	}
	cmd.Stdout = childOutput
	p, err := Start(name, cmd, log)
	childOutput.Close()
	if err != nil {
		output.Close()
		return nil, "", err
	}
	ready := make(chan string, 1)
	go func() {
		defer output.Close()
		reader := bufio.NewReader(output)
		if line, err := reader.ReadString('\n'); err == nil {
			ready <- strings.TrimSpace(line)
		}
		_, _ = io.Copy(log, reader)
	}()
	select {
	case line := <-ready:
		return p, line, nil
	case <-p.Done():
		err = fmt.Errorf("%w before it was ready", p.Err())
	case <-ctx.Done():
		err = fmt.Errorf("wait for %s to be ready: %w", name, context.Cause(ctx))
	}
	p.Stop()
	return nil, "", err
}
