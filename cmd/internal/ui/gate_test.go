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

// serveWithKey serves as on a system that cannot say whose a connection is.
func serveWithKey(t *testing.T) (s *site, key string) {
	t.Helper()
	ui.UseSocketTable(t, filepath.Join(t.TempDir(), "absent"))
	s = serve(t)
	key, keyed := strings.CutPrefix(s.printed, s.origin+"/?key=")
	if !keyed || len(key) < 26 {
		t.Fatalf("the address is %s", s.printed)
	}
	return s, key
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
	s, key := serveWithKey(t)
	seller := fixtures.Start(t, fixtures.Full())
	cookie := "rungcheck-" + s.origin[strings.LastIndex(s.origin, ":")+1:]
	s.forgetCookies()
	for _, path := range []string{"/", "/?key=", "/?key=" + key[1:], "/files/plan.csv", "/assets/page.js"} {
		s.get(path).want(http.StatusForbidden, lockedOut).omits(key, s.folder)
	}
	for _, wrong := range []string{cookie + "=", cookie + "=" + key[1:]} {
		s.send(http.MethodGet, "/", nil, "Cookie", wrong).want(http.StatusForbidden, lockedOut)
	}
	s.submit("/sellers", fields("sellers", seller.URL)).want(http.StatusForbidden, `"message":"Keep this tab open`)
	if len(seller.Calls()) > 0 {
		t.Error("the seller was probed")
	}

	s.client.CheckRedirect = func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	first := s.get("/?key=" + key).want(http.StatusSeeOther).header
	if first.Get("Location") != "/" || first.Get("Set-Cookie") != cookie+"="+key+"; Path=/; HttpOnly; SameSite=Lax" {
		t.Errorf("the first visit gives %v", first)
	}
	s.get("/").says(s.folder).omits(key)
	// A page on another port is sent the same cookies, and still cannot drive this one.
	s.post("/sellers", fields("sellers", seller.URL), "Origin", seller.Origin).want(http.StatusForbidden)
}

func TestTheKeyLastsOutsideThePlanUntilItsFileIsGone(t *testing.T) {
	s, key := serveWithKey(t)
	line := s.add("invented", "rung-2").path
	s.restart()
	s.edit(line+"/buy", "budget", "7,000 USD").says("7,000 USD")
	wantOwnerOnly(t, s.ownFile("page-key"))
	if strings.Contains(s.saved(), key) {
		t.Error("the plan's folder holds the key")
	}

	writeFile(t, s.ownFile("page-key"), "\n")
	s.restart()
	s.get(line).want(http.StatusForbidden, lockedOut)
	s.get(strings.TrimPrefix(s.printed, s.origin)).says("7,000 USD")
}

func TestTheBrowserIsNotStartedWithTheKey(t *testing.T) {
	s, key := serveWithKey(t)
	opened := <-s.opened
	address, err := url.Parse(opened)
	if err != nil || address.Scheme != "file" || strings.Contains(opened, key) || strings.Contains(opened, " ") {
		t.Fatalf("it is started with %s (%v)", opened, err)
	}
	path := s.ownFile(filepath.Base(address.Path))
	wantOwnerOnly(t, path)
	if forward := readFile(t, path); !strings.Contains(forward, "url="+s.printed) {
		t.Errorf("the file leads elsewhere: %s", forward)
	}
	s.stop()
	if _, err := os.Stat(path); err == nil {
		t.Error("the file is left behind")
	}
}

func TestOnLinuxTheUserNeedsAKeyOnlyForAConnectionThatIsNotListed(t *testing.T) {
	table := filepath.Join(t.TempDir(), "tcp")
	rows, _ := os.ReadFile("/proc/net/tcp")
	if len(rows) == 0 || os.Symlink("/proc/net/tcp", table) != nil {
		t.Skip("this system lists no sockets")
	}
	ui.UseSocketTable(t, table)
	s := serve(t)
	s.get("/").says(s.folder)
	_, err := os.Stat(s.ownFile("page-key"))
	if opened := <-s.opened; err == nil || s.printed != s.origin+"/" || opened != s.printed {
		t.Fatalf("it prints %s and opens %s; the key's file: %v", s.printed, opened, err)
	}

	if err := os.Remove(table); err != nil {
		t.Fatal(err)
	}
	s.client.Transport = &http.Transport{DisableKeepAlives: true}
	s.get("/").want(http.StatusForbidden, lockedOut)
	s.get("/").want(http.StatusForbidden, lockedOut)
	key := strings.TrimSpace(readFile(t, s.ownFile("page-key")))
	s.get("/?key=" + key).says(s.folder)
	s.stop()
	if said := s.stderr.String(); strings.Count(said, s.ownFile("page-key")) != 1 || strings.Contains(said, key) {
		t.Errorf("the terminal says: %s", said)
	}
}
