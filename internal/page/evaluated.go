package page

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/iossafari/ios-safari/inspector"
)

// mostEvaluated bounds the round trips of EvaluatedScripts.
const mostEvaluated = 500

// EvaluatedScripts gives the code that the page has passed to eval under a sourceURL that is wanted. Only the debugger
// knows of it, which slows the page and so is not left on.
func (rd Reader) EvaluatedScripts(ctx context.Context, isWanted func(sourceURL string) bool) (texts []string, err error) {
	var ids []string
	stop := rd.tab.Listen(func(event inspector.Event) {
		var script struct{ ScriptID, SourceURL string }
		if event.Method == "Debugger.scriptParsed" && json.Unmarshal(event.Params, &script) == nil && isWanted(script.SourceURL) {
			ids = append(ids, script.ScriptID)
		}
	})
	err = rd.tab.Command(ctx, "Debugger.enable", nil, nil, rd.tab.timing.Load)
	stop()
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, rd.tab.Command(ctx, "Debugger.disable", nil, nil, rd.tab.timing.Load)) }()
	if len(ids) > mostEvaluated {
		return nil, fmt.Errorf("the page has more than %d such scripts", mostEvaluated)
	}
	for _, id := range ids {
		var answer struct{ ScriptSource string }
		if err := rd.tab.Command(ctx, "Debugger.getScriptSource", inspector.Params{"scriptId": id}, &answer, 0); err != nil {
			return nil, err
		}
		texts = append(texts, answer.ScriptSource)
	}
	return texts, nil
}
