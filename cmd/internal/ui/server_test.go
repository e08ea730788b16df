package ui_test

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"rungcheck/cmd/internal/command"
	"rungcheck/cmd/internal/ui"
	"rungcheck/fixtures"
)

func TestListensOnLoopbackOnly(t *testing.T) {
	for _, address := range []string{"0.0.0.0:0", ":0", "[::]:0", "sales.example:0", "7864"} {
		said := commandLine(t, 2, "ui", t.TempDir(), "--addr", address)
		if !strings.Contains(said, "this computer only") {
			t.Errorf("%s: %q", address, said)
		}
	}
}

func TestOtherSitesCannotDriveIt(t *testing.T) {
	s := serve(t)
	seller := fixtures.Start(t, fixtures.Full())
	pasted := fields("sellers", seller.URL)
	for _, header := range [][]string{
		{"Host", "rebound.example"}, {"Host", "127.0.0.1.rebound.example:80"},
		{"Origin", "https://other.example"}, {"Origin", "null"}, {"Origin", seller.Origin},
		{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"},
	} {
		s.post("/sellers", pasted, header...).want(http.StatusForbidden)
		s.send(http.MethodGet, "/", nil, header...).want(http.StatusForbidden)
	}
	if len(seller.Calls()) > 0 {
		t.Error("the seller was probed")
	}
	s.post("/sellers", pasted, "Origin", s.origin, "Sec-Fetch-Site", "same-origin").says()
	s.send(http.MethodGet, "/", nil, "Sec-Fetch-Site", "cross-site", "Sec-Fetch-Dest", "document").says()
}

func TestTheDefaultFolderIsInTheUsersOwnData(t *testing.T) {
	home := t.TempDir()
	getenv := func(string) string { return home }
	ended, cancel := context.WithCancel(t.Context())
	cancel()
	system := command.System{Stdout: io.Discard, Stderr: &bytes.Buffer{}, Getenv: getenv}
	command.Run(ended, []string{"ui", "--no-open", "--addr", "127.0.0.1:0"}, system)

	folder, _ := ui.DefaultFolder(getenv)
	if _, err := os.Stat(filepath.Join(folder, "plan.json")); err != nil || !strings.HasPrefix(folder, home) {
		t.Errorf("%s: %v", folder, err)
	}
	if folder, err := ui.DefaultFolder(func(string) string { return "" }); err == nil {
		t.Errorf("with no home, it is %s", folder)
	}
}

var linePages = []string{"", "/buy", "/call", "/files", "/live", "/access"}

// wantPlain fails on inline code, and on a flag, a variable, a line number or one of Go's errors.
func wantPlain(t *testing.T, p page) {
	t.Helper()
	inline := regexp.MustCompile(`<style|<script>|\s(style|on[a-z]+)="`)
	technical := regexp.MustCompile(
		`[ (]--[a-z]+|[A-Z]{4,}_[A-Z]+_?\d|_PROXY|_env\b|\b[Ll]ine \d|dial tcp|x509:|yaml:|json:|%!|<nil>`)
	if found := inline.FindString(p.body) + technical.FindString(p.text()); found != "" {
		t.Errorf("%s has %q", p.path, found)
	}
	policy := p.header.Get("Content-Security-Policy")
	strict := strings.HasPrefix(policy, "default-src 'none'") && !strings.Contains(policy, "unsafe")
	if !strict || p.header.Get("Cache-Control") != "no-store" {
		t.Errorf("%s: headers %v", p.path, p.header)
	}
}

func TestEveryPageOfEveryInventedSellerIsPlain(t *testing.T) {
	s := serve(t)
	wantPlain(t, s.get("/").says(s.folder))
	for _, invented := range fixtures.Demos {
		s.add("invented", invented.Name).says(invented.Seller().Name)
	}
	gone := fixtures.Start(t, fixtures.Full())
	gone.Close()
	s.add("sellers", gone.URL).says("could not be scored")
	s.open("name,url,budget,token_env\nTo follow,,5000,\nAcme," + gone.URL + "/acme,lots,ACME_TOKEN\n").
		says("correcting")
	for _, line := range s.linePaths() {
		for _, tab := range linePages {
			wantPlain(t, s.get(line+tab).says())
		}
	}
	for _, path := range []string{"/", "/comparison"} {
		wantPlain(t, s.get(path).says())
	}
	wantPlain(t, s.get("/lines/gone").want(http.StatusNotFound))

	writeFile(t, filepath.Join(s.folder, "plan.json"), "{\n{")
	wantPlain(t, s.get("/").want(http.StatusUnprocessableEntity, "cannot be read any more"))
}

func TestASellersWordsAreShownAsTheyAre(t *testing.T) {
	const name = "Video, sold with --brief only"
	s := serve(t)
	offering := fixtures.Full()
	offering.Name = scriptName
	offering.Products = []fixtures.Object{fixtures.FullProduct("video", name)}
	line := s.add("sellers", fixtures.Start(t, offering).URL).says(name).path
	s.edit(line+"/call", "question.1.answer", scriptName)
	for _, path := range []string{"/", "/comparison", line, line + "/call", line + "/files"} {
		p := s.get(path).says(scriptName)
		if strings.Contains(p.body, scriptName) || strings.Count(p.body, "Video, sold") != strings.Count(p.body, name) {
			t.Errorf("%s has the seller's words as markup, or reworded", path)
		}
	}
}
