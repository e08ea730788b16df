package ui_test

import (
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"rungcheck/cmd/internal/ui"
	"rungcheck/fixtures"
)

const lockedOut = "Open this page from rungcheck"

// servePlain serves as Linux does, from a link to its table of sockets.
func servePlain(t *testing.T) (s *site, table string) {
	t.Helper()
	table = filepath.Join(t.TempDir(), "tcp")
	rows, _ := os.ReadFile("/proc/net/tcp")
	if len(rows) == 0 || os.Symlink("/proc/net/tcp", table) != nil {
		t.Skip("this system lists no sockets")
	}
	ui.UseSocketTable(t, table)
	s = startSite(t, filepath.Join(t.TempDir(), "plan"))
	if s.root != s.origin {
		t.Fatalf("the address is %s", s.root)
	}
	return s, table
}

// under returns a visitor whose addresses begin with some other path than the printed one.
func (s *site) under(prefix string) *site {
	visitor := *s
	visitor.root = s.origin + prefix
	return &visitor
}

func (s *site) ownFile(name string) string {
	plan, _ := ui.DefaultFolder(environment(s.home))
	return filepath.Join(filepath.Dir(plan), name)
}

func wantOwnerOnly(t *testing.T, path string) {
	t.Helper()
	info, err := os.Stat(path)
	if err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("%s: %v, %v", path, info, err)
	}
}

func TestWhereTheSystemCannotTellOnlyTheKeyLetsIn(t *testing.T) {
	s := serve(t)
	seller := fixtures.Start(t, fixtures.Full())
	for _, wrong := range []string{"", s.key[1:], s.key + "A", strings.ToLower(s.key), "lines/" + s.key} {
		stranger := s.under(strings.TrimSuffix("/"+wrong, "/"))
		for _, path := range []string{"/", "/?key=" + s.key, "/files/plan.csv", "/assets/page.js"} {
			stranger.get(path).want(http.StatusForbidden, lockedOut).omits(s.folder)
		}
		stranger.submit("/sellers", fields("sellers", seller.URL)).want(http.StatusForbidden, `"message":"This tab`)
	}
	if len(seller.Calls()) > 0 {
		t.Error("the seller was probed")
	}
	if first := s.get("").says(s.folder); first.path != "/" || first.header.Get("Referrer-Policy") != "strict-origin" {
		t.Errorf("without its last slash, the address gives %s: %v", first.path, first.header)
	}
}

func TestTheKeyLastsOutsideThePlanUntilItsFileIsGone(t *testing.T) {
	s := serve(t)
	bookmark := s.under("/" + s.key)
	line := s.add("invented", "rung-2").path
	s.restart()
	bookmark.edit(line+"/buy", "budget", "7,000 USD").says("7,000 USD")
	wantOwnerOnly(t, s.ownFile("page-key"))
	if strings.Contains(s.saved(), s.key) {
		t.Error("the plan's folder holds the key")
	}

	writeFile(t, s.ownFile("page-key"), "\n")
	s.restart()
	bookmark.get(line).want(http.StatusForbidden, lockedOut)
	s.get(line).says("7,000 USD")
}

func TestTheBrowserIsNotStartedWithTheKey(t *testing.T) {
	s := serve(t)
	opened := <-s.opened
	address, err := url.Parse(opened)
	if err != nil || address.Scheme != "file" || strings.Contains(opened, s.key) || strings.Contains(opened, " ") {
		t.Fatalf("it is started with %s (%v)", opened, err)
	}
	path := s.ownFile(filepath.Base(address.Path))
	wantOwnerOnly(t, path)
	if forward := readFile(t, path); !strings.Contains(forward, "url="+s.root+"/") {
		t.Errorf("the file leads elsewhere: %s", forward)
	}
	s.stop()
	if _, err := os.Stat(path); err == nil {
		t.Error("the file is left behind")
	}
}

func TestOnLinuxTheUserNeedsAKeyOnlyForAConnectionThatIsNotListed(t *testing.T) {
	s, table := servePlain(t)
	s.get("/").says(s.folder)
	_, err := os.Stat(s.ownFile("page-key"))
	if opened := <-s.opened; err == nil || opened != s.origin+"/" {
		t.Fatalf("it opens %s; the key's file: %v", opened, err)
	}

	if err := os.Remove(table); err != nil {
		t.Fatal(err)
	}
	s.client.Transport = &http.Transport{DisableKeepAlives: true}
	s.get("/").want(http.StatusForbidden, lockedOut)
	s.get("/").want(http.StatusForbidden, lockedOut)
	key := strings.TrimSpace(readFile(t, s.ownFile("page-key")))
	s.under("/"+key).add("invented", "rung-2").says("Rung 2")
	s.stop()
	if said := s.stderr.String(); strings.Count(said, s.ownFile("page-key")) != 1 || strings.Contains(said, key) {
		t.Errorf("the terminal says: %s", said)
	}
}
