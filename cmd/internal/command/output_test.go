package command

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rungcheck/fixtures"
)

func TestAReplacedRecordIsKept(t *testing.T) {
	t.Chdir(t.TempDir())
	expect(t, "demo --evidence a.har --exhibit a.zip", 0)
	expect(t, "score a.har --exhibit a.zip", 0)
	if kept, _ := filepath.Glob("a.*.*"); kept != nil {
		t.Errorf("the same exhibit again leaves %v", kept)
	}
	har := readFile(t, "a.har")
	zip := readFile(t, "a.zip")
	expect(t, "demo rung-4 --evidence a.har", 0, "kept the earlier a.har as a.1.har")
	expect(t, "demo locked --evidence a.har --exhibit a.zip", 3, "kept the earlier a.har as a.2.har",
		"kept the earlier a.zip as a.1.zip")
	expect(t, "verify a.zip", 0, "Not scored")
	expect(t, "demo --exhibit a.zip", 0, "as a.2.zip")
	if readFile(t, "a.1.har") != har || readFile(t, "a.1.zip") != zip {
		t.Error("what was kept is not what was there")
	}
}

func TestARecordIsNotReplacedByAnotherKindOfFile(t *testing.T) {
	t.Chdir(t.TempDir())
	expect(t, "demo --evidence evidence --exhibit exhibit", 0)
	expect(t, "demo --evidence a.har", 0)
	expect(t, "answers a.har -o answers", 0)
	writeFile(t, "answers", "\ufeff"+readFile(t, "answers")+"misspelt: [\n")
	for _, name := range []string{"evidence", "exhibit", "answers"} {
		before := readFile(t, name)
		for _, line := range []string{
			"demo -o ",
			"demo --format json -o ",
			"diff a.har a.har -o ",
			"demo --evidence ",
			"demo --exhibit ",
		} {
			if !strings.Contains(line, name) {
				expect(t, line+name, 2, name+" is an "+name)
			}
		}
		if readFile(t, name) != before {
			t.Errorf("%s was changed", name)
		}
	}
	for _, name := range []string{"r.json", "r.md", "r.eml", "r.txt", "r.pdf", "r.csv"} {
		expect(t, "score a.har -o "+name, 0)
		expect(t, "score a.har -o "+name, 0)
	}
}

func TestNothingIsWrittenOverASweep(t *testing.T) {
	t.Chdir(t.TempDir())
	shell{stdin: fixtures.Start(t, fixtures.Full()).URL}.run(t, "sweep", "-", "-o", "h").want(t, 0)
	err := fs.WalkDir(os.DirFS("."), "h", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			expect(t, "demo --evidence "+path, 2, "part of the sweep")
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	expect(t, "diff h h -o h/index.html", 2, "part of the sweep")
	expect(t, "diff h h -o h/changes.html", 0)
	expect(t, "diff h h -o h/changes.html", 0)
}

func TestAnExtensionThatIsNotWrittenIsRefused(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, advice := range map[string]string{
		"a.docx": "--format",
		"a.XLSX": "--format",
		"a.har":  "--evidence a.har",
		"a.zip":  "--exhibit a.zip",
	} {
		expect(t, "demo -o "+name, 2, advice)
	}
	for _, line := range []string{"plain", "a.log", "sales.example", "a.docx --format table"} {
		expect(t, "demo -o "+line, 0)
	}
}
