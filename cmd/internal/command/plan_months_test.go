package command

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"rungcheck/fixtures"
)

// letTimePass makes all the evidence in the folder a year older.
func letTimePass(t *testing.T) {
	t.Helper()
	latest, _ := filepath.Glob("spring/sellers/*/*.har")
	earlier, _ := filepath.Glob("spring/sellers/*/earlier/*.har")
	started := regexp.MustCompile(`"startedDateTime": ?"\d{4}`)
	for _, path := range append(latest, earlier...) {
		writeFile(t, path, started.ReplaceAllStringFunc(readFile(t, path), func(text string) string {
			label := strings.TrimRight(text, "0123456789")
			year, _ := strconv.Atoi(strings.TrimPrefix(text, label))
			return label + strconv.Itoa(year-1)
		}))
	}
}

func (s *changingSeller) charge(fee fixtures.Object) {
	product := fixtures.FullProduct("ctv_prime", "Prime time")
	product["cancellation_policy"] = fixtures.Policy(14, fee)
	s.product.Store(&product)
}

const dearerMistake = "WORSE: North Media. Cost of a mistake: was 29,250 USD; now 49,500 USD."

func TestWhatGotWorseStaysInTheReportForADay(t *testing.T) {
	north := startPlanFolder(t)
	letTimePass(t)
	north.chargeFee(0.4)
	expect(t, "plan spring", 0, "WORSE")
	north.chargeFee(0.5)
	for range 2 {
		expect(t, "plan spring", 0, dearerMistake)
	}
	letTimePass(t)
	if screen := expect(t, "plan spring", 0); strings.Contains(screen, "WORSE") {
		t.Errorf("an old change is news again:\n%s", screen)
	}
}

func TestAProductIsComparedWithTheLastCheckThatSawIt(t *testing.T) {
	for _, products := range []string{"ctv_prime", "ctv_prime; ctv_news", ""} {
		t.Run(products, func(t *testing.T) {
			north := startPlanFolder(t)
			writeFile(t, "plan.csv", planHeadings+"North Media,"+north.URL+","+products+",90000 USD,\n")
			letTimePass(t)
			north.product.Store(new(fixtures.FullProduct("ctv_news", "News")))
			shell{}.run(t, "plan", "plan.csv", "--out", "spring")
			letTimePass(t)
			north.chargeFee(0.5)
			const fee = `"new": "50% of what is left"`
			if report := (shell{}).run(t, "plan", "spring", "--format", "json").out; !strings.Contains(report, fee) {
				t.Errorf("the fee is not among the changes:\n%s", report)
			}
		})
	}
}

func TestASignedFeeOfAnotherKindIsJudgedOnTheLinesBudget(t *testing.T) {
	north := startPlanFolder(t)
	expect(t, "plan spring --offline --exhibits", 0)
	exhibits, _ := filepath.Glob("spring/sellers/north-media/exhibit-*.zip")
	north.charge(fixtures.Object{"type": "fixed_fee", "amount": 30000})
	for budget, want := range map[string]struct{ code, breaches, worse int }{
		"90000 USD":  {code: 1, breaches: 1},
		"900000 USD": {},
		"":           {worse: 1},
	} {
		writeFile(t, "signed.csv", planHeadings+"North Media,"+north.URL+",ctv_prime,"+budget+","+exhibits[0]+"\n")
		got := shell{}.plan(t, "signed.csv", want.code).Lines[0]
		if len(got.Breaches) != want.breaches || len(got.Worse) != want.worse {
			t.Errorf("on %q: %+v", budget, got)
		}
	}
}

func TestAnswersAreNeverPassedOverInSilence(t *testing.T) {
	north := startPlanFolder(t)
	north.chargeFee(0.5)
	for _, name := range []string{"answers.yaml.txt", "answers (1).yaml", "answers.yml", "Copy of answers.yaml"} {
		path := "spring/sellers/north-media/" + name
		writeFile(t, path, writtenFee(north.URL, "25%"))
		if got := (shell{}).plan(t, "spring", 3, name+" is not read under that name").Lines[0]; got.CostKnown {
			t.Errorf("%s: %+v", name, got)
		}
		if err := os.Remove(path); err != nil {
			t.Fatal(err)
		}
	}

	writeFile(t, northAnswers, writtenFee(north.URL, "25%"))
	writeFile(t, "plan.csv", "name,url,budget,account\nBoreal,"+north.URL+",90000 USD,acme-1\n")
	expect(t, "plan plan.csv --out spring", 1, "BROKEN PROMISE: Boreal")

	moved := startChangingSeller(t)
	writeFile(t, "plan.csv", "name,url,budget\nPolar,"+moved.URL+",90000 USD\n")
	expect(t, "plan plan.csv --out spring", 0, "no line uses the answers in "+filepath.FromSlash(northAnswers))
	writeFile(t, "plan.csv", "name,url,budget\nBoreal,"+startChangingSeller(t).URL+",90000 USD\n")
	shell{}.plan(t, "plan.csv --out spring", 3, "if the seller has only moved")
}

func TestOfflineAFlagNeverVoidsTheEvidence(t *testing.T) {
	startPlanFolder(t)
	expect(t, "plan spring --offline --sync-plans draft.json --brand acme.example", 0)
	if draft := readFile(t, "draft.json"); !strings.Contains(draft, `"domain": "acme.example"`) {
		t.Errorf("got %s", draft)
	}
	expect(t, "plan spring --offline --brief sport", 2, "not gathered with that --brief")
	expect(t, "plan plan.csv --out spring --offline --brand acme.example", 2, "not gathered with that --brand")
	expect(t, "plan spring --offline", 0, "At risk: 29,250 USD")

	expect(t, "plan spring --brand acme.example", 0)
	expect(t, "plan spring --offline --brand acme.example", 0, "At risk: 29,250 USD")
	expect(t, "plan spring --offline --sync-plans other.json --brand other.example", 2, "not gathered with")
}

func TestAPlanSaysWhereItsSheetMayNotAddUp(t *testing.T) {
	north := startPlanFolder(t)
	line := "North Media," + north.URL + ",ctv_prime,90000 USD,\n"
	writeFile(t, "plan.csv", planHeadings+line+line+"Total,,,250000,\n")
	expect(t, "plan plan.csv", 0, "Listed twice North Media (line 3)", "of 180,000 USD",
		"the total in row 4 is 250,000, but the lines add up to only 180,000")

	writeFile(t, "plan.csv", planHeadings+line+"Total,,,90000.40,\n")
	printed := shell{}.run(t, "plan", "plan.csv")
	if strings.Contains(printed.out, "twice") || strings.Contains(printed.err, "add up") {
		t.Errorf("a sheet that adds up got %+v", printed)
	}
}

func TestALineThatIsHeldLeadsWithTheRungToGive(t *testing.T) {
	screen := strings.Join(strings.Fields(expect(t, "plan --demo", 1)), " ")
	for _, phrase := range []string{
		"Larkfield Television 1 90,000 USD",
		"Larkfield Television: Held at rung 1 (Read), because the seller has broken a promise.",
	} {
		if !strings.Contains(screen, phrase) {
			t.Errorf("want %q in %s", phrase, screen)
		}
	}
}

func TestAnOutageDoesNotHideABrokenPromise(t *testing.T) {
	north := startPlanFolder(t)
	expect(t, "plan spring --offline --exhibits", 0)
	exhibits, _ := filepath.Glob("spring/sellers/north-media/exhibit-*.zip")
	writeFile(t, "plan.csv", planHeadings+"North Media,"+north.URL+",ctv_prime,90000 USD,"+exhibits[0]+"\n")
	north.chargeFee(0.5)
	expect(t, "plan plan.csv --out spring", 1)
	north.product.Store(nil)
	for range 2 {
		expect(t, "plan spring", 3, "BROKEN WHEN LAST SEEN: North Media. The cancellation fee")
	}
	north.chargeFee(0.25)
	if screen := expect(t, "plan spring", 0); strings.Contains(strings.ToLower(screen), "broken") {
		t.Errorf("a promise that is kept again is still broken:\n%s", screen)
	}
}
