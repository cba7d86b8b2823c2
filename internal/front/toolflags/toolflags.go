// Package toolflags makes a command of a tool, with its flags, help and completion from the table.
package toolflags

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/iossafari/ios-safari/internal/tools"
)

// Command gives a command that lacks only its RunE, and a function for that to call with the words
// that were not flags. Those are the required arguments, in order, or else the tool's action or selector.
// The function returns the tool's arguments as JSON, which the tool itself validates.
func Command(tool tools.Tool) (*cobra.Command, func(words []string) (json.RawMessage, error)) {
	cmd := &cobra.Command{
		Use:               tool.Name,
		Short:             tool.Summary(),
		Long:              strings.TrimSpace(tool.Description + "\n\n" + tool.Details),
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	if dashed := dashes(tool.Name); dashed != tool.Name {
		cmd.Aliases = []string{dashed}
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().SetNormalizeFunc(func(_ *pflag.FlagSet, name string) pflag.NormalizedName { return pflag.NormalizedName(dashes(name)) })

	p := &parser{flags: cmd.Flags(), given: map[string]any{}, switchBefore: map[int]*argument{}}
	for i, param := range tool.Params {
		arg := &argument{param, p}
		if i == 0 && param.Enum != nil && !param.Required {
			p.action = arg
		}
		flag := cmd.Flags().VarPF(arg, param.Name, "", usage(param))
		if param.Type == "boolean" {
			flag.NoOptDefVal = "true"
		}
		if param.Required {
			p.required = append(p.required, arg)
			cmd.Use += " " + strings.ToUpper(param.Name)
		}
		if param.Name == "selector" && !param.Required {
			p.spare = arg
		}
		if param.Enum != nil {
			// It fails only for a flag that does not exist.
			_ = cmd.RegisterFlagCompletionFunc(flag.Name, cobra.FixedCompletions(param.Enum, cobra.ShellCompDirectiveNoFileComp))
		}
	}
	return cmd, p.finish
}

func dashes(name string) string { return strings.ReplaceAll(name, "_", "-") }

func usage(param tools.Param) string {
	text := param.Explanation()
	if limits := param.Limits(); limits != "" {
		text += " (" + limits + ")"
	}
	// pflag would take a word in backquotes for the name of the value.
	return strings.TrimSpace(strings.ReplaceAll(text, "`", "'"))
}

// A parser gathers one command's arguments.
type parser struct {
	flags    *pflag.FlagSet
	given    map[string]any
	required []*argument
	// spare is the optional selector, which takes the word of a tool that requires nothing.
	spare *argument
	// action is an optional first argument with a few values, such as that of dialog. It takes a word that is one of them.
	action *argument
	// switchBefore is the boolean flag that came just before the word of that index.
	// pflag reads "--scroll false" as a flag and a word.
	switchBefore map[int]*argument
}

func (p *parser) finish(words []string) (json.RawMessage, error) {
	for i, word := range words {
		if before := p.switchBefore[i]; before != nil && before.store(word) == nil {
			continue
		}
		next := p.next(word)
		if next == nil {
			return nil, fmt.Errorf("%q belongs to no argument: put --NAME before it, or quote a value that has spaces", word)
		}
		if err := next.store(word); err != nil {
			return nil, fmt.Errorf("invalid argument %q for %s: %w", word, next.Name, err)
		}
	}
	return json.Marshal(p.given)
}

// next is the argument that takes the next word, or nil. A list that comes last takes all the rest.
func (p *parser) next(word string) *argument {
	if a := p.action; a != nil && p.given[a.Name] == nil && (p.spare == nil || slices.Contains(a.Enum, strings.ToLower(word))) {
		return a
	}
	open := p.required
	if len(open) == 0 && p.spare != nil {
		open = []*argument{p.spare}
	}
	for i, a := range open {
		if p.given[a.Name] == nil || i == len(open)-1 && a.Param.Type == "array" {
			return a
		}
	}
	return nil
}

// An argument is the pflag.Value of one parameter.
type argument struct {
	tools.Param
	parser *parser
}

func (a *argument) String() string { return "" }

func (a *argument) Type() string {
	if a.Param.Type == "boolean" {
		return "bool"
	}
	return a.Param.Type
}

func (a *argument) Set(text string) error {
	delete(a.parser.switchBefore, a.parser.flags.NArg())
	if a.Param.Type == "boolean" && text == "true" {
		a.parser.switchBefore[a.parser.flags.NArg()] = a
	}
	return a.store(text)
}

// namedValue is one field of an object, as curl takes a header.
var namedValue = regexp.MustCompile(`^([\w-]+):\s*(.*)$`)

func (a *argument) store(text string) error {
	if slices.Contains(a.Words, text) {
		text = strconv.FormatBool(text == a.Words[0])
	}
	if field := namedValue.FindStringSubmatch(text); a.Param.Type == "object" && field != nil {
		fields, ok := a.parser.given[a.Name].(map[string]string)
		if !ok {
			fields = map[string]string{}
		}
		fields[field[1]], a.parser.given[a.Name] = field[2], fields
		return nil
	}
	if a.Param.Type != "array" {
		value, err := parse(a.Param.Type, text)
		if err == nil {
			a.parser.given[a.Name] = value
		}
		return err
	}
	items, err := parseList(a.ItemType, text)
	earlier, _ := a.parser.given[a.Name].([]any)
	a.parser.given[a.Name] = slices.Concat([]any{}, earlier, items)
	return err
}

// parseList takes a JSON array, one JSON object, or simple values between commas.
func parseList(itemType, text string) (items []any, err error) {
	if json.Unmarshal([]byte(text), &items) == nil {
		return items, nil
	}
	parts := []string{text}
	if itemType != "object" {
		parts = strings.Split(text, ",")
	}
	for _, part := range parts {
		item, err := parse(itemType, strings.TrimSpace(part))
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	return items, nil
}

func parse(kind, text string) (any, error) {
	switch kind {
	case "boolean":
		return parseBool(text)
	case "integer", "number":
		number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
			return nil, errors.New("it takes a number with no unit, such as 2 or 0.5")
		}
		return number, nil
	case "object":
		if !json.Valid([]byte(text)) {
			return nil, errors.New(`it takes JSON, such as '{"key": "value"}'`)
		}
		return json.RawMessage(text), nil
	}
	return text, nil
}

func parseBool(text string) (bool, error) {
	switch strings.ToLower(text) {
	case "true", "yes", "on", "1":
		return true, nil
	case "false", "no", "off", "0":
		return false, nil
	}
	return false, errors.New("it takes true or false")
}
