package ui_test

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"golang.org/x/net/html"

	"rungcheck/fixtures"
)

// link is an address of the page's own that a reply gives.
type link struct {
	address    string
	isFetched  bool // with GET: it is not a form's
	isDownload bool
}

// links finds them by their look, so that an attribute which the server does not know of is found too.
func (p page) links() (links []link) {
	if p.header.Get("Content-Type") == "application/json" {
		return []link{{address: gjson.Get(p.body, "location").Str}}
	}
	if !strings.HasPrefix(p.body, "<!doctype") {
		return nil
	}
	root, _ := html.Parse(strings.NewReader(p.body))
	for n := range root.Descendants() {
		_, isDownload := attribute(n, "download")
		for _, a := range n.Attr {
			if a.Key != "value" && strings.HasPrefix(strings.TrimLeft(a.Val, "."), "/") {
				links = append(links, link{a.Val, a.Key == "href" || a.Key == "src", isDownload})
			}
		}
	}
	return links
}

// pathOf fails on an address that is not under the root.
func (s *site) pathOf(address *url.URL) string {
	s.t.Helper()
	path, isUnder := strings.CutPrefix(s.origin+address.Path, s.root+"/")
	if !isUnder {
		s.t.Fatalf("%s is outside %s", address, s.root)
	}
	return "/" + path
}

// follow returns the path that a browser would reach from one address by another.
func (s *site) follow(from *url.URL, address string) string {
	s.t.Helper()
	reached, err := from.Parse(address)
	if err != nil {
		s.t.Fatal(err)
	}
	return s.pathOf(reached)
}

func (s *site) wantNoKey(p page) {
	s.t.Helper()
	whole := fmt.Sprint(p.header) + unpacked(s.t, p.body)
	if s.key != "" && strings.Contains(whole, s.key) || p.header.Get("Set-Cookie") != "" {
		s.t.Fatalf("%s shows the key, or sets a cookie: %v", p.path, p.header)
	}
}

// wantEveryLinkToWork makes a plan with every kind of page, and follows all its links.
func wantEveryLinkToWork(t *testing.T, s *site) {
	line := s.add("sellers", fixtures.Start(t, fixtures.Trading()).URL, "budget", "9,000 USD").path
	s.settle(s.post(line+"/check", fields("buys", "yes")))
	s.post(line+"/exhibits", nil).says("Download the exhibit")
	s.add("invented", "rung-2")

	paths := []string{"/"}
	isDownload := map[string]bool{}
	for i := 0; i < len(paths); i++ {
		p := s.get(paths[i]).says()
		if isFile := p.header.Get("Content-Disposition") != ""; isFile != isDownload[p.path] {
			t.Errorf("%s: only a link marked as a download is saved without the page's address", p.path)
		}
		from, _ := url.Parse(s.root + p.path)
		for _, link := range p.links() {
			path := s.follow(from, link.address)
			if link.isFetched && !slices.Contains(paths, path) {
				paths = append(paths, path)
				isDownload[path] = link.isDownload
			}
		}
	}
	for _, want := range []string{"/assets/page.js", "/comparison", "/files/plan.csv", line + "/files/live-buys.pdf"} {
		if !slices.Contains(paths, want) {
			t.Errorf("no link leads to %s: %v", want, paths)
		}
	}
}

func TestEveryLinkWorksUnderTheKey(t *testing.T) { wantEveryLinkToWork(t, serve(t)) }

func TestEveryLinkWorksAtThePlainAddress(t *testing.T) {
	s, _ := servePlain(t)
	wantEveryLinkToWork(t, s)
}

func TestAMissingPageLeadsBackFromAnyDepth(t *testing.T) {
	s := serve(t)
	for _, path := range []string{"/gone", "/lines/", "/lines/gone/call/", "/lines/a%2Fb", "/a/b/c/d/e/f"} {
		from, _ := url.Parse(s.root + path)
		links := s.get(path).want(http.StatusNotFound, "Go to the plan").links()
		if back := s.follow(from, links[len(links)-1].address); back != "/" {
			t.Errorf("%s leads back to %s", path, back)
		}
	}
}

func TestTextThatLooksLikeALinkIsLeftAsItIs(t *testing.T) {
	const text = `See <a href="/terms">`
	s := serve(t)
	line := s.add("invented", "rung-2").path
	s.edit(line+"/buy", "name", text).says(text)
	if got := s.edit(line+"/call", "question.1.answer", text).form().Get("question.1.answer"); got != text {
		t.Errorf("the answer is %q", got)
	}
}
