package report

import (
	"bytes"
	"compress/zlib"
	"encoding/binary"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/goregular"
	"golang.org/x/text/encoding/unicode"

	"rungcheck/fixtures"
	"rungcheck/probe"
)

// The margins of a PDF, in points from the bottom left corner.
const (
	pdfLeft   = 48
	pdfRight  = 547
	pdfBottom = 64
)

// pdfPages returns each page's text, and fails if any of it starts outside the margins.
func pdfPages(t *testing.T, pdf string) (pages []string) {
	t.Helper()
	shows := regexp.MustCompile(`BT ([-\d.]+) ([-\d.]+) Td \(((?:[^\\)]|\\.)*)\) Tj`)
	unescape := strings.NewReplacer(`\\`, `\`, `\(`, "(", `\)`, ")", `\r`, "\r")
	decoder := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder()
	for _, object := range strings.Split(pdf, "<</Type /Page\n")[1:] {
		_, stream, _ := strings.Cut(object, "stream\n")
		inflater, err := zlib.NewReader(strings.NewReader(stream))
		if err != nil {
			t.Fatal(err)
		}
		content, _ := io.ReadAll(inflater)
		var text, baseline string
		for _, show := range shows.FindAllStringSubmatch(string(content), -1) {
			run, _ := decoder.String(unescape.Replace(show[3]))
			x, _ := strconv.ParseFloat(show[1], 64)
			y, _ := strconv.ParseFloat(show[2], 64)
			inFooter := y < 45 && y > 25
			if x < pdfLeft || x > pdfRight || y < pdfBottom && !inFooter {
				t.Errorf("page %d has %q at %v, %v", len(pages)+1, run, x, y)
			}
			if show[2] == baseline {
				text += "|" + run
			} else {
				text += "\n" + run
			}
			baseline = show[2]
		}
		pages = append(pages, text)
	}
	return pages
}

// fontWithHangul returns a TrueType font whose only character is 한.
func fontWithHangul() []byte {
	font := bytes.Clone(goregular.TTF)
	const han, glyph = 0xd55c, 36
	cmap := []uint16{
		0, 1, 3, 1, 0, 12, // one Windows Unicode map
		4, 32, 0, 4, 4, 1, 0, // in format 4, with two segments
		han, 0xffff, 0, han, 0xffff, 0x10000 + glyph - han, 1, 0, 0,
	}
	_, _ = binary.Encode(fontTable(font, "cmap"), binary.BigEndian, cmap)
	return font
}

func fontTable(font []byte, name string) []byte {
	return font[binary.BigEndian.Uint32(font[bytes.Index(font, []byte(name))+8:]):]
}

func TestPDFPageOneStandsAlone(t *testing.T) {
	record := docRecord(t, docDemo("rung-2"), probe.Request{})
	card := docScore(t, record, docOptions(record))
	pages := pdfPages(t, docRender(t, "pdf", card, Options{}))
	docWants(t, pages[0],
		"Rung 2 (Propose) is the highest", "CEILING", "in writing only", "Endpoint|http://127.0.0.1",
		card.ObservedAt.UTC().Format("2006-01-02 15:04:05 UTC"), "Seen as|", "Scope|",
		"Cancelling|At worst, 14 days notice", "rubric "+strconv.Itoa(card.RubricVersion),
		"Evidence SHA-256|"+card.EvidenceSHA256)
	for i, page := range pages {
		docWants(t, page, fmt.Sprintf("%s|Page %d of %d", card.EvidenceSHA256, i+1, len(pages)))
	}
	rest := strings.Join(pages[1:], "\n")
	docWants(t, rest, "The exact payload is approved in our console.", "a seller may behave otherwise")
	if len(pages) > 3 || strings.Contains(rest, "/allowed_actions") {
		t.Errorf("%d pages, with the technical findings:\n%s", len(pages), rest)
	}
	verbose := pdfPages(t, docRender(t, "pdf", card, Options{Verbose: true}))
	docWants(t, strings.Join(verbose[1:], "\n"), "7,321 USD", "/allowed_actions", "The method and its limits")
}

func TestLongTextIsNotCutAndLeavesTheAnswerOnPageOne(t *testing.T) {
	long := strings.Repeat("WWWW 한", 300)
	seller := docDemo("rung-2").With(func(s *fixtures.Seller) {
		s.Name = long
		s.Products[0]["product_id"] = long
		s.Tool("create_media_buy").ReadOnly = new(true)
	})
	record := docRecord(t, seller, probe.Request{URL: "?" + strings.Repeat("page=1&", 300), Brief: long + "the end"})
	card := docScore(t, record, docOptions(record))
	card.Target = long
	card.Governance = long
	card.SeenAs.Summary = long
	card.Options.Products = []string{long}
	card.MissingProducts = []string{long}
	pages := pdfPages(t, docRender(t, "pdf", card, Options{}))
	docWants(t, pages[0], "Danger:", "Rung 2 (Propose) is the highest", "A mistake costs", card.EvidenceSHA256)
	docWants(t, strings.Join(pages, "\n"), "the end", "a seller may behave otherwise")
}

func TestAVerbosePDFNamesEveryProductAndRepeatsItself(t *testing.T) {
	card := docCard(t, fixtures.Full().With(func(s *fixtures.Seller) { s.Products = fixtures.ManyProducts(500) }))
	pdf := docRender(t, "pdf", card, Options{Verbose: true})
	text := strings.Join(pdfPages(t, pdf), "\n")
	for _, p := range card.Products {
		row := fmt.Sprintf("\n%s|%s|%s|%d|", p.ID, p.Name, termsLabel(p.Group), p.Ceiling)
		if !strings.Contains(text, row) {
			t.Fatalf("no row %q", row)
		}
	}
	if !strings.Contains(pdf, "/CreationDate (D:"+card.ObservedAt.UTC().Format("20060102150405")) {
		t.Error("it is not dated by the scorecard")
	}
	for range 3 {
		if docRender(t, "pdf", card, Options{Verbose: true}) != pdf {
			t.Fatal("the same scorecard gives another PDF")
		}
	}
}

func TestPDFSpellsOutWhatNoFontHas(t *testing.T) {
	card := docCard(t, fixtures.Full().With(func(s *fixtures.Seller) { s.Name = "한국 TV 📺 (é) {nb}" }))
	docWants(t, pdfPages(t, docRender(t, "pdf", card, Options{}))[0],
		"[U+D55C][U+AD6D] TV [U+1F4FA] (é) {nb}", "a wider font")

	font := fontWithHangul()
	pdf := docRender(t, "pdf", card, Options{Font: font})
	docWants(t, pdfPages(t, pdf)[0], "한|[U+AD6D] TV [U+1F4FA]")
	if !bytes.Equal(font, fontWithHangul()) || pdf != docRender(t, "pdf", card, Options{Font: font}) {
		t.Error("drawing with a font changed it")
	}

	card.Name = "Plain"
	pdf = docRender(t, "pdf", card, Options{})
	mentioned := strings.Contains(pdfPages(t, pdf)[0], "a wider font")
	if mentioned || pdf != docRender(t, "pdf", card, Options{Font: goregular.TTF}) {
		t.Error("a font that is not needed is mentioned or used")
	}
}

func TestAFontThatCannotBeUsedIsRefused(t *testing.T) {
	edited := func(table string, at int, with ...byte) []byte {
		font := fontWithHangul()
		copy(fontTable(font, table)[at:], with)
		return font
	}
	if err := CheckFont(fontWithHangul()); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		font []byte
		want string
	}{
		{[]byte{}, "not a TrueType font"},
		{goregular.TTF[:5000], "damaged"},
		{[]byte("ttcf...."), "collection"},
		{[]byte("OTTO...."), "PostScript"},
		{edited("OS/2", 8, 0, 2), "licence"},
		{edited("name", 0, 0, 1), "cannot be embedded"},
		{edited("glyf", 0, 0xff, 0xff, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 0, 0), "damaged"}, // a glyph made of itself
	} {
		err := CheckFont(c.font)
		if err == nil || !strings.Contains(err.Error(), c.want) || !strings.Contains(err.Error(), ".ttf") {
			t.Errorf("got %v, want %q and advice", err, c.want)
		}
	}
}

func TestAPDFIsNeverSentToATerminal(t *testing.T) {
	var out strings.Builder
	if err := docFormat(t, "pdf").WriteRules(&out, nil, Options{Terminal: true}); err == nil || out.Len() > 0 {
		t.Errorf("got %v and %d bytes", err, out.Len())
	}
}
