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

// sweepCall is a command line, and what it is run with.
type sweepCall struct {
	ctx   context.Context
	stdin string
	env   map[string]string
}

type sweepScreen struct {
	out, err string
	code     int
}

func (c sweepCall) run(t *testing.T, args ...string) sweepScreen {
	t.Helper()
	if c.ctx == nil {
		c.ctx = t.Context()
	}
	var out, err strings.Builder
	code := Run(c.ctx, args, System{Stdin: strings.NewReader(c.stdin), Stdout: &out, Stderr: &err, Getenv: func(name string) string { return c.env[name] }})
	return sweepScreen{out.String(), err.String(), code}
}

// want checks the exit code, and that each phrase was printed.
func (s sweepScreen) want(t *testing.T, code int, phrases ...string) sweepScreen {
	t.Helper()
	if s.code != code {
		t.Fatalf("exit %d, want %d:\n%s%s", s.code, code, s.out, s.err)
	}
	for _, phrase := range phrases {
		if !strings.Contains(s.out+s.err, phrase) {
			t.Errorf("want %q in:\n%s%s", phrase, s.out, s.err)
		}
	}
	return s
}

// sweepFarm is any number of sellers on one port, at /N/mcp.
type sweepFarm struct {
	origin string

	mu     sync.Mutex
	probes map[int]int
	// arrive, if set, sees each probe begin, and may hold it up.
	arrive func(ctx context.Context, n int)
}

func startSweepFarm(t *testing.T, seller *fixtures.Seller) *sweepFarm {
	t.Helper()
	f := &sweepFarm{probes: map[int]int{}}
	seller.Intercept = func(_ http.ResponseWriter, c *fixtures.Call) bool {
		var n int
		_, _ = fmt.Sscanf(c.URL.Path, "/%d/mcp", &n)
		if c.URL.Path = "/mcp"; c.RPC == "initialize" {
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

func (f *sweepFarm) onArrival(arrive func(context.Context, int)) {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.arrive = arrive
}

func (f *sweepFarm) timesProbed(n int) int {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.probes[n]
}

func (f *sweepFarm) url(n int) string { return fmt.Sprintf("%s/%d/mcp", f.origin, n) }

func (f *sweepFarm) list(count int) (list string) {
	for n := range count {
		list += f.url(n) + "\n"
	}
	return list
}

// sweepPublisher serves a web site whose adagents.json names the agents.
func sweepPublisher(t *testing.T, otherwise int, agents ...string) string {
	t.Helper()
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == "/.well-known/adagents.json":
			fixtures.WriteJSON(w, http.StatusOK, sweepAdagents(agents...))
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

func sweepAdagents(agents ...string) fixtures.Object {
	entries := []fixtures.Object{}
	for _, agent := range agents {
		entries = append(entries, fixtures.Object{"url": agent, "authorization_type": "property_tags"})
	}
	return fixtures.Object{"authorized_agents": entries}
}

type sweepLine struct {
	rungs.Scorecard
	Listing report.Listing `json:"listing"`
}

func sweepRead(t *testing.T, path ...string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func sweepWrite(t *testing.T, path, text string) string {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func sweepLines(t *testing.T, text string) (lines []sweepLine) {
	t.Helper()
	for line := range strings.Lines(text) {
		var l sweepLine
		if err := json.Unmarshal([]byte(line), &l); err != nil || !strings.HasSuffix(line, "\n") {
			t.Fatalf("a torn line (%v): %.100s", err, line)
		}
		lines = append(lines, l)
	}
	return lines
}

// sweepFinished checks that a folder is whole, with so many sellers once each and nothing left over.
func sweepFinished(t *testing.T, dir string, count int) map[string]sweepLine {
	t.Helper()
	if m, err := sweepdir.ReadManifest(dir); err != nil || !m.Done() || m.Found.Probed != count {
		t.Fatalf("manifest %+v, %v; want %d sellers", m, err, count)
	}
	lines, byTarget := sweepLines(t, sweepRead(t, dir, sweepdir.ScorecardsFile)), map[string]sweepLine{}
	for _, line := range lines {
		byTarget[line.Target] = line
		sweepRead(t, dir, line.Listing.Evidence)
	}
	evidence, _ := os.ReadDir(filepath.Join(dir, sweepdir.EvidenceFolder))
	rows := strings.Count(sweepRead(t, dir, sweepdir.SummaryFile), "\n") - 1
	indexed := strings.Count(sweepRead(t, dir, sweepdir.IndexFile), `"evidence/`)
	if len(lines) != count || len(byTarget) != count || len(evidence) != count || rows != count || indexed != count {
		t.Errorf("%d lines for %d sellers, %d evidence files, %d rows and %d in the index; want %d of each", len(lines), len(byTarget), len(evidence), rows, indexed, count)
	}
	if left, _ := filepath.Glob(filepath.Join(dir, ".*")); left != nil {
		t.Errorf("left behind: %v", left)
	}
	return byTarget
}
