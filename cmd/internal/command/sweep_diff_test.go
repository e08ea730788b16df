package command

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"rungcheck/cmd/internal/sweepdir"
	"rungcheck/fixtures"
)

func sweepInto(t *testing.T, dir, list string, env map[string]string) {
	t.Helper()
	sweepCall{stdin: list, env: env}.run(t, "sweep", "-", "--out", dir, "--allow-private").want(t, 0)
}

func TestSweepThatCouldNotLookHasLostVisibility(t *testing.T) {
	t.Chdir(t.TempDir())
	farm, call := startSweepFarm(t, fixtures.Full()), sweepCall{}
	stays := "name,url,token_env\nSouth," + farm.url(0) + "\n"
	list := stays + "North," + farm.url(1) + ",NORTH\n"
	sweepInto(t, "old", list, map[string]string{"NORTH": "a-token-for-tests"})
	sweepInto(t, "unset", list, nil)
	sweepInto(t, "spoilt", stays+"North,htps:/"+farm.url(1)+"\n", nil)
	sweepInto(t, "removed", stays+"West,"+farm.url(2)+",WEST\n", nil)
	sweepInto(t, "sibling", list+","+farm.url(1)+",OTHER\n", map[string]string{"OTHER": "a-token-for-another"})
	call.run(t, "diff", "old", "sibling").want(t, 3, "North (")
	call.run(t, "diff", "old", "unset").want(t, 3, "The one seller on both sides got no worse", "North (", "its row")
	call.run(t, "diff", "unset", "old").want(t, 0, "Visibility gained")
	call.run(t, "diff", "old", "spoilt").want(t, 3, "North (")
	call.run(t, "diff", "old", "removed").want(t, 0, "Came and went", "North (")

	first, _, _ := strings.Cut(sweepRead(t, "old", sweepdir.ScorecardsFile), "\n")
	sweepWrite(t, "old/"+sweepdir.ScorecardsFile, first+"\n")
	call.run(t, "diff", "removed", "old").want(t, 2, "holds 1 scorecard, but the sweep finished with 2")
}

func TestSweepOfAnUnreadablePublisherHasLostVisibility(t *testing.T) {
	t.Chdir(t.TempDir())
	farm := startSweepFarm(t, fixtures.Full())
	var adagents atomic.Value
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path != "/.well-known/adagents.json" {
			http.NotFound(w, r)
			return
		}
		fixtures.WriteJSON(w, http.StatusOK, adagents.Load())
	}))
	defer site.Close()
	for dir, file := range map[string]fixtures.Object{
		"old": sweepAdagents(farm.url(0), farm.url(1)), "fewer": sweepAdagents(farm.url(0)), "part": sweepAdagents(farm.url(0), "not an address"), "unreadable": {},
	} {
		adagents.Store(file)
		sweepInto(t, dir, site.URL, nil)
	}
	site.Close()
	sweepInto(t, "down", site.URL, nil)
	for dir, code := range map[string]int{"fewer": 0, "part": 3, "unreadable": 3, "down": 3} {
		sweepCall{}.run(t, "diff", "old", dir).want(t, code, farm.url(1))
	}
}

func TestSweptRowsOfOneAddressStayApart(t *testing.T) {
	t.Chdir(t.TempDir())
	farm, call := startSweepFarm(t, fixtures.Full()), sweepCall{}
	list := fmt.Sprintf("name,url,token_env\nNorth,%s,NORTH\nSouth,%[1]s,SOUTH\n", farm.url(0))
	for _, dir := range []string{"all/1", "all/2"} {
		sweepInto(t, dir, list, map[string]string{"NORTH": "a-token-for-north", "SOUTH": "a-token-for-south"})
		// South is a rung lower both times, and finishes first only once.
		lines := slices.Collect(strings.Lines(sweepRead(t, dir, sweepdir.ScorecardsFile)))
		south := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, `"South"`) })
		lines = []string{strings.Replace(lines[south], `"ceiling":4`, `"ceiling":3`, 1), lines[1-south]}
		if dir == "all/2" {
			slices.Reverse(lines)
		}
		sweepWrite(t, dir+"/"+sweepdir.ScorecardsFile, strings.Join(lines, ""))
	}
	call.run(t, "diff", "all/1", "all/2").want(t, 0, "Nothing changed at the 2 sellers")
	call.run(t, "history", "all").want(t, 0, "0 of 2 sellers", "and 0 rose", "North (", "South (")
}

func TestSweepRepeatsNoSecretFromItsList(t *testing.T) {
	t.Chdir(t.TempDir())
	farm := startSweepFarm(t, fixtures.Full())
	const key, token = "sk_live_9f8e7d6c5b4a32109f8e7d6c", "SK_LIVE_9F8E7D6C_5B4A3210"
	keyed := farm.url(0) + "/" + key
	list := fmt.Sprintf("name,url,token_env\n%s,%s\nA/B #1 (%[1]s),%[3]s\nUnset,%[4]s,%[5]s\nHere,%[6]s,%[7]s\nThere,http://localhost:9/mcp,%[7]s\n",
		strings.TrimPrefix(keyed, "http://"), keyed, farm.url(1), farm.url(2), token, farm.url(3), token+"_2")
	screen := sweepCall{stdin: list}.run(t, "sweep", "-", "--out", "out", "--allow-private").want(t, 0, "line 4: ", "not the secret itself", "also named")
	written := screen.out + screen.err
	for _, name := range []string{sweepdir.IndexFile, sweepdir.SummaryFile, sweepdir.ScorecardsFile, sweepdir.ManifestFile} {
		written += sweepRead(t, "out", name)
	}
	if strings.Contains(written, key) || strings.Contains(written, token) || !strings.Contains(written, "A/B #1 (") {
		t.Errorf("a secret was repeated, or a name lost:\n%s", screen.err)
	}
}
