package ui_test

import (
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"rungcheck/fixtures"
)

// onACall checks the open seller, and returns the path of its line.
func onACall(t *testing.T) (s *site, line string) {
	t.Helper()
	s = serve(t)
	address := fixtures.Start(t, openSeller()).URL
	return s, s.add("sellers", address, "budget", "50,000 USD").says("Rung 2 (Propose)").path
}

func TestAnswersMoveTheRungAndThePrice(t *testing.T) {
	s, line := onACall(t)
	call := line + "/call"
	s.get(call).says("Documented rung – None", "writing can lift this seller to rung 4")
	const unsourced = "Limit 1 earns nothing: the limit on increase_budget needs a source and a date"
	s.edit(call, "tolerance.1.max_delta_percent", "10%").says("Documented rung 2", unsourced)
	wantPlain(t, s.get(line).says("Limit 1 earns nothing"))

	s.edit(call, writtenTerms...).says("Verified rung 2", "Documented rung 4", "11,250 USD", "Question 4 Answered")
	s.edit(line+"/buy", "budget", "100000 USD")
	s.post("/settings", with(s.get("/").form(), "unnoticed", "6 days")).says("40,000 USD")
}

func TestASellerThatWritingCannotLiftSaysSoBeforehand(t *testing.T) {
	s := serve(t)
	s.get(s.add("invented", "rung-1").path+"/call").
		says("Nothing in writing can lift this seller above rung 1", "Rung 2 takes", "paused").
		omits("can lift this seller to")
}

func TestMistakesAreKeptMarkedAndLeftOut(t *testing.T) {
	s, line := onACall(t)
	typed := []string{
		"question.3.answer", strings.Repeat("long ", 2000) + "end", "tolerance.1.max_delta_percent", "0.5",
		"cancellation.1.date", "1/2/2027", "plan.total", "1,0,0",
	}
	call := s.edit(line+"/call", slices.Concat(writtenTerms, typed)...)
	call.says("Documented rung 2", "4 values to correct", `"1/2/2027" could be 2027-02-01 or 2027-01-02`)
	reloaded := call.form()
	for pair := range slices.Chunk(typed, 2) {
		if reloaded.Get(pair[0]) != pair[1] || !slices.Contains(reloaded["invalid"], pair[0]) {
			t.Errorf("%s is %.40q, and these are marked: %v", pair[0], reloaded.Get(pair[0]), reloaded["invalid"])
		}
	}
	for _, path := range []string{"/", line, line + "/files"} {
		wantPlain(t, s.get(path))
	}
	s.post(line+"/exhibits", nil).want(http.StatusUnprocessableEntity, "must be corrected first")
	s.get(line + "/files/answers.yaml").says(`date: "1/2/2027"`)
}

func TestEveryMistakeIsMarkedAtOnce(t *testing.T) {
	s, line := onACall(t)
	s.edit(line+"/call", slices.Concat(writtenTerms, []string{
		"tolerance.1.max_delta_percent", "$5,000",
		"tolerance.1.max_result_amount", "10%",
		"tolerance.1.expires", "2020-01-01",
		"cancellation.1.products", "ctv_prme",
	})...).says("4 values to correct", "did you mean ctv_prime?")
}

func TestEntriesCanBeAddedRemovedAndCleared(t *testing.T) {
	s, line := onACall(t)
	call := line + "/call"
	s.edit(call, writtenTerms...)
	s.edit(call, "add", "cancellation").says("Cancellation policy 2")
	s.edit(call, "add", "tolerance", "new_tolerance", "increase_budget")
	s.edit(call, "tolerance.2.max_delta_amount", "500", "tolerance.2.source", "Letter",
		"tolerance.2.date", "2026-02-01").says("is also given in limit 1")
	s.edit(call, "tolerance.2.products", "ctv_odd").omits("to correct")
	s.edit(call, "remove", "tolerance.2").says("Documented rung 4").omits("Limit 2")
	s.edit(call, "clear", "yes").omits("Documented rung 4")
	if !strings.Contains(s.saved(), "Order #12") {
		t.Error("no copy of the cleared answers is kept")
	}
}

func TestResultLimitsExpiryAndWhatWasOnlySaid(t *testing.T) {
	s, line := onACall(t)
	call := line + "/call"
	s.edit(call, writtenTerms...)
	s.edit(call, "tolerance.1.max_delta_percent", "", "tolerance.1.max_result_amount", "60k",
		"cancellation.1.products", "all").says("Documented rung 4")
	s.edit(call, "cancellation.1.date", "2020-01-01", "cancellation.1.expires", "31 Dec 2020").
		says("Documented rung 3", "expired on 31 December 2020")
	s.edit(call, "tolerance.1.in_writing", "only_said").says("Documented rung 2", "was only said")
}

func TestABreachShowsOnTheCallAndBesideTheDownloads(t *testing.T) {
	s, line := onACall(t)
	s.edit(line+"/call", "add", "action", "new_action", "increase_budget")
	s.edit(line+"/call", "action.1.modes", "self_serve", "action.1.source", "Email", "action.1.date", "2026-01-01").
		says("harsher terms than it promised")
	s.get(line+"/files").says("harsher terms than it promised", "1 January 2026")
}

func TestAnInventedSellerKeepsItsBuyAndAnswersThroughARestart(t *testing.T) {
	s := serve(t)
	line := s.add("invented", "rung-2").path
	s.edit(line+"/buy", "budget", "80,000 USD")
	s.edit(line+"/call", "question.1.answer", "\nLater,\r\non two lines")
	file := s.get(line + "/files/answers.yaml").body

	s.restart()
	s.add("invented", "rung-2").says("80,000 USD").omits("Worse since")
	if got := s.get(line + "/call").form().Get("question.1.answer"); got != "Later,\non two lines" {
		t.Errorf("the answer is %q", got)
	}
	s.upload(line+"/answers", nil, "file", file).says("on two lines")
}

func TestAnAnswersFileLoadsAgain(t *testing.T) {
	s, line := onACall(t)
	s.edit(line+"/call", writtenTerms...)
	file := s.get(line + "/files/answers.yaml").says().body
	for content, says := range map[string]string{
		"seller: https://other.example/mcp":            "it is for https://other.example/mcp",
		strings.Replace(file, "answer:", "anwser:", 1): "part of it cannot be read",
		"format_version: 2":                            "from a later release",
		"just: [some text":                             "not an answers file",
	} {
		wantPlain(t, s.upload(line+"/answers", nil, "file", content).want(http.StatusUnprocessableEntity, says))
	}
	s.get(line + "/call").says("Documented rung 4")
	s.open(file).want(http.StatusUnprocessableEntity, "it is an answers file")

	s.edit(line+"/call", "clear", "yes")
	s.upload(line+"/answers", nil, "file", "\ufeff"+strings.ReplaceAll(file, "\n", "\r\n")).says("Documented rung 4")
	if again := s.get(line + "/files/answers.yaml").body; again != file {
		t.Errorf("the file changed:\n%s", again)
	}
}

func TestAnswersThatTheFormCannotHoldAreNeverOverwritten(t *testing.T) {
	s, line := onACall(t)
	form := s.edit(line+"/call", writtenTerms...).form()
	broken := readFile(t, s.answersPath()) + "tolerences: [\n"
	writeFile(t, s.answersPath(), broken)

	call := s.get(line + "/call").says("was edited by hand")
	for _, path := range []string{"/", line, line + "/call", line + "/files"} {
		wantPlain(t, s.get(path).says())
	}
	s.submit(line+"/call", with(form, "revision", call.form().Get("revision"))).want(http.StatusConflict)
	s.post(line+"/adopt", call.form()).says("Question 1")
	if !strings.Contains(s.saved(), broken) {
		t.Error("the file is lost")
	}
}

func TestTenantsAtOneAddressKeepTheirOwnAnswers(t *testing.T) {
	for field, test := range map[string]struct {
		pick   func(*fixtures.Call) string
		prefix string
	}{"tenant": {byTenantHeader, ""}, "token": {byToken, token + "-"}} {
		s := serve(t)
		north := s.add("sellers", gateway(t, test.pick)).path
		s.edit(north+"/access", field, test.prefix+"north").says("North Media")
		s.edit(north+"/call", writtenTerms...).says("Documented rung 4")

		access := s.post(north+"/another", fields("another", "seller")).path
		south := s.edit(access, field, test.prefix+"south").says("Rung 2 (Propose)").path
		s.get(south + "/call").says("Documented rung – None")
		theirs := s.get(north + "/files/answers.yaml").body
		s.upload(south+"/answers", nil, "file", theirs).want(http.StatusUnprocessableEntity, "was not loaded")

		s.restart()
		s.get(south + "/call").says("Documented rung – None")
		s.get(north + "/call").says("Documented rung 4")
		if opened := s.open(s.get(south + "/files/evidence.har").body).path; opened != south {
			t.Errorf("by %s, one tenant's evidence opens as %s", field, opened)
		}
	}
}

func TestAnswersThatMayBeAnotherTenantsLoadOnlyOnTheUsersWord(t *testing.T) {
	address := gateway(t, byToken)
	tenant := func(name string) (*site, string) {
		s := serve(t)
		line := s.add("sellers", address).path
		s.edit(line+"/access", "token", token+"-"+name)
		return s, line
	}
	first, north := tenant("north")
	blank := first.get(north + "/files/answers.yaml").body
	first.edit(north+"/call", writtenTerms...)
	file := first.get(north + "/files/answers.yaml").body
	first.edit(north+"/buy", "name", "Our name for it")
	first.upload(north+"/answers", nil, "file", blank).says("Documented rung 2")
	first.upload(north+"/answers", nil, "file", file+"# edited\n").says("Documented rung 4")
	first.get(first.post(north+"/exhibits", nil).path+"/file").says().omitsWithin("plan_line", "plan_name")

	second, south := tenant("south")
	for content, says := range map[string]string{
		blank:                "it was taken for “North Media”",
		file:                 "it was taken for “North Media”",
		"seller: " + address: "it does not say which of them",
	} {
		second.upload(south+"/answers", nil, "file", content).want(http.StatusUnprocessableEntity, says)
	}
	second.get(south + "/call").says("Documented rung – None")

	third, northAgain := tenant("north")
	third.upload(northAgain+"/answers", fields("vouch", "yes"), "file", file).says("Documented rung 4")
}

func TestAnswersFollowASellerToANewAddressOnlyWhenAsked(t *testing.T) {
	s, line := onACall(t)
	s.edit(line+"/call", writtenTerms...)
	s.edit(line+"/access", "url", fixtures.Start(t, openSeller()).URL).says("taken for another address")
	s.post(line+"/adopt", with(s.get(line+"/call").form(), "adopt", "yes")).says("Documented rung 4")
}

// earlierCopy returns a key and a value as release 0.1.0 kept them in a browser.
func earlierCopy(address, rest string) (key, values string) {
	form := fields(writtenTerms...)
	with(form, "budget", "50,000 USD", "products", "", "flight", "30", "elapsed", "0", "unnoticed", "3")
	with(form, "question.1.number", "1", "question.1.answer", "Typed last year")
	with(form, "tolerance.1.action", "increase_budget")
	return "answers " + url.QueryEscape(address+"#") + rest, form.Encode()
}

func TestAnswersInABrowserAreBroughtOver(t *testing.T) {
	s := serve(t)
	inPlan := fixtures.Start(t, openSeller()).URL
	other := fixtures.Start(t, locked(openSeller())).URL
	line := s.add("sellers", inPlan).path
	copies := fields(earlierCopy(inPlan, ""))
	with(copies, "answers nonsense", "%")
	key, values := earlierCopy(other, "/0123456789abcdef")
	copies.Set(key, values)
	s.submit("/earlier", copies).says(`"left":["`+other+`"]`, `"taken":["answers http`)
	s.get(line+"/call").says("Typed last year", "Documented rung 4", "11,250 USD")

	s.submit("/earlier", fields(key, values, "all", "yes")).says(`"left":[]`)
	line = s.linePaths()[1]
	s.edit(line+"/access", "token", token).says("in writing, the highest is rung 4")
}

func TestABrowsersAnswersKeepTheirDaysAndGoToNoOtherTenant(t *testing.T) {
	s := serve(t)
	address := fixtures.Start(t, openSeller()).URL
	line := s.add("sellers", address).path
	s.submit("/earlier", fields(earlierCopy(address, "/0123456789abcdef"))).says(`"taken":[]`)
	s.get(line + "/call").omits("Typed last year")

	key, values := earlierCopy(address, "")
	s.submit("/earlier", fields(key, strings.Replace(values, "unnoticed=3", "unnoticed=7", 1))).says(`"left":[]`)
	s.get(line+"/call").says("Typed last year", "7 days")
}
