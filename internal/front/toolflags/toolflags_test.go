package toolflags

import (
	"strings"
	"testing"

	"github.com/iossafari/ios-safari/internal/tools"
)

var sample = tools.Tool{Name: "sample", Params: []tools.Param{
	{Name: "selector", Type: "string", Required: true},
	{Name: "value", Type: "string", Required: true},
	{Name: "max_chars", Type: "integer"},
	{Name: "scroll", Type: "boolean"},
	{Name: "params", Type: "object"},
	{Name: "tags", Type: "array", ItemType: "string"},
	{Name: "must", Type: "array", ItemType: "object"},
}}

func TestWordsBecomeArguments(t *testing.T) {
	for line, want := range map[string]string{
		``:                                 `{}`,
		`#a 007`:                           `{"selector":"#a","value":"007"}`,
		`text --selector #a`:               `{"selector":"#a","value":"text"}`,
		`--value --scroll`:                 `{"value":"--scroll"}`,
		`--value=`:                         `{"value":""}`,
		`--max_chars 1e6`:                  `{"max_chars":1000000}`,
		`--max-chars=-2`:                   `{"max_chars":-2}`,
		`--scroll`:                         `{"scroll":true}`,
		`--scroll False #a`:                `{"scroll":false,"selector":"#a"}`,
		`--scroll=no true`:                 `{"scroll":false,"selector":"true"}`,
		`--scroll #a false`:                `{"scroll":true,"selector":"#a","value":"false"}`,
		`--scroll --selector #a false`:     `{"scroll":true,"selector":"#a","value":"false"}`,
		`--params {"id":9007199254740993}`: `{"params":{"id":9007199254740993}}`,
		`--tags a,b --tags ["c,d"]`:        `{"tags":["a","b","c,d"]}`,
		`--must {"a":1,"b":2} --must [{}]`: `{"must":[{"a":1,"b":2},{}]}`,
		`a b c`:                            `"c" belongs to no argument`,
		`--max-chars 2s`:                   `a number with no unit`,
		`--max-chars NaN`:                  `a number with no unit`,
		`--scroll=maybe`:                   `true or false`,
		`--params {id:1}`:                  `it takes JSON`,
	} {
		cmd, arguments := Command(sample)
		var got []byte
		err := cmd.ParseFlags(strings.Fields(line))
		if err == nil {
			got, err = arguments(cmd.Flags().Args())
		}
		if err == nil && string(got) != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %s, %v; want %s", line, got, err, want)
		}
	}
}

func TestAnActionNeedsNoFlag(t *testing.T) {
	for line, want := range map[string]string{
		"dialog accept": `{"action":"accept"}`, "audit compat": `{"kind":"compat"}`, "audit main": `{"selector":"main"}`,
		"dom html": `{"selector":"html"}`,
	} {
		words := strings.Fields(line)
		tool, _ := tools.Find(words[0])
		_, arguments := Command(tool)
		if got, err := arguments(words[1:]); string(got) != want {
			t.Errorf("%s gave %s, %v", line, got, err)
		}
	}
}
