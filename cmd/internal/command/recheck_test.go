package command

import (
	"strings"
	"testing"

	"rungcheck/fixtures"
)

func TestARecheckFindsABreachAndWritesTheNotice(t *testing.T) {
	t.Chdir(t.TempDir())
	signed := fixtures.Start(t, fixtures.Full()).URL
	harsher := fixtures.Start(t, fixtures.Full().With(func(s *fixtures.Seller) {
		s.Products[0]["cancellation_policy"] = fixtures.Policy(14, fixtures.Object{"type": "full_commitment"})
	})).URL
	made := shell{}.run(t, "probe", signed, "--budget", "73210", "--exhibit", "a.zip",
		"--seller-name", "West Media", "--reference", "IO 7\r\nBcc: all@west.example").want(t, 0)
	id := printedID(t, made)

	expect(t, "recheck a.zip --allow-private --id "+id, 0, "Changes at West Media", "Nothing changed")
	expect(t, "recheck a.zip "+signed+" --format email", 0, "You need do nothing")
	expect(t, "recheck a.zip "+harsher+" --evidence today.har", 1,
		"in breach", "promised 25% of what is left", "now the whole budget", "taken to be the same seller")
	expect(t, "diff a.zip today.har --same-seller", 1)
	expect(t, "recheck a.zip "+harsher+" --format json", 1, `"result": "worse"`, `"id": "breach"`)

	notice := expect(t, "recheck a.zip "+harsher+" --format email", 1,
		"Subject: Notice of breach of your agreed terms (IO 7 Bcc: all@west.example)\n\n", id,
		"Products: ctv_prime", "Promised: 25% of what is left", "Now: the whole budget", "Please restore")
	for _, private := range []string{"73", "rung ", "Rung ", "--"} {
		if strings.Contains(strings.NewReplacer(id, "", harsher, "").Replace(notice), private) {
			t.Errorf("the notice has %q:\n%s", private, notice)
		}
	}
}

func TestARecheckSaysWhatToDoWhenItCannotAsk(t *testing.T) {
	t.Chdir(t.TempDir())
	locked := fixtures.Start(t, fixtures.Full().With(func(s *fixtures.Seller) { s.Token = fixtures.DemoToken })).URL
	withToken := shell{env: map[string]string{"TOKEN": fixtures.DemoToken}}
	withToken.run(t, "probe", locked, "--token-env", "TOKEN", "--exhibit", "a.zip").want(t, 0)

	withToken.run(t, "recheck", "a.zip", locked, "--token-env", "TOKEN").want(t, 0, "Nothing changed")
	withToken.run(t, "recheck", "a.zip", "--token-env", "TOKEN", "--allow-private").
		want(t, 2, locked, "put the seller's address after the exhibit's name")
	expect(t, "recheck a.zip", 3, "--allow-private")
	expect(t, "recheck a.zip "+locked, 3, "made with credentials", "--token-env")
	expect(t, "recheck a.zip "+locked+" --format email", 3, "this is no notice of a breach")
	expect(t, "recheck "+locked+" a.zip", 2, "recheck takes an exhibit")
	expect(t, "recheck a.zip --format csv", 2, "no format")
	expect(t, "recheck a.zip -o a.zip --format json", 2, "named twice")
	expect(t, "recheck a.zip --id "+strings.Repeat("0", 64), 2, "not the exhibit that --id names")
}
