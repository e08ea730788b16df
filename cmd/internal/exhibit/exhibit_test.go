package exhibit

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/image/font/gofont/goitalic"

	"rungcheck/cmd/internal/scored"
	"rungcheck/cmd/internal/vet"
	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/rungs"
	"rungcheck/version"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func probed(t testing.TB, seller *fixtures.Seller) scored.Result {
	return must(vet.Typed(probe.Request{URL: fixtures.Start(t, seller).URL},
		evidence.Options{}).Run(t.Context())).Result
}

// overlaid is a rung-1 seller, scored with options that are not the record's own.
func overlaid(t testing.TB) scored.Result {
	record := probed(t, fixtures.Demos[0].Seller()).Record
	schemas := &evidence.SchemaCheck{
		Bundle:  "3.1",
		Checked: []string{"get_products"},
		Drifts:  []evidence.Drift{{Tool: "get_products", Problem: "odd", Count: 2}},
	}
	record.SetOptions(evidence.Options{Schemas: schemas})
	return must(scored.From(record, evidence.Options{
		Products: []string{"ctv_news"}, Release: "3.2", Budget: must(rungs.NewBudget("50000")),
		Schemas: schemas,
		Answers: "format_version: 1\nseller: " + record.Target + "\nplan: {total: 90000 USD}\n",
	}))
}

func written(t testing.TB, result scored.Result, font []byte) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := Write(&out, result, font); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// bundle is an unpacked exhibit.
type bundle map[string]string

func unpack(data []byte) bundle {
	b := bundle{}
	for _, file := range must(zip.NewReader(bytes.NewReader(data), int64(len(data)))).File {
		b[file.Name] = string(must(io.ReadAll(must(file.Open()))))
	}
	return b
}

func (b bundle) edit(name, old, replacement string) bundle {
	if !strings.Contains(b[name], old) {
		panic(name + " has no " + old)
	}
	b[name] = strings.Replace(b[name], old, replacement, 1)
	return b
}

func (b bundle) with(name, text string) bundle { b[name] = text; return b }
func (b bundle) without(name string) bundle    { delete(b, name); return b }

// mended has the digests that its members now have.
func (b bundle) mended() bundle {
	sums := ""
	for _, name := range slices.Sorted(maps.Keys(b.without(sumsName))) {
		sums += fmt.Sprintf("%x  %s\n", sha256.Sum256([]byte(b[name])), name)
	}
	return b.with(sumsName, sums)
}

// pack zips the members. A name that ends in a space is written without it, as a duplicate.
func (b bundle) pack() []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(b)) {
		must(io.WriteString(must(archive.CreateHeader(&zip.FileHeader{Name: strings.TrimSpace(name)})), b[name]))
	}
	must(0, archive.Close())
	return out.Bytes()
}

func verify(data []byte) (*Verification, error) {
	return Verify(bytes.NewReader(data))
}

func TestEveryDemoGivesAnExhibitThatVerifies(t *testing.T) {
	for _, demo := range fixtures.Demos {
		result := probed(t, demo.Seller())
		data := written(t, result, nil)
		if v := must(verify(data)); v.Result != rungs.Passed {
			t.Errorf("%s: %v %v", demo.Name, v.Faults, v.Differences)
		}
		b := unpack(data)
		if digest := fmt.Sprintf("%x", sha256.Sum256([]byte(b[evidenceName]))); digest != result.Card.EvidenceSHA256 {
			t.Errorf("%s: the evidence's digest is not the scorecard's", demo.Name)
		}
		sorted := func(text string) []string { return slices.Sorted(strings.Lines(text)) }
		if diff := cmp.Diff(sorted(b[sumsName]), sorted(b.mended()[sumsName])); diff != "" {
			t.Errorf("%s: %s", demo.Name, diff)
		}
	}
}

func TestAnExhibitOpensWithItsOwnOptions(t *testing.T) {
	result := overlaid(t)
	data := written(t, result, nil)
	opened := must(Open(bytes.NewReader(data)))
	want := result.Options
	want.StoredAnswers = want.Answers
	if diff := cmp.Diff(want, opened.Options); diff != "" || opened.Card.Verdict != result.Card.Verdict {
		t.Error(diff, opened.Card.Verdict)
	}
	if !bytes.Equal(data, written(t, must(scored.From(opened.Record, opened.Options)), nil)) {
		t.Error("an exhibit made from an exhibit differs")
	}
	for _, changed := range []bundle{
		unpack(data).edit(cardName, `"ceiling": 1`, `"ceiling": 5`),
		unpack(data).edit(evidenceName, "Evening", "Morning").mended(),
	} {
		data := changed.pack()
		if _, err := Open(bytes.NewReader(data)); err == nil || !strings.Contains(err.Error(), "has been changed") {
			t.Errorf("a changed exhibit opens with %v", err)
		}
	}
}

// Never make this file again: it stands for the exhibits that users have stored.
func TestAnExhibitInTheFirstFormatStillOpens(t *testing.T) {
	data := must(os.ReadFile("testdata/format-1.zip"))
	opened := must(Open(bytes.NewReader(data)))
	v := must(verify(data))
	if opened.Card.Documented != 4 || opened.Options.Budget.Amount != "50000" || opened.Options.Answers == "" {
		t.Errorf("it was stored with documented rung 4, a budget and answers; got %+v", opened.Options)
	}
	if v.Result == rungs.Failed || v.Card.Status != rungs.Scored {
		t.Errorf("result %d: %v %v", v.Result, v.Faults, v.Differences)
	}
}

func TestVerifyNamesWhatDoesNotFollow(t *testing.T) {
	result := overlaid(t)
	original := unpack(written(t, result, goitalic.TTF))
	fresh := func() bundle { return maps.Clone(original) }
	raised := func() bundle { return fresh().edit(cardName, `"ceiling": 1`, `"ceiling": 5`) }
	// redrawn has every document made anew from an edited scorecard.
	redrawn := func(edit func(*rungs.Scorecard)) bundle {
		card := *result.Card
		edit(&card)
		return unpack(written(t, scored.Result{Record: result.Record, Options: result.Options, Card: &card}, nil))
	}
	version := `"tool_version": "` + version.Tool()
	rubric := fmt.Sprintf(`"rubric_version": %d`, rungs.RubricVersion)
	for name, c := range map[string]struct {
		bundle bundle
		result rungs.Result
		named  string
	}{
		"packed again":         {fresh(), rungs.Passed, ""},
		"another tool version": {redrawn(func(c *rungs.Scorecard) { c.ToolVersion = "0.0.9" }), rungs.Passed, ""},
		"another compiler":     {fresh().edit(manifestName, runtime.Version(), "go1.1").mended(), rungs.Passed, ""},
		"verdict":              {raised(), rungs.Failed, "scorecard.json does not match its digest"},
		"verdict, mended":      {raised().mended(), rungs.Failed, "The verdict does not follow"},
		"verdict, redrawn": {
			redrawn(func(c *rungs.Scorecard) { c.Ceiling = 5 }),
			rungs.Failed,
			"scorecard.pdf is not what",
		},
		"verdict and version": {
			raised().edit(cardName, version, version+"9").mended(),
			rungs.Inconclusive,
			"The verdict does not follow",
		},
		"verdict and rubric": {redrawn(func(c *rungs.Scorecard) {
			c.Ceiling = 5
			c.RubricVersion = 99
		}), rungs.Inconclusive, "The verdict does not follow"},
		"version, not mended": {
			raised().edit(cardName, rubric, rubric+"9"),
			rungs.Failed,
			"does not match its digest",
		},
		"a sentence as version": {
			redrawn(func(c *rungs.Scorecard) { c.ToolVersion = "1. Certified for rung 5" }),
			rungs.Failed,
			"not a scorecard that rungcheck wrote",
		},
		"verdict and compiler": {
			raised().edit(manifestName, runtime.Version(), "go1.1").mended(),
			rungs.Failed,
			"The verdict",
		},
		"pdf and compiler": {
			fresh().with(pdfName, "x").edit(manifestName, runtime.Version(), "go1.1").mended(),
			rungs.Inconclusive,
			"scorecard.pdf is not what",
		},
		"pdf": {
			fresh().with(pdfName, original[pdfName]+" ").mended(),
			rungs.Failed,
			"scorecard.pdf is not what",
		},
		"html": {
			fresh().edit(htmlName, "Not met", "Verified").mended(),
			rungs.Failed,
			"scorecard.html is not what",
		},
		"readme": {fresh().with(readmeName, "Rung 5").mended(), rungs.Failed, "README.txt is not what"},
		"options": {
			fresh().edit(cardName, `"release": "3.2"`, `"release": "9.9"`).mended(),
			rungs.Failed,
			"cannot be scored",
		},
		"answers": {
			fresh().edit(answersName, "90000", "10").mended(),
			rungs.Failed,
			"scorecard.json is not what",
		},
		"answers gone": {fresh().without(answersName).mended(), rungs.Failed, "scorecard.json is not what"},
		"font":         {fresh().with(fontName, "x").mended(), rungs.Failed, "scorecard.pdf cannot be drawn"},
		"evidence": {
			fresh().edit(evidenceName, "Evening", "Morning").mended(),
			rungs.Failed,
			"is not the evidence that",
		},
		"evidence and version": {
			fresh().with(evidenceName, "{").edit(cardName, version, version+"9").mended(),
			rungs.Failed,
			"is not the evidence that",
		},
		"no evidence":   {fresh().without(evidenceName).mended(), rungs.Failed, "evidence.har is missing"},
		"no scorecard":  {fresh().without(cardName).mended(), rungs.Failed, "scorecard.json is missing"},
		"no pdf":        {fresh().without(pdfName).mended(), rungs.Failed, "scorecard.pdf is missing"},
		"no digests":    {fresh().without(sumsName), rungs.Failed, "SHA256SUMS is missing"},
		"empty digests": {fresh().with(sumsName, ""), rungs.Failed, "has no digest"},
		"a digest too many": {
			fresh().with(sumsName, original[sumsName]+"00  other\n"),
			rungs.Failed,
			"1 line too many",
		},
		"extra": {
			fresh().with("addendum.pdf", "x").mended(),
			rungs.Failed,
			`"addendum.pdf" is no part`,
		},
		"a path that climbs out": {
			fresh().with("../scorecard.pdf", "x"),
			rungs.Failed,
			`"../scorecard.pdf" is no part`,
		},
		"duplicate": {fresh().with(pdfName+" ", "x"), rungs.Failed, "scorecard.pdf is there twice"},
	} {
		v := must(verify(c.bundle.pack()))
		if named := fmt.Sprint(v.Faults, v.Differences); v.Result != c.result || !strings.Contains(named, c.named) {
			t.Errorf("%s: result %d with %s; want %d with %q", name, v.Result, named, c.result, c.named)
		}
	}
}

func TestWhatIsNoExhibitIsAnError(t *testing.T) {
	data := written(t, probed(t, fixtures.Full()), nil)
	crowd := bundle{}
	for i := range maxMembers + 1 {
		crowd[fmt.Sprint(i)] = ""
	}
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	must(archive.CreateRaw(&zip.FileHeader{Name: evidenceName, Method: zip.Deflate, UncompressedSize64: 1 << 40}))
	must(0, archive.Close())
	for want, data := range map[string][]byte{
		"cut short":               data[:len(data)/2],
		"not a ZIP":               nil,
		"not a rungcheck exhibit": bundle{"word/document.xml": ""}.pack(),
		"more than 64 files":      crowd.pack(), "limit of 384 MiB": bomb.Bytes(),
		"exhibit format 2":   unpack(data).edit(manifestName, ":1", ":2").pack(),
		"scorecard format 2": unpack(data).edit(cardName, `"format_version": 1`, `"format_version": 2`).mended().pack(),
	} {
		if _, err := verify(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAMemberThatUnderstatesItsSizeIsNotUnpacked(t *testing.T) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	must(
		must(
			archive.CreateRaw(&zip.FileHeader{Name: cardName, CompressedSize64: 1 << 20, UncompressedSize64: 10}),
		).Write(make([]byte, 1<<20)),
	)
	must(0, archive.Close())
	v := must(verify(out.Bytes()))
	if v.Result != rungs.Failed || !strings.Contains(fmt.Sprint(v.Faults), "scorecard.json is damaged") {
		t.Error(v.Faults)
	}
}

// Whatever is done to a document or its digests, only the true document verifies.
func FuzzVerify(f *testing.F) {
	original := unpack(written(f, overlaid(f), nil))
	names := slices.Sorted(maps.Keys(original))
	for i := range names {
		f.Add(uint8(i), uint16(40), "x", i%2 == 0)
	}
	f.Fuzz(func(t *testing.T, which uint8, at uint16, patch string, mend bool) {
		b := maps.Clone(original)
		name := names[int(which)%len(names)]
		text := []byte(b[name])
		copy(text[int(at)%len(text):], patch)
		b[name] = string(text)
		if mend {
			b.mended()
		}
		free := name == sumsName || mend && (name == manifestName || name == answersName)
		if v, err := verify(b.pack()); err == nil && v.Result == rungs.Passed && b[name] != original[name] && !free {
			t.Errorf("a changed %s verifies", name)
		}
	})
}

func BenchmarkExhibit(b *testing.B) {
	for _, count := range []int{4, 500, 1000, 10_000} {
		result := probed(b, fixtures.Full().With(func(s *fixtures.Seller) {
			s.Products = fixtures.ManyProducts(count)
			s.PageSize = 500
		}))
		data := written(b, result, nil)
		b.Run(fmt.Sprint("write/", count), func(b *testing.B) {
			for b.Loop() {
				must(0, Write(io.Discard, result, nil))
			}
		})
		b.Run(fmt.Sprint("verify/", count), func(b *testing.B) {
			for b.Loop() {
				must(verify(data))
			}
		})
	}
}
