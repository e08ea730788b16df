package ui_test

import (
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"rungcheck/fixtures"
)

// budgetFigures are the line's budget and the cost that follows from it, as documents write them.
var budgetFigures = []string{"50,000", `"50000"`, "11,250"}

func TestTheSellerSeesTheBudgetOnlyIfThatIsTicked(t *testing.T) {
	s, line := onACall(t)
	s.edit(line+"/call", writtenTerms...)
	untouched := s.get(line + "/files").says("Price a mistake on my budget of 50,000 USD").form()
	made := s.post(line+"/exhibits", untouched).says("Verified")
	made.omits("shows the budget")
	archive := s.get(made.path + "/file").says()
	archive.omitsWithin(budgetFigures...)
	s.get(line).says("Verified: ", "11,250 USD")

	schedule := s.post(line+"/exhibits", fields("schedule", "yes")).says("%PDF-").body
	if !strings.Contains(unpacked(t, archive.body), schedule) {
		t.Error("the schedule is not the exhibit's")
	}
	commandLine(t, 0, "plan", s.folder, "--offline", "--exhibits")
	saved, _ := filepath.Glob(filepath.Join(filepath.Dir(s.answersPath()), "*.zip"))
	differs := func(path string) bool { return readFile(t, path) != archive.body }
	if len(saved) == 0 || slices.ContainsFunc(saved, differs) {
		t.Errorf("the command line makes another exhibit: %v", saved)
	}

	made = s.post(line+"/exhibits", fields("show_budget", "yes")).says("shows the budget", "11,250 USD")
	priced := unpacked(t, s.get(made.path+"/file").body)
	schedule = s.post(line+"/exhibits", fields("schedule", "yes", "show_budget", "yes")).says("%PDF-").body
	if !strings.Contains(priced, "11,250") || !strings.Contains(priced, schedule) {
		t.Error("the ticked exhibit lacks the cost, or has another schedule")
	}
}

func TestAnExhibitWithNoBudgetDoesNotStandForOneThatLowersTheRung(t *testing.T) {
	s, line := onACall(t)
	s.edit(line+"/call", writtenTerms...)
	s.edit(line+"/call", "cancellation.1.fee", "fixed_fee", "cancellation.1.percent", "",
		"cancellation.1.amount", "5,000 USD", "cancellation.1.notice", "campaign")
	s.post(line+"/exhibits", nil).says("Verified")
	s.get(line).says("Verified: ")
	s.edit(line+"/buy", "budget", "4,000 USD")
	s.get(line).omits("Verified: ")
}

func TestWhatIsForTheSellerLacksTheFiguresInDroppedEvidence(t *testing.T) {
	dir := t.TempDir()
	address := fixtures.Start(t, fixtures.Full()).URL
	answers := "seller: " + address + "\nquestions: [{number: 1, answer: A private note}]\n"
	commandLine(t, 0, "probe", address, "--budget", "50,000 USD", "--exhibit", filepath.Join(dir, "priced.zip"),
		"--answers", writeFile(t, filepath.Join(dir, "answers.yaml"), answers),
		"--evidence", filepath.Join(dir, "a.har"))
	for _, name := range []string{"a.har", "priced.zip"} {
		s := serve(t)
		s.open(readFile(t, filepath.Join(dir, name))).says()
		line := s.linePaths()[0]
		made := s.post(line+"/exhibits", nil).says("Verified").path
		for _, path := range []string{made + "/file", line + "/files/evidence.har", line + "/files/note.txt"} {
			s.get(path).says().omitsWithin(append(budgetFigures, "A private note")...)
		}
	}
}

func TestDownloadsCiteOnlyPlacesThatThePageShows(t *testing.T) {
	s, line := onACall(t)
	fileLine := regexp.MustCompile(`.{0,80}(\b[Ll]ine \d\d|answers\.yaml).{0,80}`)
	for typed, says := range map[string]string{"10%": "imit 1 earns nothing", "10 bananas": "imit 1"} {
		s.edit(line+"/call", "tolerance.1.max_delta_percent", typed)
		var all string
		for _, name := range []string{"plan.md", "plan.html", "plan.csv", "plan.json", "plan.xlsx", "comparison.csv"} {
			all += unpacked(t, s.get("/files/"+name).says().body)
		}
		all += s.get(line + "/files/note.txt").body
		if cited := fileLine.FindString(all); cited != "" || strings.Contains(all, s.folder) {
			t.Errorf("with %s, a download cites the file: %s", typed, cited)
		}
		if !strings.Contains(all, says) {
			t.Errorf("with %s, no download says %q", typed, says)
		}
	}
}

func TestALineHasOneNumberOnThePageAndInItsReports(t *testing.T) {
	folder := filepath.Join(t.TempDir(), "plan")
	sheet := "Spring plan\nname,url,budget\nAcme," + fixtures.Start(t, fixtures.Full()).URL + ",900 USD\n"
	commandLine(t, 0, "plan", writeFile(t, filepath.Join(t.TempDir(), "plan.csv"), sheet), "--out", folder)
	s := serveFolder(t, folder)
	s.add("sellers", "Bolt\t"+fixtures.Start(t, fixtures.Full()).URL)
	s.add("sellers", "Crow\t"+fixtures.Start(t, fixtures.Full()).URL)
	s.get("/").says("3 Acme", "4 Bolt", "5 Crow")
	if numbers := gjson.Get(s.get("/files/plan.json").body, "lines.#.line").Raw; numbers != "[3,4,5]" {
		t.Errorf("the report numbers them %s", numbers)
	}
}

func TestThePlansOwnNameForASellerStaysOutOfWhatTheSellerGets(t *testing.T) {
	const ourName = "Fallback if talks fail"
	s := serve(t)
	address := fixtures.Start(t, locked(openSeller())).URL
	line := s.add("sellers", address).path
	s.edit(line+"/access", "token", token)
	s.edit(line+"/buy", "name", ourName)
	s.edit(line+"/call", writtenTerms...)
	private := []string{"plan_line", "plan_name", ourName, strings.TrimPrefix(line, "/lines/")}
	dir := t.TempDir()
	file := writeFile(t, filepath.Join(dir, "answers.yaml"), s.get(line+"/files/answers.yaml").says(private...).body)

	evidence := filepath.Join(dir, "a.har")
	const lifted = "in writing, the highest is rung 4"
	for _, args := range [][]string{
		{"probe", address, "--token-env", "TOKEN", "--answers", file, "--evidence", evidence},
		{"score", evidence, "--answers", file},
		{"score", evidence},
	} {
		archive := filepath.Join(t.TempDir(), "exhibit.zip")
		page{t: t, status: http.StatusOK, body: commandLine(t, 0, append(args, "--format", "markdown")...)}.says(lifted)
		note := commandLine(t, 0, append(args, "--exhibit", archive, "--format", "email")...)
		page{t: t, path: args[0], body: note + unpacked(t, readFile(t, archive))}.omits(private...)
	}

	// A plan may name the file, or keep it in its folder.
	rows := "name,url,token_env,answers\n" + ourName + "," + address + ",TOKEN,answers.yaml\n"
	sheet := writeFile(t, filepath.Join(dir, "plan.csv"), rows)
	commandLine(t, 0, "plan", sheet, "--out", filepath.Join(dir, "out"), "--allow-private")
	for _, folder := range []string{filepath.Join(dir, "out"), s.folder} {
		report := commandLine(t, 0, "plan", folder, "--offline", "--exhibits", "--format", "json")
		if gjson.Get(report, "lines.0.documented").Int() != 4 {
			t.Errorf("the answers are not used: %s", report)
		}
		for _, pattern := range []string{"*.zip", "note.*"} {
			found, _ := filepath.Glob(filepath.Join(folder, "sellers", "*", pattern))
			if len(found) != 1 {
				t.Fatalf("%s finds %v", pattern, found)
			}
			page{t: t, path: found[0], body: readFile(t, found[0])}.omitsWithin(private...)
		}
	}

	made := s.post(line+"/exhibits", nil).path
	for _, path := range []string{made + "/file", line + "/files/note.txt", line + "/files/evidence.har"} {
		file := s.get(path).says()
		file.omitsWithin(private...)
		if name := file.header.Get("Content-Disposition"); !strings.Contains(name, "filename=127-0-0-1-") {
			t.Errorf("%s is not named for its host: %s", path, name)
		}
	}
}

func TestAShareForTheUsualFlightDoesNotPassForTheLines(t *testing.T) {
	const warning = "Yours is of 10 days, and noticed after 3, so a mistake may cost a larger share"
	s := serve(t)
	line := s.add("invented", "rung-2").path
	s.edit(line+"/buy", "budget", "")
	s.get(line).says("Up to 33.33% of the budget", "spent evenly over 30 days").omits("larger share")
	s.edit(line+"/buy", "flight_days", "10")
	s.get(line).says(warning)

	s.edit(line+"/buy", "budget", "9,000 USD")
	s.get(line).says("5,200 USD").omits("larger share")
	s.post(line+"/exhibits", nil).says("33.33%", warning).omits("under Buy")
	s.post(line+"/exhibits", fields("show_budget", "yes")).says("5,200 USD").omits("larger share")
}

func TestThePlanSaysWhyALineCountsInFull(t *testing.T) {
	s := serve(t)
	s.edit(s.add("invented", "rung-4").path+"/buy", "budget", "20,000 EUR")
	s.get("/").says("up to 20,000 EUR", "The cancellation fee is in another currency")
}
