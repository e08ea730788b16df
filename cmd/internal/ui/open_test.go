package ui_test

import (
	"archive/zip"
	"net/http"
	"path/filepath"
	"strings"
	"testing"
)

func TestAnExhibitIsVerifiedAsItOpens(t *testing.T) {
	honest, forged := exhibits(t)
	serve(t).open(honest).says("Verified", "Rung 2 (Propose)")

	s := serve(t)
	s.open(honest+honest).want(http.StatusUnprocessableEntity, "NOT VERIFIED")
	line := s.open(forged).says("NOT VERIFIED", "does not follow", "Rung 2 (Propose)").path
	s.get(line + "/files").says("NOT VERIFIED")
}

func TestAnExhibitOpensWholeAndItsBannerGoesWhenATermChanges(t *testing.T) {
	maker, line := onACall(t)
	maker.edit(line+"/call", append(writtenTerms, "question.1.answer", "A private note")...)
	parties := with(maker.get(line+"/files").form(), "buyer", "Oat Agency", "reference", "IO-77")
	maker.post(line+"/parties", parties).says()
	made := maker.post(line+"/exhibits", fields("show_budget", "yes")).says("Verified", "The clause")
	archive := maker.get(made.path + "/file").says().body
	if held := unpacked(t, archive); !strings.Contains(held, "IO-77") || strings.Contains(held, "A private note") {
		t.Error("the exhibit lacks its reference, or holds the notes")
	}
	commandLine(t, 0, "verify", writeFile(t, filepath.Join(t.TempDir(), "exhibit.zip"), archive))
	maker.get(made.path + "?id=" + strings.Repeat("0", 64)).says("NOT VERIFIED")
	maker.get(line + "/files/schedule.pdf").says("%PDF-")
	maker.get(line + "/files/scorecard.pdf").says("%PDF-")
	maker.get(line + "/files/note.txt").says("cancellation_policy")
	maker.get(line + "/files/evidence.har").says().omits(`"budget"`)

	maker.edit(line+"/call", "cancellation.1.percent", "30%")
	maker.open(archive).says("Verified", "may have moved on")
	maker.get(line + "/call").says("A private note")

	s := serve(t)
	line = s.open(archive).says("Verified", "in writing, the highest is rung 4", "11,250 USD").path
	s.restart()
	s.get(line).says("Verified: ")
	for _, change := range []struct{ page, field, to, back string }{
		{"/call", "cancellation.1.percent", "5%", "25%"},
		{"/buy", "budget", "9", "50000"},
	} {
		s.edit(line+change.page, change.field, change.to)
		s.get(line).omits("Verified: ")
		s.get(line + "/files").omits("Verified: ")
		s.edit(line+change.page, change.field, change.back)
		s.get(line).says("Verified: ")
	}
	s.settle(s.post(line+"/check", nil)).says("in writing, the highest is rung 4", "11,250 USD").omits("Verified: ")
}

func TestAFileThatCannotBeOpenedIsNotTakenForAnotherKind(t *testing.T) {
	s, line := onACall(t)
	workbook := s.get("/files/plan.xlsx").says().body
	archive := s.get(s.post(line+"/exhibits", nil).path + "/file").says().body
	for _, whole := range []string{workbook, archive} {
		for _, length := range []int{30, len(whole) / 2, len(whole) - 30} {
			s.open(whole[:length]).want(http.StatusUnprocessableEntity, "cut short").omits("exhibit", ".xlsx")
		}
	}
	for _, member := range []string{"[Content_Types].xml", "mimetype", "Index/Document.iwa"} {
		var other strings.Builder
		zipped := zip.NewWriter(&other)
		_, _ = zipped.Create(member)
		zipped.Close()
		s.open(other.String()).want(http.StatusUnprocessableEntity, "as .xlsx").omits("exhibit")
	}
}

func TestWhatTheFirstReleaseSavedOpens(t *testing.T) {
	saved, _ := filepath.Glob("../command/testdata/released/*/*.har")
	for _, path := range append(saved, "../exhibit/testdata/format-1.zip") {
		serve(t).open(readFile(t, path)).says("Scorecard").omits("does not follow", "Not checked yet")
	}
}
