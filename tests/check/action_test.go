package check

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"go.yaml.in/yaml/v3"

	. "github.com/iossafari/ios-safari/internal/testkit/e2e"
)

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
