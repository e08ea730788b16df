package plandir

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rungcheck/probe/discovery"
)

func must[T any](t *testing.T) func(T, error) T {
	t.Helper()
	return func(value T, err error) T {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		return value
	}
}

func newFolder(t *testing.T) *Folder {
	t.Helper()
	return must[*Folder](t)(Create(filepath.Join(t.TempDir(), "spring")))
}

func seller(name, host string) Entry {
	return Entry{Key: host, Name: name, Address: "https://" + host + ".example/mcp"}
}

func foldersOf(t *testing.T, folder *Folder, sellers ...Entry) []string {
	t.Helper()
	var names []string
	for i := range sellers {
		names = append(names, must[Files](t)(folder.Place(sellers, i, "")).Folder)
	}
	return names
}

func TestAnyNameGivesAPlainFolderOfItsOwn(t *testing.T) {
	var sellers []Entry
	for i, name := range []string{
		"Acme TV", "ACME tv", "../../etc", "CON", "lpt1", "nul.txt", "", "…",
		"Müller", "Mu\u0308ller", "Straße", "STRASSE", "東京 TV", strings.Repeat("long ", 60),
	} {
		sellers = append(sellers, seller(name, fmt.Sprint("s", i)))
	}
	want := []string{
		"acme-tv", "acme-tv-2", "etc", "con-seller", "lpt1-seller", "nul-txt", "seller", "seller-2",
		"müller", "müller-2", "straße", "strasse-2", "東京-tv", strings.Repeat("long-", 9) + "long",
	}
	if diff := cmp.Diff(want, foldersOf(t, newFolder(t), sellers...)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestASellerKeepsItsFolder(t *testing.T) {
	withToken := seller("North", "north")
	withToken.Key = "another"
	for name, test := range map[string]struct {
		sellers []Entry
		want    []string
	}{
		"in another order":  {[]Entry{seller("South", "south"), seller("North", "north")}, []string{"south", "north"}},
		"renamed":           {[]Entry{seller("Boreal", "north")}, []string{"north"}},
		"with a token":      {[]Entry{withToken}, []string{"north"}},
		"at a new address":  {[]Entry{seller("north", "moved")}, []string{"north"}},
		"with names traded": {[]Entry{seller("South", "north"), seller("North", "south")}, []string{"north", "south"}},
		"beside a namesake": {[]Entry{seller("North", "new"), seller("North", "north")}, []string{"north-2", "north"}},
	} {
		folder := newFolder(t)
		foldersOf(t, folder, seller("North", "north"), seller("South", "south"))
		if diff := cmp.Diff(test.want, foldersOf(t, folder, test.sellers...)); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

func TestALineIsSavedAsTypedButWithoutSecrets(t *testing.T) {
	const secret = "sk9Xw2Lq77HbT4mZ0pRe"
	folder := newFolder(t)
	kept := discovery.Cells{
		"name": "Acme ", "url": "acme tbc", "budget": "50.000", "start": "1/2/", "account": "1.23457E+11",
		"token_file": "../secrets/acme.txt",
	}
	leaky := discovery.Cells{
		"name":      "see https://acme.example/mcp?api_key=" + secret,
		"url":       "acme.example/mcp?api_key=" + secret,
		"token_env": secret, "budget": secret, "header": "X-Api-Key: " + secret, "governance": secret,
	}
	err := folder.Update(func(m *Manifest) error {
		m.AddLine(kept)
		m.AddLine(leaky)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	if diff := cmp.Diff(kept, must[*Manifest](t)(folder.Read()).Lines[0].Cells); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
	if text := string(must[[]byte](t)(os.ReadFile(folder.Path(ManifestFile)))); strings.Contains(text, secret) {
		t.Errorf("the secret is in %s", text)
	}
}

func TestEditsAtOnceAreAllKept(t *testing.T) {
	dir := newFolder(t).Dir
	const editors = 12
	var editing sync.WaitGroup
	for range editors {
		folder := must[*Folder](t)(Open(dir))
		editing.Go(func() {
			err := folder.Update(func(m *Manifest) error {
				m.AddLine(nil)
				return nil
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	editing.Wait()
	if lines := must[*Manifest](t)((&Folder{Dir: dir}).Read()).Lines; len(lines) != editors {
		t.Errorf("%d lines are left", len(lines))
	}
}

func TestOnlyOneRunChecksAtATime(t *testing.T) {
	first := newFolder(t)
	second := must[*Folder](t)(Open(first.Dir))
	release := must[func()](t)(first.Reserve())
	must[func()](t)(first.Reserve())()
	if _, err := second.Reserve(); err == nil || !strings.Contains(err.Error(), "another run") {
		t.Errorf("a second run got %v", err)
	}
	release()
	must[func()](t)(second.Reserve())()
}

func TestAnswersAreNeverOverwritten(t *testing.T) {
	folder := newFolder(t)
	north := func() Files { return must[Files](t)(folder.Place([]Entry{seller("North", "north")}, 0, "")) }
	onDisk := func() string { return string(must[[]byte](t)(os.ReadFile(north().AnswersPath()))) }
	saveBlank := func(text string) error { return folder.SaveBlankAnswers(map[string]string{north().Folder: text}) }

	err := errors.Join(saveBlank("first blank"), saveBlank("second blank"))
	if answers := must[string](t)(north().Answers()); err != nil || answers != "" || onDisk() != "second blank" {
		t.Errorf("an untouched blank gives %q and holds %q (%v)", answers, onDisk(), err)
	}
	err = errors.Join(north().SaveAnswers("", "filled in"), saveBlank("third blank"))
	if err != nil || onDisk() != "filled in" {
		t.Errorf("the answers became %q (%v)", onDisk(), err)
	}
	if err := north().SaveAnswers("", "from a stale page"); !errors.Is(err, ErrAnswersChanged) {
		t.Errorf("a stale edit gave %v, and left %q", err, onDisk())
	}
}

func TestAFileThatMayBeSignedReplacesNoOther(t *testing.T) {
	north := must[Files](t)(newFolder(t).Place([]Entry{seller("North", "north")}, 0, ""))
	var names []string
	for _, content := range []string{"one", "one", "two"} {
		names = append(names, filepath.Base(must[string](t)(north.SaveNew("exhibit.zip", content))))
	}
	if diff := cmp.Diff([]string{"exhibit.zip", "exhibit.zip", "exhibit-2.zip"}, names); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestASheetThatReplacesLinesKeepsTheEarlier(t *testing.T) {
	folder := newFolder(t)
	north := Line{Cells: discovery.Cells{"url": "north.example"}}
	south := Line{Cells: discovery.Cells{"url": "south.example"}}
	must[string](t)(folder.ReplaceLines("", []Line{north}))
	id := must[*Manifest](t)(folder.Read()).Lines[0].ID
	kept := must[string](t)(folder.ReplaceLines("", []Line{south, north}))
	if got := must[*Manifest](t)(folder.Read()).Lines[1].ID; kept != "" || got != id {
		t.Errorf("adding a line kept %q, and changed the id %s to %s", kept, id, got)
	}
	kept = must[string](t)(folder.ReplaceLines("", []Line{south}))
	if !strings.Contains(string(must[[]byte](t)(os.ReadFile(kept))), "north.example") {
		t.Errorf("%s lacks the line that was dropped", kept)
	}
}

func TestAFolderThatCannotBeUsedIsLeftAlone(t *testing.T) {
	for _, test := range []struct{ file, text, want string }{
		{ManifestFile, `{"format_version": 2, "lines": 7}`, "upgrade rungcheck"},
		{ManifestFile, "{\n\"format_version\": 1,\n\"lines\": [{\"cells\": {\"budget\": 5}}]}", "line 3"},
		{ManifestFile, `{"format_version": 1, "sellers": [{"folder": "../../home"}]}`, "not a plain name"},
		{ManifestFile, `{"format_version": 1, "sellers": [{"folder": "a"}, {"folder": "A"}]}`, "not a plain name"},
		{ManifestFile, `{}`, "not a plan"},
		{"report.xlsx", "the user's own", "has a report.xlsx of its own"},
	} {
		path := filepath.Join(t.TempDir(), test.file)
		if err := os.WriteFile(path, []byte(test.text), 0o600); err != nil {
			t.Fatal(err)
		}
		_, err := Create(filepath.Dir(path))
		after := string(must[[]byte](t)(os.ReadFile(path)))
		if err == nil || !strings.Contains(err.Error(), test.want) || after != test.text {
			t.Errorf("%s: got %v, and left %s", test.text, err, after)
		}
	}
}
