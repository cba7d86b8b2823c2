package bundle

import (
	"strings"
	"testing"
	"testing/fstest"
)

func TestModulesAreJoinedWithoutCommentsOrUnusedCode(t *testing.T) {
	script, err := Script(fstest.MapFS{
		"js/main.js":      {Data: []byte("// a comment\nimport { used } from './dom/parts.js';\nexport const answer = used();")},
		"js/dom/parts.js": {Data: []byte("import n from '../n.json';\nexport const used = () => n;\nexport const unused = () => 1;")},
		"js/n.json":       {Data: []byte("42")},
	}, "js/main.js", "library")
	if err != nil {
		t.Fatal(err)
	}
	for text, want := range map[string]bool{"var library=": true, "42": true, "unused": false, "comment": false, "import": false} {
		if strings.Contains(script, text) != want {
			t.Errorf("holds %q: want %v in %s", text, want, script)
		}
	}
}

func TestAMissingModuleIsNamed(t *testing.T) {
	_, err := Script(fstest.MapFS{"main.js": {Data: []byte("import './lost.js'")}}, "main.js", "")
	if err == nil || !strings.Contains(err.Error(), "lost.js") {
		t.Fatalf("got %v", err)
	}
}
