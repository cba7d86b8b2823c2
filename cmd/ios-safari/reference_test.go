package main

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

var update = flag.Bool("update", false, "write docs/commands.md")

const referencePath = "../../docs/commands.md"

const referenceIntroduction = `# Commands

<!-- "make docs" writes this page from the commands in cmd/ios-safari. -->

Results go to standard output, and progress to standard error. The exit status is 0 if all is well, 1 if problems were
found, and 2 if the command could not run.

## Settings

Settings say which phone you mean, and every command takes them. A flag wins over its variable. A setting that the
[device](devices.md) cannot have is refused.

`

func TestReferenceIsCurrent(t *testing.T) {
	page := reference(rootCommand())
	if *update {
		if err := os.WriteFile(referencePath, []byte(page), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if committed, err := os.ReadFile(referencePath); err != nil || string(committed) != page {
		t.Error("docs/commands.md is stale: run `make docs`")
	}
}

func reference(root *cobra.Command) string {
	var page, others strings.Builder
	page.WriteString(referenceIntroduction)
	root.PersistentFlags().VisitAll(func(f *pflag.Flag) {
		if slices.Contains(otherDeviceFlags, f.Name) {
			others.WriteString(flagEntry(f))
		} else {
			page.WriteString(flagEntry(f))
		}
	})
	fmt.Fprintf(&page, "\nOnly for the other devices:\n\n%s", &others)

	firstIn := map[string]string{} // the command under which an entry has been written
	for _, cmd := range listedCommands(root) {
		fmt.Fprintf(&page, "\n## %s\n\n", cmd.Name())
		if cmd.Use != cmd.Name() {
			fmt.Fprintf(&page, "`ios-safari %s`\n\n", cmd.Use)
		}
		if cmd.Long == "" {
			page.WriteString(cmd.Short + ".\n")
		} else {
			page.WriteString(cmd.Long + "\n")
		}
		page.WriteString(flagEntries(cmd, firstIn))
	}
	return page.String()
}

// listedCommands are in the order of their groups in the help.
func listedCommands(root *cobra.Command) []*cobra.Command {
	var order []string
	for _, group := range commandGroups {
		order = append(order, group.commands...)
	}
	for _, cmd := range root.Commands() {
		order = append(order, cmd.Name())
	}
	listed := slices.DeleteFunc(slices.Clone(root.Commands()), func(cmd *cobra.Command) bool { return !cmd.IsAvailableCommand() })
	slices.SortFunc(listed, func(a, b *cobra.Command) int { return slices.Index(order, a.Name()) - slices.Index(order, b.Name()) })
	return listed
}

// flagEntries lists a command's own flags, and only names those that an earlier command has too.
func flagEntries(cmd *cobra.Command, firstIn map[string]string) string {
	var entries strings.Builder
	repeated := map[string][]string{}
	var earlier []string
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		entry := flagEntry(f)
		first, seen := firstIn[entry]
		switch {
		case f.Hidden:
		case seen:
			if repeated[first] == nil {
				earlier = append(earlier, first)
			}
			repeated[first] = append(repeated[first], "`--"+f.Name+"`")
		default:
			firstIn[entry] = cmd.Name()
			entries.WriteString(entry)
		}
	})
	for _, first := range earlier {
		fmt.Fprintf(&entries, "- As for [%s](#%[1]s): %s\n", first, strings.Join(repeated[first], ", "))
	}
	if entries.Len() == 0 {
		return ""
	}
	return "\n" + entries.String()
}

func flagEntry(f *pflag.Flag) string {
	value, usage := pflag.UnquoteUsage(f)
	if !strings.Contains(f.Usage, "`") && value != "" {
		value = "value"
	}
	if !slices.Contains([]string{"", "0", "false", "[]"}, f.DefValue) {
		usage += " (default " + f.DefValue + ")"
	}
	spelling := strings.TrimSpace("--" + f.Name + " " + strings.ToUpper(value))
	// A dollar would start a formula on GitHub, and a star emphasis.
	return fmt.Sprintf("- `%s`: %s\n", spelling, strings.NewReplacer("$", `\$`, "*", `\*`).Replace(usage))
}
