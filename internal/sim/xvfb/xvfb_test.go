package xvfb

import (
	"bytes"
	"fmt"
	"image"
	"io"
	"os"
	"slices"
	"testing"
)

func TestOnlyTheServerAndItsProgramsGetTheirOwnVariables(t *testing.T) {
	const variable = "GST_PLUGIN_SYSTEM_PATH_1_0=/nix/store/plugins"
	t.Setenv(OwnPrefix+"GST_PLUGIN_SYSTEM_PATH_1_0", "/nix/store/plugins")
	server, err := Start(t.Context(), t.TempDir(), image.Pt(64, 64), io.Discard)
	if err != nil {
		t.Fatal(err)
	}
	defer server.Stop()
	environment, err := os.ReadFile(fmt.Sprintf("/proc/%d/environ", server.Pid()))
	if err != nil || !bytes.Contains(environment, []byte("\x00"+variable)) {
		t.Errorf("the server lacks it (%v)", err)
	}
	if !slices.Contains(server.Environment(), variable) || slices.Contains(os.Environ(), variable) {
		t.Errorf("its programs get %q", server.Environment())
	}
}
