package contain

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"
	"github.com/vektah/gqlparser/v2/parser"

	"github.com/iossafari/ios-safari/internal/base/words"
	"github.com/iossafari/ios-safari/internal/device"
	"github.com/iossafari/ios-safari/internal/phone/traffic"
)

// maxQueryTokens bounds the parsing of a page's GraphQL. A longer operation is held.
const maxQueryTokens = 20_000

// Policy says what may leave a document that the check has touched. The zero value lets out only what reads.
type Policy struct{ allowed *regexp.Regexp }

// Allowing gives the policy that also lets out what goes to the addresses that these globs match.
func Allowing(globs []string) (Policy, error) {
	var patterns []string
	for _, glob := range globs {
		pattern, err := traffic.CompileGlob(glob)
		if err != nil {
			return Policy{}, fmt.Errorf("a request to allow: %w", err)
		}
		patterns = append(patterns, pattern.String())
	}
	if patterns == nil {
		return Policy{}, nil
	}
	allowed, err := regexp.Compile(strings.Join(patterns, "|"))
	return Policy{allowed}, err
}

// pattern is that of the allowed addresses, for a page script. It is empty if there are none.
func (p Policy) pattern() string {
	if p.allowed == nil {
		return ""
	}
	return p.allowed.String()
}

// Holds reports whether something might change what a server has, and has not been allowed.
func (p Policy) Holds(out device.Outgoing) bool {
	if p.allowed != nil && p.allowed.MatchString(out.URL) {
		return false
	}
	switch out.Method {
	case http.MethodOptions:
		return false
	case http.MethodGet, http.MethodHead:
		return changesByGet(out.URL)
	case http.MethodPost:
		return !onlyQueries(out.Body)
	}
	return true
}

var staticFile = regexp.MustCompile(`(?i)\.([cm]?[jt]sx?|vue|svelte|s?css|svg|png|jpe?g|gif|webp|avif|woff2?|ttf|wasm|map)$`)

// changesByGet is for servers that sign out, or delete, on a GET. Only its words can tell of such an address.
func changesByGet(address string) bool {
	at, err := url.Parse(address)
	if err != nil {
		return words.Changes(address) != ""
	}
	if staticFile.MatchString(at.Path) {
		return false
	}
	if document := parseGraphQL(at.Query().Get("query")); document != nil {
		return !asksOnly(document, at.Query().Get("operationName"))
	}
	return words.Destroys(at.Path, at.RawQuery) != "" || words.Changes(path.Base(at.Path)) != ""
}

// onlyQueries reports whether a body is one GraphQL query, or a batch of them, with nothing else in it.
func onlyQueries(body string) bool {
	var batch []map[string]json.RawMessage
	if !strings.HasPrefix(strings.TrimSpace(body), "[") {
		body = "[" + body + "]"
	}
	if json.Unmarshal([]byte(body), &batch) != nil || len(batch) == 0 {
		return false
	}
	return !slices.ContainsFunc(batch, func(request map[string]json.RawMessage) bool { return !isQuery(request) })
}

func isQuery(request map[string]json.RawMessage) bool {
	for key := range request {
		// A record that is being saved may well have a field named query.
		if !slices.Contains([]string{"query", "variables", "operationName", "extensions"}, key) {
			return false
		}
	}
	var source, name string
	_ = json.Unmarshal(request["query"], &source)       // what is no text parses as no query
	_ = json.Unmarshal(request["operationName"], &name) // with no name, every operation counts
	document := parseGraphQL(source)
	return document != nil && asksOnly(document, name)
}

// parseGraphQL gives nil for a text that has no operation.
func parseGraphQL(source string) *ast.QueryDocument {
	document, err := parser.ParseQueryWithTokenLimit(&ast.Source{Input: source}, maxQueryTokens)
	if err != nil || len(document.Operations) == 0 {
		return nil
	}
	return document
}

// asksOnly reports whether the operation that a server would run is a query.
func asksOnly(document *ast.QueryDocument, name string) bool {
	named := document.Operations.ForName(name) != nil && name != ""
	return !slices.ContainsFunc(document.Operations, func(operation *ast.OperationDefinition) bool {
		return operation.Operation != ast.Query && (!named || operation.Name == name)
	})
}
