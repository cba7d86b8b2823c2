package setup

import (
	"flag"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// TestMain fixes rapid's seed. -rapid.seed=0 draws a new one.
func TestMain(m *testing.M) {
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	m.Run()
}

var (
	jsonClient = client{format: jsonFormat, section: "mcpServers"}
	tomlClient = client{format: tomlFormat, section: "mcp_servers"}
	yamlClient = client{format: yamlFormat, section: "mcp_servers"}
	installed  = session{Options: Options{Command: "/bin/ios-safari"}}
)

const (
	jsonEntry = "\"ios-safari\": {\n      \"command\": \"/bin/ios-safari\",\n      \"args\": [\"serve\"]\n    }"
	jsonFile  = "{\n  \"mcpServers\": {\n    " + jsonEntry + "\n  }\n}\n"
	tomlEntry = "[mcp_servers.ios-safari]\ncommand = \"/bin/ios-safari\"\nargs = [\"serve\"]\n"
	yamlEntry = "  ios-safari:\n    command: \"/bin/ios-safari\"\n    args: [\"serve\"]\n"
)

var edits = []struct {
	name          string
	client        client
	before, after string
}{
	{"json empty", jsonClient, "", jsonFile},
	{"json only a comment", jsonClient, "// later\n", "// later\n" + jsonFile},
	{"json empty object", jsonClient, "{}\n", jsonFile},
	{"json null section", jsonClient, "{\n  \"mcpServers\": null\n}\n", jsonFile},
	{
		"json comments and big numbers", jsonClient,
		"// mine\n{\n  \"id\": 12345678901234567890, /* é */\n  \"mcpServers\": {\n    \"a\": {\"command\": \"a\"} // first\n    // \"b\": {}\n  }\n} // end",
		"// mine\n{\n  \"id\": 12345678901234567890, /* é */\n  \"mcpServers\": {\n    \"a\": {\"command\": \"a\"}, // first\n    // \"b\": {}\n    " + jsonEntry + "\n  }\n} // end",
	},
	{
		"json trailing comma and tabs", jsonClient,
		"{\n\t\"z\": 1,\n}\n",
		"{\n\t\"z\": 1,\n\t\"mcpServers\": {\n\t\t\"ios-safari\": {\n\t\t\t\"command\": \"/bin/ios-safari\",\n\t\t\t\"args\": [\"serve\"]\n\t\t}\n\t}\n}\n",
	},
	{
		"json another program under our name", jsonClient,
		"{\"mcpServers\": {\"ios-safari\": {\"command\": \"nix\", \"args\": [\"run\", \".\"], \"env\": {\"HACKIOS_DIR\": \"/h\"}}}}\n",
		"{\"mcpServers\": {\"ios-safari\": {\"command\": \"/bin/ios-safari\", \"args\": [\"serve\"], \"env\": {\"HACKIOS_DIR\": \"/h\"}}}}\n",
	},
	{
		"json our program moved", jsonClient,
		"{\"mcpServers\": {\"ios-safari\": {\"command\": \"/old/ios-safari\", \"args\": [\"serve\", \"--tools\", \"core\"]}}}\n",
		"{\"mcpServers\": {\"ios-safari\": {\"command\": \"/bin/ios-safari\", \"args\": [\"serve\", \"--tools\", \"core\"]}}}\n",
	},
	{"toml empty", tomlClient, "", tomlEntry},
	{
		"toml other tables", tomlClient,
		"model = 'o3' # mine\nnan = nan\n\n[mcp_servers.a]\ncommand = \"a\"",
		"model = 'o3' # mine\nnan = nan\n\n[mcp_servers.a]\ncommand = \"a\"\n\n" + tomlEntry,
	},
	{
		"toml replaced", tomlClient,
		"[mcp_servers.\"ios-safari\"] # phone\ncommand = 'uv' # how\nargs = [\n  \"run\",\n]\n[mcp_servers.ios-safari.env]\nA = \"1\"\n",
		"[mcp_servers.\"ios-safari\"] # phone\ncommand = \"/bin/ios-safari\" # how\nargs = [\"serve\"]\n[mcp_servers.ios-safari.env]\nA = \"1\"\n",
	},
	{
		"toml key added inside its table", tomlClient,
		"[mcp_servers.ios-safari]\ncommand = \"uv\" # how\n\n[other]\n",
		"[mcp_servers.ios-safari]\ncommand = \"/bin/ios-safari\" # how\nargs = [\"serve\"]\n\n[other]\n",
	},
	{"yaml empty", yamlClient, "", "mcp_servers:\n" + yamlEntry},
	{"yaml only a comment", yamlClient, "---\n# later\n", "---\n# later\nmcp_servers:\n" + yamlEntry},
	{"yaml no section", yamlClient, "tools:\n- a\n- b\n# end\n", "tools:\n- a\n- b\nmcp_servers:\n" + yamlEntry + "# end\n"},
	{"yaml null section", yamlClient, "mcp_servers:\nmodel: x\n", "mcp_servers:\n" + yamlEntry + "model: x\n"},
	{"yaml empty section", yamlClient, "mcp_servers: {} # none\n", "# none\nmcp_servers:\n" + yamlEntry},
	{
		"yaml section of commented examples", yamlClient,
		"mcp_servers:\n  # time:\n  #   command: uvx\nmodel: x\n",
		"mcp_servers:\n" + yamlEntry + "  # time:\n  #   command: uvx\nmodel: x\n",
	},
	{
		"yaml other servers", yamlClient,
		"mcp_servers:\n  a:\n    note: |\n      one\n\n      # two\n\n# The model\nmodel: x\n",
		"mcp_servers:\n  a:\n    note: |\n      one\n\n      # two\n" + yamlEntry + "\n# The model\nmodel: x\n",
	},
	{
		"yaml replaced", yamlClient,
		"mcp_servers:\n  ios-safari:\n    command: nix # how\n    args:\n    - run # what\n    timeout: 900\n",
		"mcp_servers:\n  ios-safari:\n    # how\n    command: \"/bin/ios-safari\"\n    # what\n    args: [\"serve\"]\n    timeout: 900\n",
	},
}

func TestRegisterChangesOnlyItsEntry(t *testing.T) {
	savedAs := map[string]func(string) string{
		"plain": func(text string) string { return text },
		"BOM":   func(text string) string { return byteOrderMark + text },
		"CRLF":  func(text string) string { return strings.ReplaceAll(text, "\n", "\r\n") },
	}
	for _, edit := range edits {
		for form, save := range savedAs {
			if form == "CRLF" && edit.before == "" {
				continue
			}
			t.Run(edit.name+" "+form, func(t *testing.T) {
				got, err := installed.register(edit.client, save(edit.before))
				if want := save(edit.after); err != nil || got != want {
					t.Fatalf("got %q, %v\nwant %q", got, err, want)
				}
				if again, err := installed.register(edit.client, got); err != nil || again != got {
					t.Errorf("a second run gave %q, %v", again, err)
				}
			})
		}
	}
}

func TestRegisterRefusesWhatItCannotKeep(t *testing.T) {
	for _, test := range []struct {
		client     client
		text, want string
	}{
		{jsonClient, "{\n\"a\": 1\n\"b\": 2}", "not valid JSON: line 3"},
		{jsonClient, "[]", "one object"},
		{jsonClient, `{"mcpServers": []}`, `"mcpServers" is not a set`},
		{jsonClient, "\xff\xfe{\x00}\x00", "not UTF-8"},
		{tomlClient, "a = 1\nb =\n", "not valid TOML: line 2"},
		{tomlClient, "mcp_servers = { a = { command = 'a' } }\n", "laid out"},
		{yamlClient, "a: 1\n\tb: 2\n", "not valid YAML: line 2"},
		{yamlClient, "mcp_servers: {a: {command: a}}\n", "laid out"},
		{yamlClient, "shared: &s\n  a: 1\nmcp_servers: *s\n", "laid out"},
		{yamlClient, "mcp_servers: &s\n  a: 1\ncopy: *s\n", "laid out"},
	} {
		if _, err := installed.register(test.client, test.text); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%q: got %v, want %q", test.text, err, test.want)
		}
	}
}

func TestAnyPathStaysText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		path := "/" + rapid.StringOf(rapid.RuneFrom([]rune("a '\"\\\n\t#:,[]{}<&é😀"))).Draw(t, "path") + "x"
		edit := rapid.SampledFrom(edits).Draw(t, "file")
		text, err := session{Options: Options{Command: path}}.register(edit.client, edit.before)
		if got := edit.client.entry(text)["command"]; err != nil || got != path {
			t.Fatalf("got %q, %v", got, err)
		}
	})
}
