package command

import (
	"archive/zip"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/goitalic"

	"rungcheck/cmd/internal/exhibit"
	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/saved"
	"rungcheck/cmd/internal/scored"
	"rungcheck/fixtures"
	"rungcheck/report"
)

func TestAnExhibitFromStartToFinish(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, "wide.ttf", string(goitalic.TTF))
	live := expect(t, "demo --budget 50000 --format json --exhibit a.zip --evidence a.har --font wide.ttf", 0,
		"a.zip holds your budget", "a.har holds your budget")
	expect(t, "score a.har --font wide.ttf", 2, "--font is for a PDF")
	if err := os.Remove("wide.ttf"); err != nil {
		t.Fatal(err)
	}
	expect(t, "verify a.zip", 0, "Verified", "Rung 1 (Read)", "does not show who made it", "true record of its terms")
	if expect(t, "score a.zip --format json", 0) != live {
		t.Error("an exhibit scores differently from the live run")
	}

	expect(t, "answers a.zip -o answers.yaml", 0)
	narrowed := expect(t, "score a.zip --product ctv_prime --answers answers.yaml --format json --exhibit b.zip", 0,
		"the written terms (without your plan")
	expect(t, "verify b.zip", 0, "Rung 4", "1 product that you named")
	if expect(t, "score b.zip --format json", 0) != narrowed {
		t.Error("an exhibit forgets the flags that were laid over its evidence")
	}

	expect(t, "demo locked --exhibit c.zip", 3)
	expect(t, "verify c.zip", 0, "Not scored")
	expect(t, "verify a.har", 2, "not a ZIP file")
	expect(t, "verify absent.zip", 2, "cannot read absent.zip")
	expect(t, "score a.zip --exhibit a.zip", 2, "named twice")
	expect(t, "score a.har -o d.zip", 2, "use --exhibit d.zip")
	expect(t, "score a.har -o d.pdf --font a.har", 2, "not a TrueType font")
}

func TestVerifyShowsBothVerdictsOfAForgery(t *testing.T) {
	t.Chdir(t.TempDir())
	expect(t, "demo --evidence a.har", 0)
	result, err := files.Read("a.har", saved.Read)
	if err != nil {
		t.Fatal(err)
	}
	result, err = scored.From(result.Record, result.Options)
	if err != nil {
		t.Fatal(err)
	}
	result.Card.Ceiling = 5
	result.Parties.Buyer = "Acme\x1b[2J"
	result.Card.ToolVersion = "0.0.9"
	var id exhibit.ID
	err = files.Write("forged.zip", func(w io.Writer) error {
		id, err = exhibit.Write(w, result, report.Options{})
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range []string{"verify forged.zip", "verify forged.zip --id " + string(id)} {
		expect(t, line, 1, "NOT VERIFIED", "It says Rung 5", "Today Rung 1", "rungcheck 0.0.9", "Buyer Acme[U+001B]")
	}
}

// printedID returns the id that a run printed when it wrote an exhibit.
func printedID(t *testing.T, s screen) string {
	t.Helper()
	id := regexp.MustCompile(`its id is ([0-9a-f]{64})`).FindStringSubmatch(s.err)
	if id == nil {
		t.Fatalf("no id in %s", s.err)
	}
	return id[1]
}

func TestVerifyTakesTheIDThatWasPrinted(t *testing.T) {
	t.Chdir(t.TempDir())
	id := printedID(t, shell{}.run(t, "demo", "--exhibit", "a.zip").want(t, 0, "The Seller acknowledges"))
	expect(t, "demo rung-4 --exhibit b.zip", 0)
	expect(t, "verify a.zip --id "+id, 0, "the exhibit with that id", id)
	shell{}.run(t, "verify", "a.zip", "--id", "SHA256: "+id[:20]+"\n"+strings.ToUpper(id[20:])).want(t, 0)
	expect(t, "verify b.zip --id "+id, 1, "does not have the id that was given")
	expect(t, "verify a.zip --id "+id[:16], 2, "has 64 characters, and this has 16")
	expect(t, "verify a.zip --id=", 2, "cannot use --id")
}

func TestThePartiesAreNamedAndKept(t *testing.T) {
	t.Chdir(t.TempDir())
	expect(t, "demo --buyer Acme --seller-name Harbourlight --reference IO-7 --exhibit a.zip -o a.pdf", 0)
	expect(t, "verify a.zip", 0, "Buyer Acme", "Seller Harbourlight", "Reference IO-7")
	archive, err := zip.OpenReader("a.zip")
	if err != nil {
		t.Fatal(err)
	}
	defer archive.Close()
	if pdf, err := fs.ReadFile(archive, "scorecard.pdf"); err != nil || string(pdf) != readFile(t, "a.pdf") {
		t.Error("the PDF with parties is not the exhibit's schedule", err)
	}
	expect(t, "score a.zip --reference IO-8 --exhibit b.zip", 0)
	expect(t, "verify b.zip", 0, "Buyer Acme", "Reference IO-8")
	expect(t, "demo --buyer Acme", 2, "add --exhibit FILE.zip or -o FILE.pdf")
	expect(t, "score a.zip b.zip --seller-name Harbourlight --exhibit c.zip", 2, "names one seller")

	writeFile(t, "list.csv", "name,url\nQuayside Ltd,"+fixtures.Start(t, fixtures.Full()).URL+"\n")
	expect(t, "probe --list list.csv --buyer Acme --exhibit listed.zip", 0)
	listed, _ := filepath.Glob("listed-*.zip")
	expect(t, "verify "+strings.Join(listed, " "), 0, "Buyer Acme", "Seller Quayside Ltd")
}

func TestAnExhibitWithNewDriftVerifiesAndKeepsTheBudgetOutOfItsEvidence(t *testing.T) {
	t.Chdir(t.TempDir())
	writeFile(t, schemaFile, `{"required": ["absent"]}`)
	expect(t, "demo --evidence a.har", 0)
	expect(t, "score a.har --schemas schemas --budget 50000 --exhibit a.zip", 0)
	expect(t, "verify a.zip", 0, "Drift from the official schemas")
	stored, err := files.Read("a.zip", saved.Read)
	if err != nil {
		t.Fatal(err)
	}
	if recorded := stored.Record.Options; recorded.Schemas == nil || recorded.Budget != nil {
		t.Errorf("the evidence has the options %+v", recorded)
	}
}
