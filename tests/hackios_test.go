package tests

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/iossafari/ios-safari/internal/front/doctor"
	"github.com/iossafari/ios-safari/internal/testkit/standintree"
)

func TestDoctorAndBuildImageLeadThroughALaterTree(t *testing.T) {
	tree := standintree.New(t, standintree.Later)
	sh := iosShell(t, tree)
	if err := os.WriteFile(filepath.Join(sh.dir, "7zz"), []byte("#!/bin/sh\necho 7-Zip 24.09\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	sh.env = append(sh.env, "IPSW="+filepath.Join(tree, "Makefile"), "PATH="+sh.dir+":"+os.Getenv("PATH"))
	checks := sh.doctor(1).Devices[0].Checks
	wantCheck(t, checks, "7z", doctor.OK, "24.09")
	sh.paste(wantCheck(t, checks, "iOS files", doctor.Failed, "20F66_Restore.ipsw"))
	sh.run(0, "build-image").has("has the relay", "It cannot boot yet", "xnuloader/loader.efi").lacks("vm_start")
	sh.run(2, "call", "vm_start").has("there is no xnuloader/loader.efi")
	sh.paste(wantCheck(t, sh.doctor(1).Devices[0].Checks, "loader", doctor.Failed, "run-darwin.sh"))
	sh.run(0, "call", "vm_start").has(`"started":true`)
}
