package devices

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/iossafari/ios-safari/internal/front/doctor"
	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
	"github.com/iossafari/ios-safari/internal/testkit/standintree"
)

func TestDoctorAndBuildImageLeadThroughALaterTree(t *testing.T) {
	tree := standintree.New(t, standintree.Later)
	sh := iosShell(t, tree)
	if err := os.WriteFile(filepath.Join(sh.Dir, "7zz"), []byte("#!/bin/sh\necho 7-Zip 24.09\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	sh.Env = append(sh.Env, "IPSW="+filepath.Join(tree, "Makefile"), "PATH="+sh.Dir+":"+os.Getenv("PATH"))
	checks := sh.Doctor(1).Devices[0].Checks
	WantCheck(t, checks, "7z", doctor.OK, "24.09")
	sh.Paste(WantCheck(t, checks, "iOS files", doctor.Failed, "20F66_Restore.ipsw"))
	sh.Run(0, "build-image").Has("has the relay", "It cannot boot yet", "xnuloader/loader.efi").Lacks("vm_start")
	sh.Run(2, "call", "vm_start").Has("there is no xnuloader/loader.efi")
	sh.Paste(WantCheck(t, sh.Doctor(1).Devices[0].Checks, "loader", doctor.Failed, "run-darwin.sh"))
	sh.Run(0, "call", "vm_start").Has(`"started":true`)
}
