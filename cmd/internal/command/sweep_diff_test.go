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
	shell{stdin: list, env: env}.run(t, "sweep", "-", "--out", dir, "--allow-private").want(t, 0)
}

func TestSweepThatCouldNotLookHasLostVisibility(t *testing.T) {
	t.Chdir(t.TempDir())
	farm := startFarm(t, fixtures.Full())
	call := shell{}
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

	first, _, _ := strings.Cut(readFile(t, "old", sweepdir.ScorecardsFile), "\n")
	writeFile(t, "old/"+sweepdir.ScorecardsFile, first+"\n")
	call.run(t, "diff", "removed", "old").want(t, 2, "holds 1 scorecard, but the sweep finished with 2")
}

func TestSweepOfAnUnreadablePublisherHasLostVisibility(t *testing.T) {
	t.Chdir(t.TempDir())
	farm := startFarm(t, fixtures.Full())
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
		"old":        listOfAgents(farm.url(0), farm.url(1)),
		"fewer":      listOfAgents(farm.url(0)),
		"part":       listOfAgents(farm.url(0), "not an address"),
		"unreadable": {},
	} {
		adagents.Store(file)
		sweepInto(t, dir, site.URL, nil)
	}
	site.Close()
	sweepInto(t, "down", site.URL, nil)
	for dir, code := range map[string]int{"fewer": 0, "part": 3, "unreadable": 3, "down": 3} {
		shell{}.run(t, "diff", "old", dir).want(t, code, farm.url(1))
	}
}

func TestSweptRowsOfOneAddressStayApart(t *testing.T) {
	t.Chdir(t.TempDir())
	farm := startFarm(t, fixtures.Full())
	call := shell{}
	list := fmt.Sprintf("name,url,token_env\nNorth,%s,NORTH\nSouth,%[1]s,SOUTH\n", farm.url(0))
	for _, dir := range []string{"all/1", "all/2"} {
		sweepInto(t, dir, list, map[string]string{"NORTH": "a-token-for-north", "SOUTH": "a-token-for-south"})
		// South is a rung lower both times, and finishes first only once.
		lines := slices.Collect(strings.Lines(readFile(t, dir, sweepdir.ScorecardsFile)))
		south := slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, `"South"`) })
		lines = []string{strings.Replace(lines[south], `"ceiling":4`, `"ceiling":3`, 1), lines[1-south]}
		if dir == "all/2" {
			slices.Reverse(lines)
		}
		writeFile(t, dir+"/"+sweepdir.ScorecardsFile, strings.Join(lines, ""))
	}
	call.run(t, "diff", "all/1", "all/2").want(t, 0, "Nothing changed at the 2 sellers")
	call.run(t, "history", "all").want(t, 0, "0 of 2 sellers", "and 0 rose", "North (", "South (")
}

func TestSweepRepeatsNoSecretFromItsList(t *testing.T) {
	t.Chdir(t.TempDir())
	farm := startFarm(t, fixtures.Full())
	const key, token = "sk_live_9f8e7d6c5b4a32109f8e7d6c", "SK_LIVE_9F8E7D6C_5B4A3210"
	keyed := farm.url(0) + "/" + key
	bare := strings.TrimPrefix(keyed, "http://")
	list := "name,url,token_env\n" +
		bare + "," + keyed + "\n" +
		"A/B #1 (" + bare + ")," + farm.url(1) + "\n" +
		"Unset," + farm.url(2) + "," + token + "\n" +
		"Here," + farm.url(3) + "," + token + "_2\n" +
		"There,http://localhost:9/mcp," + token + "_2\n"
	screen := shell{stdin: list}.run(t, "sweep", "-", "--out", "out", "--allow-private").
		want(t, 0, "line 4: ", "not the secret itself", "also named")
	written := screen.out + screen.err
	for _, name := range []string{
		sweepdir.IndexFile,
		sweepdir.SummaryFile,
		sweepdir.ScorecardsFile,
		sweepdir.ManifestFile,
	} {
		written += readFile(t, "out", name)
	}
	if strings.Contains(written, key) || strings.Contains(written, token) || !strings.Contains(written, "A/B #1 (") {
		t.Errorf("a secret was repeated, or a name lost:\n%s", screen.err)
	}
}
