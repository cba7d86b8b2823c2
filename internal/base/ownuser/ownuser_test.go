package ownuser

import (
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"syscall"
	"testing"
)

func TestOnlyTheOwnUserIsAnswered(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	go func() {
		for conn, err := Only(listener).Accept(); err == nil; conn, err = Only(listener).Accept() {
			fmt.Fprint(conn, "private")
			conn.Close()
		}
	}()
	read := func(as *syscall.Credential) (string, error) {
		client := exec.Command("bash", "-c", fmt.Sprint("cat </dev/tcp/127.0.0.1/", listener.Addr().(*net.TCPAddr).Port))
		client.Dir, client.SysProcAttr = "/", &syscall.SysProcAttr{Credential: as}
		text, err := client.Output()
		return string(text), err
	}
	if got, err := read(nil); got != "private" {
		t.Errorf("the own user got %q, %v", got, err)
	}
	const nobody = 65534
	got, err := read(&syscall.Credential{Uid: nobody, Gid: nobody})
	if _, ran := errors.AsType[*exec.ExitError](err); err != nil && !ran {
		t.Skipf("user %d cannot start a process as another: %v", os.Geteuid(), err)
	}
	if got != "" {
		t.Errorf("another user got %q", got)
	}
}
