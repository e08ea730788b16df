package sweep

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
)

// Whatever a file held, it ends up with its whole, accepted lines and then the new one.
func FuzzJournal(f *testing.F) {
	for _, seed := range []string{"", "a\nb\n", "a\ntorn", "bad!\na\n", "a\nbad!\nb\nbad!\ntorn", "\x00\x00\n"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, before []byte) {
		keep := func(line []byte) bool { return !bytes.ContainsRune(line, '!') }
		var want []byte
		for line := range bytes.Lines(before) {
			if bytes.HasSuffix(line, []byte("\n")) && keep(line) {
				want = append(want, line...)
			}
		}
		path := filepath.Join(t.TempDir(), "lines")
		if err := os.WriteFile(path, before, 0o600); err != nil {
			t.Fatal(err)
		}
		j, err := openJournal(path, keep)
		if err != nil {
			t.Fatal(err)
		}
		defer j.close()
		err = j.append([]byte("new\n"))
		if got, _ := os.ReadFile(path); err != nil || string(got) != string(want)+"new\n" {
			t.Errorf("got %q, want %q and the new line (%v)", got, want, err)
		}
	})
}
