package unixsock

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestADeepSocketReplacesAStaleOne(t *testing.T) {
	dir := filepath.Join(t.TempDir(), strings.Repeat("deep/", 40))
	if err := os.MkdirAll(dir, 0o700); err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(dir, "test.sock")
	for range 2 {
		listener, err := Listen(path)
		if err != nil {
			t.Fatal(err)
		}
		conn, err := Dial(path)
		if err != nil {
			t.Fatal(err)
		}
		conn.Close()
		listener.Close()
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
			t.Fatalf("the socket is %v, %v", info, err)
		}
	}
}
