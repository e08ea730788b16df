package command

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"

	"rungcheck/cmd/internal/sweepdir"
	"rungcheck/fixtures"
	"rungcheck/report"
	"rungcheck/rungs"
)

// sellerFarm is any number of sellers on one port, at /N/mcp.
type sellerFarm struct {
	origin string

	mu     sync.Mutex
	probes map[int]int
	// arrive, if set, sees each probe begin, and may hold it up.
	arrive func(ctx context.Context, n int)
}

func startFarm(t *testing.T, seller *fixtures.Seller) *sellerFarm {
	t.Helper()
	f := &sellerFarm{probes: map[int]int{}}
	seller.Intercept = func(_ http.ResponseWriter, c *fixtures.Call) bool {
		var n int
		_, _ = fmt.Sscanf(c.URL.Path, "/%d/mcp", &n)
		c.URL.Path = "/mcp"
		if c.RPC == "initialize" {
			f.mu.Lock()
			f.probes[n]++
			arrive := f.arrive
			f.mu.Unlock()
			if arrive != nil {
				arrive(c.Context(), n)
			}
		}
		return false
	}
	f.origin = fixtures.Start(t, seller).Origin
	return f
}

func (f *sellerFarm) onArrival(arrive func(context.Context, int)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.arrive = arrive
}

func (f *sellerFarm) timesProbed(n int) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.probes[n]
}

func (f *sellerFarm) url(n int) string { return fmt.Sprintf("%s/%d/mcp", f.origin, n) }

func (f *sellerFarm) list(count int) (list string) {
	for n := range count {
		list += f.url(n) + "\n"
	}
	return list
}

// startPublisher serves a web site whose adagents.json names the agents.
func startPublisher(t *testing.T, otherwise int, agents ...string) string {
	t.Helper()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/.well-known/adagents.json":
			fixtures.WriteJSON(w, http.StatusOK, listOfAgents(agents...))
		case r.Method == http.MethodGet:
			http.NotFound(w, r)
		default:
			w.Header().Set("Content-Type", "text/html")
			w.WriteHeader(otherwise)
			_, _ = io.WriteString(w, "<html><body>The news</body></html>")
		}
	}))
	t.Cleanup(site.Close)
	return site.URL
}

func listOfAgents(agents ...string) fixtures.Object {
	entries := []fixtures.Object{}
	for _, agent := range agents {
		entries = append(entries, fixtures.Object{"url": agent, "authorization_type": "property_tags"})
	}
	return fixtures.Object{"authorized_agents": entries}
}

// listedCard is a line of JSON scorecards. Only a sweep's have a listing.
type listedCard struct {
	rungs.Scorecard
	Listing report.Listing `json:"listing"`
}

func readCards(t *testing.T, text string) (lines []listedCard) {
	t.Helper()
	for line := range strings.Lines(text) {
		var l listedCard
		if err := json.Unmarshal([]byte(line), &l); err != nil || !strings.HasSuffix(line, "\n") {
			t.Fatalf("a torn line (%v): %.100s", err, line)
		}
		lines = append(lines, l)
	}
	return lines
}

// finishedSweep checks that a folder is whole, with so many sellers once each and nothing left over.
// It returns their lines by address.
func finishedSweep(t *testing.T, dir string, count int) map[string]listedCard {
	t.Helper()
	manifest, err := sweepdir.ReadManifest(dir)
	if err != nil || !manifest.Done() {
		t.Fatalf("manifest %+v, %v", manifest, err)
	}
	lines := readCards(t, readFile(t, dir, sweepdir.ScorecardsFile))
	byTarget := map[string]listedCard{}
	for _, line := range lines {
		byTarget[line.Target] = line
		readFile(t, dir, line.Listing.Evidence)
	}
	evidence, _ := os.ReadDir(filepath.Join(dir, sweepdir.EvidenceFolder))
	for what, got := range map[string]int{
		"sellers in the manifest": manifest.Found.Probed,
		"lines":                   len(lines),
		"distinct sellers":        len(byTarget),
		"evidence files":          len(evidence),
		"rows in the summary":     strings.Count(readFile(t, dir, sweepdir.SummaryFile), "\n") - 1,
		"sellers in the index":    strings.Count(readFile(t, dir, sweepdir.IndexFile), `"evidence/`),
	} {
		if got != count {
			t.Errorf("%d %s, want %d", got, what, count)
		}
	}
	if left, _ := filepath.Glob(filepath.Join(dir, ".*")); left != nil {
		t.Errorf("left behind: %v", left)
	}
	return byTarget
}
