package tests

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"go.yaml.in/yaml/v3"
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
	if err := yaml.Unmarshal([]byte(fileText(t, folder+"/action.yml").text), &action); err != nil {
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
	cmd.Env = append(checkEnv(t), "PATH="+filepath.Dir(binary)+":"+os.Getenv("PATH"),
		"GITHUB_ACTION_PATH="+folder, "GITHUB_OUTPUT="+dir+"/output", "GITHUB_STEP_SUMMARY="+dir+"/summary")
	for name, expression := range step.Env {
		cmd.Env = append(cmd.Env, name+"="+inputs[expression])
	}
	if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != 1 {
		t.Fatalf("the step ended with %v:\n%s", cmd.ProcessState, out)
	}
	fileText(t, dir+"/output").has("status=1")
	fileText(t, dir+"/summary").has("[popup-covered]", "Rules ignored: input-zoom, top-bar-lost")
	fileText(t, dir+"/the report/junit.xml").has(`failures="1"`)
}
