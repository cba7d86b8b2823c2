package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/iossafari/ios-safari/internal/testkit/gitea"
)

// screens are ten of the corpus, from each of its kinds of software.
var screens = []string{
	"apps/mui.html?profile", "apps/mui.html?trip", "apps/mui.html?filters", "apps/ionic-form.html", "gitea/ann/notes/issues/1",
	"gitea/user/settings", "admin-lte/pages/forms/general.html", "startbootstrap-sb-admin-2/tables.html",
	"startbootstrap-agency/dist/index.html", "govuk-frontend/dist/govuk/components/password-input/template-default.html",
}

var keep = flag.String("keep", "", "leave both programs' snapshots in this `folder`")

// outlineLine is a line of either program's snapshot. Playwright's is YAML, which puts some lines in single quotes.
var outlineLine = regexp.MustCompile(`(?m)^( *)(?:- ('?))?([\w/-]+)(?: ("(?:[^"\\]|\\.)*"))?(.*?)(?:: (.*))?$`)

var controlRole = regexp.MustCompile(
	`^(button|link|checkbox|radio|switch|textbox|searchbox|combobox|listbox|slider|spinbutton|tab|menuitem.*)$`)

// iconGlyph is a character of an icon font, which Playwright leaves in a name.
var iconGlyph = regexp.MustCompile(`\p{Co}`)

type control struct{ role, name string }

// controlsOf gives a control with no name the words of the lines under it, as Playwright leaves out a name that those spell.
func controlsOf(snapshot string) (all []control) {
	const indent, quoted, role, name, marks, text = 1, 2, 3, 4, 5, 6
	lines := slices.DeleteFunc(outlineLine.FindAllStringSubmatch(snapshot, -1), func(line []string) bool {
		return strings.Contains(line[marks], "[aria-hidden]") || line[role] == "option" || line[role][0] == '/'
	})
	nameOf := func(line []string) string {
		written, _ := strconv.Unquote(line[name]) // "" if it has none
		if line[quoted] != "" {
			return strings.ReplaceAll(written, "''", "'")
		}
		return written
	}
	for i, line := range lines {
		if !controlRole.MatchString(line[role]) {
			continue
		}
		words := []string{nameOf(line)}
		for _, inner := range lines[i+1:] {
			if line[name] != "" || len(inner[indent]) <= len(line[indent]) {
				break
			}
			words = append(words, cmp.Or(nameOf(inner), strings.Trim(inner[text], `"`)))
		}
		all = append(all, control{line[role], strings.Join(strings.Fields(iconGlyph.ReplaceAllString(strings.Join(words, " "), "")), " ")})
	}
	return all
}

// match pairs each of their controls with one of ours: by role and name, and then what is left by role, in order.
func match(ours, theirs []control) (renamed, missing []string) {
	take := func(fits func(control) bool) (taken control, found bool) {
		at := slices.IndexFunc(ours, fits)
		if at >= 0 {
			taken = ours[at]
			ours = slices.Delete(ours, at, at+1)
		}
		return taken, at >= 0
	}
	for _, want := range slices.DeleteFunc(slices.Clone(theirs), func(want control) bool {
		_, found := take(func(c control) bool { return c == want })
		return found
	}) {
		if taken, found := take(func(c control) bool { return c.role == want.role }); found {
			renamed = append(renamed, fmt.Sprintf("%s %q is %q", want.role, want.name, taken.name))
		} else {
			missing = append(missing, fmt.Sprintf("%s %q is missing", want.role, want.name))
		}
	}
	return renamed, missing
}

// serveCorpus gives the address of each screen, in order.
func serveCorpus(ctx context.Context, dir string) (addresses []string, stop func(), err error) {
	program := filepath.Join(dir, "corpus")
	if out, err := exec.CommandContext(ctx, "go", "build", "-o", program, "./tests/corpus").CombinedOutput(); err != nil {
		return nil, nil, fmt.Errorf("building tests/corpus: %w\n%s", err, out)
	}
	cmd := exec.CommandContext(ctx, program, "-serve", "-only",
		"^("+strings.ReplaceAll(regexp.QuoteMeta(strings.Join(screens, " ")), " ", "|")+")$")
	cmd.Stderr = os.Stderr
	printed, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	if err != nil {
		return nil, nil, err
	}
	stop = func() { _, _ = cmd.Process.Signal(os.Interrupt), cmd.Wait() }
	addresses = make([]string, len(screens))
	for lines := bufio.NewScanner(printed); slices.Contains(addresses, ""); {
		if !lines.Scan() {
			stop()
			return nil, nil, errors.New("the corpus did not serve every screen")
		}
		for i, screen := range screens {
			if strings.HasSuffix(lines.Text(), strings.TrimPrefix(screen, "gitea")) {
				addresses[i] = lines.Text()
			}
		}
	}
	return addresses, stop, nil
}

func (r *running) logIn(ctx context.Context, giteaURL string) error {
	if err := r.open(ctx, giteaURL+"/user/login"); err != nil {
		return err
	}
	script := fmt.Sprintf(`(user_name.value = %q, password.value = %q, fetch("", {method: "POST", body: new FormData(password.form)})`+
		`.then((reply) => "landed on " + new URL(reply.url).pathname + "."))`, gitea.User, gitea.Password)
	call := toolCall{r.calls[evaluate].tool, args{}}
	for name, sum := range r.calls[evaluate].args {
		call.args[name] = strings.Replace(fmt.Sprint(sum), "1+1", script, 1)
	}
	text, err := r.call(ctx, call)
	if err == nil && !strings.Contains(text, "landed on /.") {
		err = fmt.Errorf("logging in to Gitea: %.200s", text)
	}
	return err
}

// snapshotsOf gives, for each address, the result of each call once the page has had time to draw itself.
func snapshotsOf(ctx context.Context, s server, addresses []string, calls ...toolCall) (all [][]string, err error) {
	r, err := s.start(ctx, "about:blank")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, r.stop(ctx)) }()
	inGitea := slices.IndexFunc(screens, func(screen string) bool { return strings.HasPrefix(screen, "gitea/") })
	if err := r.logIn(ctx, strings.TrimSuffix(addresses[inGitea], strings.TrimPrefix(screens[inGitea], "gitea"))); err != nil {
		return nil, err
	}
	for _, address := range addresses {
		if err := r.open(ctx, address); err != nil {
			return nil, err
		}
		time.Sleep(3 * time.Second)
		if dismiss, needed := s.calls[dismissDialog]; needed {
			_, _ = r.call(ctx, dismiss) // it fails if there is none, and only AdminLTE opens one
		}
		texts := make([]string, len(calls))
		for i, call := range calls {
			texts[i], err = r.call(ctx, call)
			if err != nil {
				return nil, err
			}
		}
		all = append(all, texts)
	}
	return all, nil
}

func compareSnapshots(ctx context.Context, us, playwright server, dir string) error {
	addresses, stop, err := serveCorpus(ctx, dir)
	if err != nil {
		return err
	}
	defer stop()
	ours, err := snapshotsOf(ctx, us, addresses, toolCall{"snapshot", args{"all": true}}, us.calls[snapshot])
	if err != nil {
		return err
	}
	theirs, err := snapshotsOf(ctx, playwright, addresses, playwright.calls[snapshot])
	if err != nil {
		return err
	}
	var differences []string
	var sums [6]int
	printRow := func(name string, n [6]int) {
		fmt.Printf("| %s | %d | %d | %d | %d | %d (%d%%) | %d (%d%%) |\n",
			name, n[0], n[1], n[2], n[3], n[4], 100*n[4]/n[3], n[5], 100*n[5]/n[3])
	}
	fmt.Println("\n| Screen | Playwright's controls | Missing | Named otherwise | Playwright's bytes | Ours, `all` | Ours, " +
		"default |\n|---|---|---|---|---|---|---|")
	for i, screen := range screens {
		whole, usual, peer := ours[i][0], ours[i][1], theirs[i][0]
		renamed, missing := match(controlsOf(whole), controlsOf(peer))
		counts := [6]int{len(controlsOf(peer)), len(missing), len(renamed), len(peer), len(whole), len(usual)}
		printRow(screen, counts)
		for column, count := range counts {
			sums[column] += count
		}
		for _, difference := range append(missing, renamed...) {
			differences = append(differences, screen+": "+difference)
		}
		if *keep != "" {
			err = errors.Join(err, os.WriteFile(filepath.Join(*keep, fmt.Sprint(i+1, ".txt")), []byte(whole+"\n\n"+peer+"\n"), 0o600))
		}
	}
	printRow("All", sums)
	fmt.Println("\n" + strings.Join(differences, "\n"))
	return err
}
