package command

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// shell is what a command line is run with. The zero value has no input and no variables.
type shell struct {
	ctx   context.Context
	stdin string
	env   map[string]string
}

// screen is what a run printed, and its exit code.
type screen struct {
	args     []string
	out, err string
	code     int
}

func (s shell) run(t *testing.T, args ...string) screen {
	t.Helper()
	var out, err strings.Builder
	system := System{
		Stdin:  strings.NewReader(s.stdin),
		Stdout: &out,
		Stderr: &err,
		Getenv: func(name string) string { return s.env[name] },
	}
	code := Run(cmp.Or(s.ctx, t.Context()), args, system)
	return screen{args: args, out: out.String(), err: err.String(), code: code}
}

// want checks the exit code, and that each phrase was printed, wherever its lines were broken.
func (s screen) want(t *testing.T, code int, phrases ...string) screen {
	t.Helper()
	printed := s.out + s.err
	if s.code != code {
		t.Fatalf("%s: exit %d, want %d:\n%s", s.args, s.code, code, printed)
	}
	unwrapped := strings.Join(strings.Fields(printed), " ")
	for _, phrase := range phrases {
		if !strings.Contains(printed, phrase) && !strings.Contains(unwrapped, phrase) {
			t.Errorf("%s: want %q in:\n%s", s.args, phrase, printed)
		}
	}
	return s
}

// expect runs a line whose arguments have no spaces, checks it as want does, and returns its output.
func expect(t *testing.T, line string, code int, phrases ...string) string {
	t.Helper()
	return shell{}.run(t, strings.Fields(line)...).want(t, code, phrases...).out
}

func readFile(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// writeFile writes a file, with any folders that it needs, and returns its path.
func writeFile(t testing.TB, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
