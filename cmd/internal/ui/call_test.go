package ui_test

import (
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"rungcheck/fixtures"
)

var writtenTerms = []string{
	"tolerance.1.max_delta_percent", "10%", "tolerance.1.source", "Email", "tolerance.1.date", "2027-01-31",
	"cancellation.1.notice", "14 days", "cancellation.1.fee", "percent_remaining", "cancellation.1.percent", "25%",
	"cancellation.1.source", "Order #12: \"terms\"", "cancellation.1.date", "31 Jan 2027",
}

// onACall checks the open seller, and returns the path of its scorecard and its address.
func onACall(t *testing.T) (v *visitor, path, address string) {
	t.Helper()
	v, address = visit(t), fixtures.Start(t, openSeller().With(func(s *fixtures.Seller) { s.Token = token })).URL
	return v, v.check(fields("sellers", address, "token", token, "budget", "50,000 USD")).want(http.StatusOK,
		"Rung 2 (Propose)").path, address
}

func wantPart(t *testing.T, update gjson.Result, id, phrase string) {
	t.Helper()
	got := update.Get("parts").Map()[id].Str
	if !strings.Contains(got, phrase) {
		t.Errorf("%s lacks %q: %s", id, phrase, got)
	}
}

func TestAnswersMoveTheRungAndThePrice(t *testing.T) {
	v, seller, _ := onACall(t)
	wantPart(t, v.answer(seller), "brief-standing", "Documented: none")
	update := v.answer(seller, "tolerance.1.max_delta_percent", "10%")
	wantPart(t, update, "brief-standing", "Documented: rung 2")
	wantPart(t, update, "tolerance.1.messages",
		"Limit 1 earns nothing: the limit on increase_budget needs a source and a date")
	v.get(seller).want(http.StatusOK, "Limit 1 earns nothing")

	update = v.answer(seller, writtenTerms...)
	wantPart(t, update, "brief-standing", "Verified: rung 2. <b>Documented: rung 4")
	wantPart(t, update, "undo", "11,250 USD")
	wantPart(t, update, "status.4", "Answered")
	wantPart(t, v.answer(seller, "budget", "100000 USD", "unnoticed", "6 days"), "undo", "20,000 USD")
	wantPart(t, v.answer(seller, "products", "ctv_prime, misspelt"), "standing", "did not come back: “misspelt”")
}

func TestMistakesAreKeptMarkedAndLeftOut(t *testing.T) {
	v, seller, _ := onACall(t)
	typed := []string{
		"flight", "all summer", "question.3.answer", strings.Repeat("long ", 2000) + "end",
		"tolerance.1.max_delta_percent", "0.5",
		"cancellation.1.date", "1/2/2027", "plan.total", "1,0,0",
	}
	update := v.answer(seller, slices.Concat(writtenTerms, typed)...)
	wantPart(t, update, "brief-standing", "Documented: rung 2.</b> 5 values to correct")
	wantPart(t, update, "cancellation.1.messages", "Dated – &#34;1/2/2027&#34; could be 2027-02-01 or 2027-01-02")

	reloaded := v.get(seller + "/call").form()
	for pair := range slices.Chunk(typed, 2) {
		if reloaded.Get(pair[0]) != pair[1] || !slices.Contains(reloaded["invalid"], pair[0]) {
			t.Errorf("%s is %.40q after a reload, and these are marked: %v", pair[0], reloaded.Get(pair[0]),
				reloaded["invalid"])
		}
	}
	v.get(seller+"/files/exhibit.zip").want(http.StatusConflict, "5 values to correct")
	v.get(seller+"/files/answers.yaml").want(http.StatusOK, `date: "1/2/2027"`)
}

func TestEntriesCanBeAddedAndCleared(t *testing.T) {
	v, seller, _ := onACall(t)
	v.answer(seller, writtenTerms...)
	v.post(seller+"/call", with(v.get(seller+"/call").form(), "add", "tolerance", "new_tolerance",
		"increase_budget")).want(http.StatusOK)
	second := []string{"tolerance.2.max_delta_amount", "500", "tolerance.2.source", "Letter", "tolerance.2.date",
		"2027-02-01"}
	wantPart(t, v.answer(seller, second...), "tolerance.2.messages", "is also given in limit 1")
	update := v.answer(seller, "tolerance.2.products", "ctv_odd")
	if strings.Contains(update.Raw, "to correct") {
		t.Errorf("a limit for one product is refused: %s", update)
	}
	v.post(seller+"/call", with(v.get(seller+"/call").form(), "clear", "yes")).want(http.StatusOK, "Documented: none")
}

func TestEveryMistakeIsMarkedAtOnce(t *testing.T) {
	v, seller, _ := onACall(t)
	update := v.answer(seller, slices.Concat(writtenTerms, []string{
		"tolerance.1.max_delta_percent", "$5,000",
		"tolerance.1.max_result_amount", "10%",
		"tolerance.1.expires", "2020-01-01",
		"cancellation.1.products", "ctv_prme",
	})...)
	wantPart(t, update, "brief-standing", "4 values to correct")
	wantPart(t, update, "cancellation.1.messages", "did you mean ctv_prime?")
}

func TestResultLimitsExpiryAndWhatWasOnlySaid(t *testing.T) {
	v, seller, _ := onACall(t)
	v.answer(seller, writtenTerms...)
	update := v.answer(seller, "tolerance.1.max_delta_percent", "", "tolerance.1.max_result_amount", "60k",
		"cancellation.1.products", "all", "products", "all")
	wantPart(t, update, "brief-standing", "Documented: rung 4")

	update = v.answer(seller, "cancellation.1.date", "2020-01-01", "cancellation.1.expires", "31 Dec 2020")
	wantPart(t, update, "brief-standing", "Documented: rung 3")
	wantPart(t, update, "cancellation.1.messages", "expired on 31 December 2020")

	update = v.answer(seller, "tolerance.1.in_writing", "only_said")
	wantPart(t, update, "brief-standing", "Documented: rung 2")
	wantPart(t, update, "tolerance.1.messages", "was only said")
}

func TestABreachShowsOnTheCallAndBesideTheDownloads(t *testing.T) {
	v, seller, _ := onACall(t)
	v.post(seller+"/call", with(v.get(seller+"/call").form(), "add", "action", "new_action", "increase_budget"))
	update := v.answer(seller, "action.1.modes", "self_serve", "action.1.source", "Email", "action.1.date", "2027-01-01")
	wantPart(t, update, "standing", "harsher than those in writing")
	v.get(seller+"/files").want(http.StatusOK, "harsher than those in writing", "1 January 2027")
}

func TestASellersWordsAreShownAsTheyAre(t *testing.T) {
	const name = "Video, sold with --brief only"
	v := visit(t)
	offering := fixtures.Full()
	offering.Name = name
	offering.Products = []fixtures.Object{fixtures.FullProduct("video", name)}
	address := fixtures.Start(t, offering).URL

	seller := v.check(fields("sellers", address)).want(http.StatusOK, name)
	if strings.Count(seller.body, "Video, sold") != strings.Count(seller.body, name) {
		t.Errorf("the name is reworded:\n%s", seller.body)
	}
	v.check(fields("sellers", address+"\n"+fixtures.Start(t, fixtures.Full()).URL)).want(http.StatusOK, name)
}

func TestAnswersAreNotLost(t *testing.T) {
	v, seller, address := onACall(t)
	v.answer(seller, "question.1.answer", "\nLater,\r\non two lines", "at", "2000")
	v.answer(seller, "question.1.answer", "Overtaken", "at", "1000")
	v.post(seller+"/call", nil).want(http.StatusBadRequest)
	v.check(fields("sellers", address)).want(http.StatusOK, "could not be scored")

	again := fields("sellers", address+"/", "token", token)
	got := v.get(strings.TrimSuffix(v.check(again).path, "/again") + "/call").form().Get("question.1.answer")
	if got != "Later,\non two lines" {
		t.Errorf("after another check the answer is %q", got)
	}
	stranger := newVisitor(t, v.origin)
	home := stranger.get("/")
	call := stranger.get(strings.TrimSuffix(stranger.check(again).path, "/again") + "/call")
	if strings.Contains(home.body, "/runs/") || strings.Contains(call.body, "two lines") {
		t.Error("another browser is shown the runs or the answers")
	}
}

func TestTenantsAtOneAddressKeepTheirOwnAnswers(t *testing.T) {
	v, address := visit(t), fixtures.Start(t, openSeller()).URL
	tenant := func(name string) string {
		return v.check(fields("sellers", address, "header_name", "X-Adcp-Tenant", "header_value", name)).path
	}
	v.answer(tenant("north"), writtenTerms...)
	v.get(tenant("south")+"/call").want(http.StatusOK, "Documented: none")
	v.get(tenant("north")+"/call").want(http.StatusOK, "Documented: rung 4")
}

func TestAnAnswersFileLoadsAgain(t *testing.T) {
	v, seller, address := onACall(t)
	v.answer(seller, writtenTerms...)
	file := v.get(seller + "/files/answers.yaml").want(http.StatusOK).body
	for content, says := range map[string]string{
		"seller: https://other.example/mcp":                              "use that seller's own file",
		"seller: " + address + "\nquestions: [{number: 9, answer: Yes}]": "Line 2: this answer needs the number",
		"format_version: 2":                                              "upgrade rungcheck",
		"just some text":                                                 "not an answers file; choose",
	} {
		v.upload(seller+"/load", content).want(http.StatusUnprocessableEntity, says, "Documented: rung 4")
	}
	v.upload("/open", file).want(http.StatusUnprocessableEntity, "it is an answers file")

	v.post(seller+"/call", with(v.get(seller+"/call").form(), "clear", "yes"))
	v.upload(seller+"/load", "\ufeff"+strings.ReplaceAll(file, "\n", "\r\n")).want(http.StatusOK, "Documented: rung 4")
	again := v.get(seller + "/files/answers.yaml").body
	if again != file {
		t.Errorf("the file changed:\n%s", again)
	}
}

func TestDownloadsAndOpeningThem(t *testing.T) {
	v, seller, _ := onACall(t)
	v.answer(seller, slices.Concat(writtenTerms, []string{"question.1.answer", scriptName})...)
	for _, path := range []string{"", "/call"} {
		p := v.get(seller+path).want(http.StatusOK, scriptName)
		if strings.Contains(p.body, scriptName) {
			t.Errorf("%s has the script tag as markup", p.path)
		}
	}
	v.get(seller+"/files/scorecard.pdf").want(http.StatusOK, "%PDF-")
	v.get(seller+"/files/note.txt").want(http.StatusOK, "cancellation_policy")
	evidence := v.get(seller + "/files/evidence.har").want(http.StatusOK)
	exhibit := v.get(seller + "/files/exhibit.zip").want(http.StatusOK)
	got := exhibit.header.Get("Content-Disposition")
	if !strings.HasPrefix(got, "attachment; filename=127.0.0.1-") {
		t.Errorf("Content-Disposition: %s", got)
	}
	if strings.Contains(evidence.body, `"budget"`) {
		t.Error("the evidence holds the budget")
	}
	path := filepath.Join(t.TempDir(), "exhibit.zip")
	err := os.WriteFile(path, []byte(exhibit.body), 0o600)
	if err != nil {
		t.Fatal(err)
	}
	verify(t, path)

	v.answer(seller, "question.1.answer", "Typed since")
	opened := v.upload("/open", exhibit.body).want(http.StatusOK, "in writing, the highest is rung 4 (Post-hoc)", scriptName).path
	if v.get(opened+"/files/exhibit.zip").body != exhibit.body {
		t.Error("an exhibit that is opened and downloaded has changed")
	}
	v.get(seller+"/call").want(http.StatusOK, "Typed since")
	v.answer(opened, "question.2.answer", "Added to the exhibit")
	checkedAgain := v.check(with(v.get(opened+"/again").form(), "token", token)).path
	v.get(checkedAgain+"/call").want(http.StatusOK, "Added to the exhibit")

	v.upload("/open", evidence.body, exhibit.body).want(http.StatusOK, "2 sellers compared")
	v.upload("/open", "just some text").want(http.StatusUnprocessableEntity, "Cannot open saved-file")
	v.upload("/open").want(http.StatusUnprocessableEntity, "Choose a file first")
}

func TestSellersThatDifferOnlyByTokenKeepTheirOwnAnswers(t *testing.T) {
	v, address := visit(t), fixtures.Start(t, openSeller()).URL
	call := func(seller, documented string) string {
		t.Helper()
		v.get(seller+"/call").want(http.StatusOK, "Documented: "+documented)
		return seller
	}
	again := func(seller, secret string) string {
		return v.check(with(v.get(seller+"/again").form(), "token", secret)).path
	}
	north := v.check(fields("sellers", address, "token", token)).path
	v.answer(north, writtenTerms...)
	south := call(v.check(fields("sellers", address, "token", "south-0123456789")).path, "none")
	call(again(north, "east-0123456789"), "none")
	call(again(south, token), "rung 4")

	open := func(seller string) string { return v.upload("/open", v.get(seller+"/files/evidence.har").body).path }
	v.answer(open(north), writtenTerms...)
	call(open(south), "none")
	call(again(open(north), "renewed-0123456789"), "rung 4")

	anonymous := call(v.check(fields("sellers", address)).path, "none")
	v.answer(anonymous, writtenTerms...)
	call(again(anonymous, "west-0123456789"), "rung 4")
}
