package command

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rungcheck/fixtures"
)

const (
	northAnswers = "spring/sellers/north-media/answers.yaml"
	planHeadings = "name,url,products,budget,signed\n"
)

func startPlanFolder(t *testing.T) *changingSeller {
	t.Helper()
	t.Chdir(t.TempDir())
	north := startChangingSeller(t)
	writeFile(t, "plan.csv", planHeadings+"North Media,"+north.URL+",ctv_prime,90000 USD,\n")
	expect(t, "plan plan.csv --out spring", 0, "sellers/north-media")
	return north
}

func TestAPlansFolderPreparesTheCallAndThenUsesItsAnswers(t *testing.T) {
	north := startPlanFolder(t)
	note := readFile(t, "spring/sellers/north-media/note.txt")
	evidence := readFile(t, "spring/sellers/north-media/evidence.har")
	if !strings.Contains(note, "QUESTIONS") || strings.Contains(note+evidence, "90000") {
		t.Errorf("the note has no questions, or the seller's files have the budget:\n%s", note)
	}
	again := shell{}.plan(t, "spring", 0).Lines[0]
	if !strings.Contains(readFile(t, northAnswers), north.URL) || again.Documented != 0 {
		t.Error("the blank answers file is not this seller's, or counts as answers")
	}

	answers := writtenFee(north.URL, "25%")
	writeFile(t, northAnswers, answers)
	if got := (shell{}).plan(t, "spring --offline", 0).Lines[0]; got.Documented != 4 {
		t.Errorf("with answers: %+v", got)
	}
	north.chargeFee(0.5)
	screen := expect(t, "plan plan.csv --out spring", 1)
	if !strings.HasPrefix(screen, "plan\n\nBROKEN PROMISE: North Media. The cancellation fee") {
		t.Errorf("the breach does not lead:\n%s", screen)
	}
	first := readFile(t, "spring/sellers/north-media/earlier/evidence-001.har")
	if readFile(t, northAnswers) != answers || first != evidence {
		t.Error("the answers or the first evidence were not kept")
	}
	if note := readFile(t, "spring/sellers/north-media/note.txt"); !strings.Contains(note, "IO 4711") {
		t.Errorf("the note does not raise the breach:\n%s", note)
	}

	calls := len(north.Calls())
	if offline := expect(t, "plan spring --offline", 1); offline != screen || len(north.Calls()) != calls {
		t.Errorf("offline, the seller was asked or the report differs:\n%s", offline)
	}
}

func TestAPlanLeadsWithWhatGotWorseEvenAcrossAnOutage(t *testing.T) {
	north := startPlanFolder(t)
	north.product.Store(nil)
	expect(t, "plan spring", 3, "LESS WAS SEEN: North Media", "up to 90,000 USD")
	north.chargeFee(0.5)
	expect(t, "plan spring", 0, "plan\n\nWORSE: North Media. Cost of a mistake: was 29,250 USD; now 49,500 USD.")

	letTimePass(t)
	writeFile(t, "plan.csv", planHeadings+"Renamed,"+north.URL+",ctv_prime,900000 USD,\n")
	if got := (shell{}).plan(t, "plan.csv --out spring", 0, "kept the earlier").Lines[0]; len(got.Worse) > 0 {
		t.Errorf("the buyer's own new budget is held against the seller: %+v", got.Worse)
	}
	if folders, _ := filepath.Glob("spring/sellers/*"); len(folders) != 1 {
		t.Errorf("a new name gave the folders %v", folders)
	}
}

func TestAPlanHoldsASellerToTheExhibitThatWasSigned(t *testing.T) {
	for name, test := range map[string]struct {
		written string
		change  func(*changingSeller)
		want    string
	}{
		"a published fee rises": {"", func(s *changingSeller) { s.chargeFee(0.5) }, "as the exhibit records"},
		"a written fee rises":   {"30%", func(s *changingSeller) { s.chargeFee(0.5) }, "IO 4711"},
		"the policy is withdrawn": {"", func(s *changingSeller) {
			s.product.Store(&fixtures.Full().Without("cancellation_policy").Products[0])
		}, "now not offered"},
	} {
		t.Run(name, func(t *testing.T) {
			north := startPlanFolder(t)
			if test.written != "" {
				writeFile(t, northAnswers, writtenFee(north.URL, test.written))
			}
			expect(t, "plan spring --offline --exhibits --buyer Acme", 0, "with the id")
			exhibits, _ := filepath.Glob("spring/sellers/north-media/exhibit-*.zip")
			expect(t, "verify "+exhibits[0], 0, "Acme", north.URL)

			writeFile(t, "signed.csv", planHeadings+"North Media,"+north.URL+",ctv_prime,90000 USD,"+exhibits[0]+"\n")
			expect(t, "plan signed.csv", 0)
			test.change(north)
			expect(t, "plan signed.csv", 1, "BROKEN PROMISE", test.want, "every write needs a person")
			alone := shell{}.plan(t, "signed.csv", 1).Lines[0].Breaches
			withAnswers := shell{}.plan(t, "signed.csv --out spring", 1).Lines[0].Breaches
			if len(withAnswers) != len(alone) {
				t.Errorf("with the answers file too, the breaches are %v and not %v", withAnswers, alone)
			}

			other := fixtures.Start(t, fixtures.Full()).URL
			writeFile(t, "wrong.csv", planHeadings+"South,"+other+",ctv_prime,90000 USD,"+exhibits[0]+"\n")
			expect(t, "plan wrong.csv", 3, "is of another seller", "up to 90,000 USD")
		})
	}
}

func TestAnswersThatCannotBeUsedMakeALineCountInFull(t *testing.T) {
	north := startPlanFolder(t)
	for text, phrase := range map[string]string{
		writtenFee("https://other.example/mcp", "25%"): "these answers are for",
		writtenFee(north.URL, "25 USD"):                "answers.yaml: answers, line 4",
		"seller: [":                                    "answers.yaml",
	} {
		writeFile(t, northAnswers, text)
		got := shell{}.plan(t, "spring --offline", 3, phrase).Lines[0]
		if got.Cost != "90000.00" || got.CostKnown || readFile(t, northAnswers) != text {
			t.Errorf("%s: %+v", text, got)
		}
	}
}

func TestEvidenceDoesNotOutliveTheQuestionThatItAnswers(t *testing.T) {
	startPlanFolder(t)
	writeFile(t, "plan.csv", planHeadings+"North Media,https://moved.example/mcp,ctv_prime,90000 USD,\n")
	if got := (shell{}).plan(t, "plan.csv --out spring --offline", 3).Lines[0]; got.Status != "not_checked" {
		t.Errorf("a seller at a new address is %+v", got)
	}
}

func TestARowThatCouldNotBeReadStaysSoInTheFolder(t *testing.T) {
	north := startPlanFolder(t)
	writeFile(t, "plan.csv", "name,url,budget,account\nNorth,"+north.URL+",100,\nSpoilt,"+north.URL+",50,1.23457E+11\n")
	expect(t, "plan plan.csv --out spring", 3)
	got := shell{}.plan(t, "spring", 3, "line 3: the account").Lines[1]
	if got.Status != "unusable" || got.Cost != "50.00" {
		t.Errorf("got %+v", got)
	}
}

func TestNoOutputReplacesAPlansOwnFiles(t *testing.T) {
	startPlanFolder(t)
	for _, path := range []string{"spring/plan.json", northAnswers, "spring/sellers/north-media/evidence.har"} {
		expect(t, "demo --format json -o "+path, 2, "the plan's own files")
	}
	expect(t, "plan --demo --out spring", 2, "a plan of your own")
	expect(t, "plan spring --offline -o spring/for-the-client.pdf", 0)
}

// The folder is as the first release with plans wrote it. Never regenerate it.
func TestAStoredPlanFolderOpensWhole(t *testing.T) {
	stored, _ := filepath.Abs("testdata/released/plan-format-1")
	t.Chdir(t.TempDir())
	if err := os.CopyFS("spring", os.DirFS(stored)); err != nil {
		t.Fatal(err)
	}
	document := shell{}.plan(t, "spring --offline", 1, "Insertion order 4711")
	if line := document.Lines[0]; line.Name != "Larkfield Television" || line.Cost != "29250.00" {
		t.Errorf("got %+v", line)
	}
	if line := document.Lines[1]; line.Status != "unusable" || line.Budget != "5000" {
		t.Errorf("got %+v", line)
	}
}
