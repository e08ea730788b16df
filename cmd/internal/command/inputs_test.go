package command

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/vet"
	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
)

// The flags that name a file to write, each with what it needs to write under any name.
var outputFlags = []string{"--format table -o", "--evidence", "--exhibit"}

func TestNoOutputReplacesAnInput(t *testing.T) {
	t.Chdir(t.TempDir())
	seller := fixtures.Start(t, fixtures.Full())
	writeFile(t, schemaFile, "{}")
	writeFile(t, "secret", "0123456789abcdef")
	writeFile(t, "terms", "seller: "+seller.URL)
	writeFile(t, "token.csv", "url,token_file\n"+seller.URL+",secret\n")
	writeFile(t, "answers.csv", "url,answers\n"+seller.URL+",terms\n")
	writeFile(t, "unusable.csv", "url,token_env,answers\n"+seller.URL+",UNSET,terms\n")

	for _, test := range []struct{ input, flags string }{
		{"secret", "$URL --token-file secret"},
		{"secret", "$URL --basic-user me --basic-password-file secret"},
		{"secret", "$URL --oauth-token-url $URL --oauth-client-id me --oauth-secret-file secret"},
		{"secret", "$URL --header X-Key:file:secret"},
		{"secret", "$URL --governance $URL --governance-token-file secret"},
		{"secret", "$URL --governance $URL --governance-header X-Key:file:secret"},
		{"secret", "--list token.csv"},
		{"token.csv", "--list token.csv"},
		{"terms", "--list unusable.csv"},
		{"terms", "--list answers.csv"},
		{schemaFile, "$URL --schemas schemas"},
	} {
		before := readFile(t, test.input)
		flags := strings.ReplaceAll(test.flags, "$URL", seller.URL)
		for _, name := range namesOf(t, test.input) {
			for _, output := range outputFlags {
				expect(t, fmt.Sprintf("probe %s %s %s", flags, output, name), ExitUsage, "named twice")
			}
		}
		if readFile(t, test.input) != before {
			t.Errorf("%s: %s was changed", test.flags, test.input)
		}
	}
	if calls := len(seller.Calls()); calls > 0 {
		t.Errorf("%d calls were made before the refusal", calls)
	}
}

// namesOf returns a path, and the links to it that the system lets us make.
func namesOf(t *testing.T, path string) []string {
	t.Helper()
	absolute, err := filepath.Abs(path)
	if err != nil {
		t.Fatal(err)
	}
	names := []string{path}
	for name, link := range map[string]func(string, string) error{"soft": os.Symlink, "hard": os.Link} {
		_ = os.Remove(name)
		if link(absolute, name) == nil {
			names = append(names, name)
		}
	}
	return names
}

func TestASellersOwnFileDoesNotReplaceAnInput(t *testing.T) {
	t.Chdir(t.TempDir())
	farm := startFarm(t, fixtures.Full())
	name := "key-" + vet.Typed(probe.Request{URL: farm.url(1)}, evidence.Options{}).FileName()
	writeFile(t, name, "0123456789abcdef")
	shell{}.run(t, "probe", farm.url(0), farm.url(1), "--token-file", name, "--evidence", "key").
		want(t, ExitUsage, name+" is named twice")
	if farm.timesProbed(0) > 0 {
		t.Error("a seller was asked before the refusal")
	}
}

func TestTwoOutputsDoNotMeetThroughALinkedFolder(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.Symlink(".", "here"); err != nil {
		t.Skip(err)
	}
	expect(t, "demo --format json -o a --evidence here/a", ExitUsage, "named twice")
	expect(t, "demo -o "+os.DevNull+" --evidence "+os.DevNull, 0)
}

func TestNoOutputReplacesStandardInput(t *testing.T) {
	t.Chdir(t.TempDir())
	list := fixtures.Start(t, fixtures.Full()).URL
	stdin, err := os.Open(writeFile(t, "list.csv", list))
	if err != nil {
		t.Fatal(err)
	}
	defer stdin.Close()
	var screen strings.Builder
	system := System{Stdin: stdin, Stdout: &screen, Stderr: &screen, Getenv: os.Getenv}
	code := Run(t.Context(), strings.Fields("probe --list - -o list.csv"), system)
	if code != ExitUsage || readFile(t, "list.csv") != list {
		t.Errorf("exit %d: %s", code, screen.String())
	}
}

// The address is on loopback, and nothing listens there.
func TestAnAddressInTheWrongPlaceIsNotRepeated(t *testing.T) {
	t.Chdir(t.TempDir())
	gone := fixtures.Start(t, fixtures.Full())
	gone.Close()
	const secret = "wombat0123456789"
	address := strings.Replace(gone.URL, "://", "://me:"+secret+"@", 1) + "?key=" + secret
	expect(t, "demo --evidence a.har", 0)

	lines := [][]string{{address}, {"help", address}, {"--version=" + address}}
	// What each command needs to get as far as reading its flags. The two servers stop at a spare argument.
	needs := map[string][]string{
		"probe": {gone.URL}, "score": {"a.har"}, "answers": {"a.har"}, "diff": {"a.har", "a.har"},
		"history": {"."}, "sweep": {"absent.md", "--out", "out"}, "ui": {"a", "b"}, "mcp": {"stop"},
	}
	for _, command := range new(app).commands() {
		start := append([]string{command.Name}, needs[command.Name]...)
		lines = append(lines, []string{command.Name, address}, []string{command.Name, "-" + address})
		for _, flag := range command.Flags {
			if !isKeptAsTyped(flag) {
				lines = append(lines, append(start[:len(start):len(start)], "--"+flag.Names()[0]+"="+address))
			}
		}
	}
	for _, line := range lines {
		screen := shell{}.run(t, line...)
		if strings.Contains(screen.err, secret) {
			t.Errorf("%s: %s", line, screen.err)
		}
	}
}

// isKeptAsTyped is true of a flag whose text a scorecard is meant to show.
func isKeptAsTyped(flag cli.Flag) bool { return flag.Names()[0] == "product" }
