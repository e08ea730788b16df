package files

import (
	"errors"
	"io"
	"os"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func text(content string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, content)
		return err
	}
}

// checkFolder compares the working folder with the files that it should hold, and no others.
func checkFolder(t *testing.T, want map[string]string) {
	t.Helper()
	entries, err := os.ReadDir(".")
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]string{}
	for _, entry := range entries {
		content, _ := os.ReadFile(entry.Name())
		got[entry.Name()] = string(content)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestEachDifferentVersionIsKept(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, step := range []struct{ content, kept string }{
		{"first", ""},
		{"first", ""},
		{"second", "a.1.har"},
		{"third", "a.2.har"},
	} {
		kept, err := WriteKeeping("a.har", text(step.content))
		if err != nil || kept != step.kept {
			t.Errorf("writing %s kept %q (%v), want %q", step.content, kept, err, step.kept)
		}
	}
	checkFolder(t, map[string]string{"a.har": "third", "a.1.har": "first", "a.2.har": "second"})
}

func TestAFailedWriteChangesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := Write("a.har", text("first")); err != nil {
		t.Fatal(err)
	}
	full := errors.New("the disk is full")
	_, err := WriteKeeping("a.har", func(w io.Writer) error { return errors.Join(text("sec")(w), full) })
	if !errors.Is(err, full) {
		t.Errorf("got %v", err)
	}
	checkFolder(t, map[string]string{"a.har": "first"})
}
