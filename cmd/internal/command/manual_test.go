package command

import (
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"rungcheck/probe/evidence"
	"rungcheck/rungs"
)

const manualRoot = "../../.."

func manualPages(t *testing.T) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob(manualRoot + "/docs/*.md")
	pages := map[string]string{}
	for _, path := range append(paths, manualRoot+"/README.md", manualRoot+"/CHANGELOG.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		pages[path] = string(text)
	}
	return pages
}

func TestTheGeneratedPagesAreCurrent(t *testing.T) {
	const notice = "<!-- Generated: run `go test ./cmd/internal/command -update`. -->\n"
	rules, _ := transcribe(t, "rules --format markdown", nil)
	matchFile(t, manualRoot+"/docs/rules.md", notice+rules)

	matchFile(t, manualRoot+"/docs/commands.md", notice+commandsPage(t)+flagsTable())
}

// commandsPage gives each command's help, with its flags only by name.
func commandsPage(t *testing.T) string {
	t.Helper()
	var page strings.Builder
	page.WriteString("# Commands\n\n[Flags](#flags) work before or after the other arguments. " +
		"See also [formats and exit codes](formats.md).\n")
	for _, command := range new(app).commands() {
		help, _ := transcribe(t, command.Name+" --help", nil)
		_, description, _ := strings.Cut(help, "DESCRIPTION:\n")
		description, _, _ = strings.Cut(description, "\nOPTIONS:")
		description = regexp.MustCompile(`(?m)^   | +$`).ReplaceAllString(description, "")
		usage := strings.TrimSpace(command.Name + " " + command.ArgsUsage)
		fmt.Fprintf(&page, "\n## %s\n\n`rungcheck %s`: %s.\n\n", command.Name, usage, command.Usage)
		fmt.Fprintf(&page, "```text\n%s\n```\n", strings.TrimSpace(description))

		var names []string
		for _, flag := range command.VisibleFlags() {
			names = append(names, "`--"+flag.Names()[0]+"`")
		}
		if len(names) > 0 {
			slices.Sort(names)
			fmt.Fprintf(&page, "\nFlags: %s.\n", strings.Join(names, ", "))
		}
	}
	return page.String()
}

// flagsTable gives each flag once for each meaning that it has.
func flagsTable() string {
	commandsOf := map[string][]string{}
	for _, command := range new(app).commands() {
		for _, flag := range command.VisibleFlags() {
			help := flag.String()
			commandsOf[help] = append(commandsOf[help], command.Name)
		}
	}
	var table strings.Builder
	table.WriteString("\n## Flags\n\nFor the governance agent's credentials, put `governance-` in front.\n\n")
	table.WriteString("| Flag | Meaning | Commands |\n| --- | --- | --- |\n")
	for _, help := range slices.Sorted(maps.Keys(commandsOf)) {
		spelling, meaning, _ := strings.Cut(help, "\t")
		fmt.Fprintf(&table, "| `%s` | %s | %s |\n", spelling, meaning, strings.Join(commandsOf[help], ", "))
	}
	return table.String()
}

// A console block that starts "$ rungcheck demo" or "plan --demo" shows real output,
// less what a line "…" leaves out.
func TestTheSamplesInTheManualAreReal(t *testing.T) {
	sample := regexp.MustCompile("(?s)```console\n\\$ rungcheck ((?:plan --)?demo[^\n]*)\n(.*?)```")
	samples := 0
	for path, text := range manualPages(t) {
		for _, block := range sample.FindAllStringSubmatch(text, -1) {
			samples++
			rest, _ := transcribe(t, block[1], nil)
			for part := range strings.SplitSeq("\n"+block[2], "\n…") {
				var found bool
				_, rest, found = strings.Cut("\n"+rest, part)
				if !found {
					t.Errorf("%s: `%s` does not print:%s", path, block[1], part)
				}
			}
		}
	}
	if samples < 3 {
		t.Errorf("found only %d samples", samples)
	}
}

func TestTheManualNamesOnlyWhatExists(t *testing.T) {
	commands := new(app).commands()
	for path, text := range manualPages(t) {
		for _, link := range regexp.MustCompile(`\]\(([^):#]+)(?:#([^)]+))?\)`).FindAllStringSubmatch(text, -1) {
			target, err := os.ReadFile(filepath.Join(filepath.Dir(path), link[1]))
			if err != nil ||
				link[2] != "" &&
					!strings.Contains(strings.ToLower(string(target)), "# "+strings.ReplaceAll(link[2], "-", " ")) {
				t.Errorf("%s has a dead link: %s", path, link[0])
			}
		}
		for _, command := range commands {
			for _, use := range regexp.MustCompile("rungcheck "+command.Name+" [^\n`|;&#]*").FindAllString(text, -1) {
				for _, flag := range regexp.MustCompile(` --([a-z-]+)`).FindAllStringSubmatch(use, -1) {
					known := flag[1] == "help"
					for _, defined := range command.Flags {
						known = known || slices.Contains(defined.Names(), flag[1])
					}
					if !known {
						t.Errorf("%s: %s has no --%s", path, command.Name, flag[1])
					}
				}
			}
		}
	}
}

func TestTheManualsAnswersFileIsValid(t *testing.T) {
	_, rest, _ := strings.Cut(manualPages(t)[manualRoot+"/docs/answers.md"], "```yaml\n")
	sample, _, _ := strings.Cut(rest, "```")
	if err := rungs.CheckOptions(evidence.Options{Answers: sample}); err != nil || sample == "" {
		t.Errorf("%v in %q", err, sample)
	}
}

func TestCompletionInBash(t *testing.T) {
	bash, err := exec.LookPath("bash")
	if err != nil {
		t.Skip("there is no bash")
	}
	script, _ := transcribe(t, "completion bash", nil)
	for words, want := range map[string]string{
		"rungcheck sw":                        "sweep",
		"rungcheck probe sales.example --min": "--min-rung",
		"rungcheck score sa":                  "",
	} {
		try := fmt.Sprintf("%sCOMP_WORDS=(%s); COMP_CWORD=%d; _rungcheck; echo ${COMPREPLY[*]}", script, words,
			strings.Count(words, " "))
		if out, err := exec.CommandContext(t.Context(), bash, "-c", try).
			CombinedOutput(); err != nil ||
			strings.TrimSpace(string(out)) != want {
			t.Errorf("%s completes to %q (%v), want %q", words, out, err, want)
		}
	}
}
