package command_test

import (
	"strings"
	"testing"

	"rungcheck/fixtures"
)

func TestAPlanSignsInOnceForASellersLinesAndKeepsNoToken(t *testing.T) {
	trial := newLeakTrial(t)
	address := behindIssuer(t, fixtures.Issuer{Token: issuedToken}.Start(t))
	trial.input("plan.csv", "name,url,budget,login\nNorth,"+address+",90000 USD,yes\nNorth,,5000 USD,\n")
	for _, step := range []struct {
		line    string
		signIns int
	}{
		{"plan $IN/plan.csv --out spring --exhibits", 1},
		{"plan spring --offline --sync-plans draft.json", 0},
		{"plan spring", 1},
	} {
		screen, code := trial.try(step.line + " --allow-private --min-rung 4")
		if code != 0 || strings.Count(screen, "/authorize?") != step.signIns {
			t.Errorf("%s: exit %d:\n%s", step.line, code, screen)
		}
	}
}
