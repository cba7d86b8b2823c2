package check

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"go.yaml.in/yaml/v3"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

// A job in a container has no sudo, and the checkout may lie below the user's own go.work.
func TestTheActionInstallsWithNoSudoBelowAWorkspace_Slow(t *testing.T) {
	dir := t.TempDir()
	workspace := SaveFile(t, "go.work", "go 1.26\n")
	if err := os.Symlink("/bin/false", filepath.Join(dir, "sudo")); err != nil {
		t.Fatal(err)
	}
	cmd := exec.Command("../.github/actions/check/install")
	cmd.Env = append(os.Environ(), "PATH="+dir+":"+os.Getenv("PATH"), "GOWORK="+workspace, "RUNNER_TEMP="+dir, "GITHUB_PATH="+dir+"/path")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%v:\n%s", err, out)
	}
	FileText(t, dir+"/path").Has(dir + "/ios-safari")
	if out, err := exec.Command(dir+"/ios-safari/ios-safari", "version").CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, out)
	}
}

// TestTheActionsCheckStep runs the step as a runner would: with the action's own defaults and variables.
func TestTheActionsCheckStep_Slow(t *testing.T) {
	const folder = "../.github/actions/check"
	var action struct {
		Inputs map[string]struct{ Default string }
		Runs   struct {
			Steps []struct {
				ID, Run string
				Env     map[string]string
			}
		}
	}
	if err := yaml.Unmarshal([]byte(FileText(t, folder+"/action.yml").Text), &action); err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	inputs := map[string]string{}
	for name, input := range action.Inputs {
		inputs["${{ inputs."+name+" }}"] = input.Default
	}
	inputs["${{ inputs.pages }}"] = "../examples/chat.html\n"
	inputs["${{ inputs.arguments }}"] = "--ignore 'input-zoom, top-bar-lost'\n--no-probe"
	inputs["${{ inputs.out }}"] = filepath.Join(dir, "the report")
	step := action.Runs.Steps[2]
	cmd := exec.Command("bash", "-c", step.Run)
	cmd.Env = append(CheckEnv(t), "PATH="+filepath.Dir(Binary)+":"+os.Getenv("PATH"),
		"GITHUB_ACTION_PATH="+folder, "GITHUB_OUTPUT="+dir+"/output", "GITHUB_STEP_SUMMARY="+dir+"/summary")
	for name, expression := range step.Env {
		cmd.Env = append(cmd.Env, name+"="+inputs[expression])
	}
	if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 1 {
		t.Fatalf("the step ended with %v:\n%s", cmd.ProcessState, out)
	}
	FileText(t, dir+"/output").Has("status=1")
	FileText(t, dir+"/summary").Has("[popup-covered]", "Rules ignored: input-zoom, top-bar-lost")
	FileText(t, dir+"/the report/junit.xml").Has(`failures="1"`)
}
