package exhibit

import (
	"archive/zip"
	"bytes"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/image/font/gofont/goitalic"

	"rungcheck/fixtures"
	"rungcheck/rungs"
	"rungcheck/version"
)

const (
	pass    = rungs.Passed
	fail    = rungs.Failed
	unclear = rungs.Inconclusive
)

func TestAChangeToAnyMemberFailsAgainstTheID(t *testing.T) {
	made := unpack(written(overlaid(t), goitalic.TTF))
	for _, original := range []bundle{made, unpack(must(os.ReadFile(firstFormat)))} {
		for name := range original {
			changed := maps.Clone(original).with(name, original[name]+"\n")
			gone := maps.Clone(original).without(name)
			variants := []bundle{changed, gone}
			if name != sumsName {
				variants = append(variants, maps.Clone(changed).mended(), maps.Clone(gone).mended())
			}
			for _, b := range variants {
				if v := must(Verify(bytes.NewReader(b.pack()), original.id())); v.Result != fail {
					t.Errorf("%s: %s", name, said(v))
				}
			}
			if v := must(verify(changed.pack())); v.Result != fail && name != sumsName {
				t.Errorf("%s, with no id: %s", name, said(v))
			}
		}
	}
}

// Each exhibit has had its digests mended, and so has an id of its own.
func TestVerifyComparesFactsAndNeverWording(t *testing.T) {
	original := unpack(written(overlaid(t), goitalic.TTF))
	fresh := func() bundle { return maps.Clone(original) }
	card := func(old, replacement string) bundle { return fresh().edit(cardName, old, replacement) }
	raised := func() bundle { return card(`"ceiling": 1`, `"ceiling": 5`) }
	tool := `"tool_version": "` + version.Tool()
	rubric := fmt.Sprintf(`"rubric_version": %d`, rungs.RubricVersion)
	const firstRubric = `"rubric_version": 1`
	for name, c := range map[string]struct {
		bundle          bundle
		withoutID, byID rungs.Result
		named           string
	}{
		"nothing": {fresh(), pass, pass, "Verified"},

		"the verdict's words": {card("is the highest", "is the best"), unclear, pass, "worded scorecard.json"},
		"a finding's words":   {card(`"detail": "`, `"detail": "Reworded. `), unclear, pass, GiveID.Plain},
		"a field added":       {card(`"status"`, `"later": 1, "status"`), unclear, pass, "the facts follow"},
		"the page's words":    {fresh().edit(htmlName, "Reference", "Ref"), unclear, pass, "worded scorecard.html"},
		"the PDF":             {fresh().with(pdfName, "%PDF-"), unclear, pass, "worded scorecard.pdf"},
		"the readme":          {fresh().with(readmeName, "Rung 5"), unclear, pass, "worded README.txt"},
		"a party":             {fresh().edit(manifestName, "Acme", "Apex"), unclear, pass, "scorecard.pdf"},
		"the font":            {fresh().with(fontName, "x"), unclear, pass, "scorecard.pdf"},
		"a comment":           {fresh().edit(answersName, "\n", " # free\n"), unclear, pass, "answers.yaml"},
		"the version":         {card(tool, tool+"9"), unclear, pass, "the facts follow"},
		"a later rubric":      {card(rubric, rubric+"9"), unclear, pass, "another rubric"},

		"the rung":         {raised(), fail, fail, "in the rungs"},
		"an outcome":       {card(`"outcome": "unmet"`, `"outcome": "met"`), fail, fail, "in the rungs"},
		"a reason":         {card(`"reason": "absent"`, `"reason": "invalid"`), fail, fail, "in the outcomes"},
		"the cost":         {card(`"29250`, `"1000`), fail, fail, "in the cost"},
		"a product's cost": {card(`"cost": "29250.00"`, `"cost": "1.00"`), fail, fail, "products' terms"},
		"a stated term":    {card(`"rate": "0.25"`, `"rate": "0.01"`), fail, fail, "products' terms"},
		"a product":        {card(`"name": "Evening news"`, `"name": "All"`), fail, fail, "in the products"},
		"the date":         {card(`"observed_at": "2`, `"observed_at": "1`), fail, fail, "the seller and scope"},
		"a written term":   {fresh().edit(answersName, "25%", "1%"), fail, fail, "products' terms"},
		"the answers gone": {fresh().without(answersName), fail, fail, "the written terms"},
		"the options":      {card(`"90000"`, `"-1"`), fail, fail, "cannot be scored"},
		"the evidence":     {fresh().edit(evidenceName, "Evening", "Morning"), fail, fail, "not the evidence that"},
		"a key twice":      {card(`"status"`, `"ceiling": 5, "status"`), fail, fail, "not a scorecard that"},

		"the rung and the version": {raised().edit(cardName, tool, tool+"9"), fail, fail, "It says Rung 5"},
		"a sentence as version":    {card(tool, tool+". Certified"), fail, fail, "not a scorecard that"},
		"the rung and an earlier rubric": {
			raised().edit(cardName, rubric, firstRubric), fail, fail, "no release wrote",
		},
		"the rung, and an earlier rubric and format": {
			raised().edit(cardName, rubric, firstRubric).edit(manifestName, ":2", ":1"), fail, fail, "no release wrote",
		},
		"the rung and a later rubric": {
			raised().edit(cardName, rubric, rubric+"9"), unclear, unclear, "Today Rung 1",
		},

		"no evidence":  {fresh().without(evidenceName), fail, fail, "evidence.har is missing"},
		"no scorecard": {fresh().without(cardName), fail, fail, "scorecard.json is missing"},
		"no PDF":       {fresh().without(pdfName), fail, fail, "scorecard.pdf is missing"},
		"an addendum":  {fresh().with("addendum.pdf", "x"), fail, fail, `"addendum.pdf" is no part`},
	} {
		data := c.bundle.mended().pack()
		v := must(verify(data))
		if v.Result != c.withoutID || !strings.Contains(said(v), c.named) {
			t.Errorf("%s: result %d, want %d with %q: %s", name, v.Result, c.withoutID, c.named, said(v))
		}
		if v := must(Verify(bytes.NewReader(data), c.bundle.id())); v.Result != c.byID {
			t.Errorf("%s, by its id: result %d, want %d: %s", name, v.Result, c.byID, said(v))
		}
	}
}

func TestVerifyNamesWhatIsNotIntact(t *testing.T) {
	data := written(probed(t, fixtures.Full()), nil)
	for want, b := range map[string]bundle{
		"scorecard.json does not match its digest": unpack(data).edit(cardName, ": 1", ": 2"),
		"exhibit.json does not match its digest":   unpack(data).edit(manifestName, ":2", ":3"),
		"SHA256SUMS is missing":                    unpack(data).without(sumsName),
		"has no digest":                            unpack(data).with(sumsName, ""),
		"1 line too many":                          unpack(data).edit(sumsName, "\n", "\n00  other\n"),
		`"../scorecard.pdf" is no part`:            unpack(data).with("../scorecard.pdf", "x"),
		"scorecard.pdf is there twice":             unpack(data).with(pdfName+" ", "x"),
	} {
		if v := must(verify(b.pack())); v.Result != fail || !strings.Contains(said(v), want) {
			t.Errorf("result %d, want %q: %s", v.Result, want, said(v))
		}
	}
	evidenceDigest := ID(must(verify(data)).Claim.EvidenceSHA256)
	if v := must(Verify(bytes.NewReader(data), evidenceDigest)); !strings.Contains(said(v), "and not its id") {
		t.Error(said(v))
	}
	if v := must(Verify(bytes.NewReader(data[:len(data)/2]), unpack(data).id())); v.Result != fail {
		t.Errorf("half an exhibit, by its id: %s", said(v))
	}
}

func TestWhatIsNoExhibitIsAnError(t *testing.T) {
	data := written(probed(t, fixtures.Full()), nil)
	crowd := bundle{}
	for i := range maxMembers + 1 {
		crowd[fmt.Sprint(i)] = ""
	}
	var bomb bytes.Buffer
	archive := zip.NewWriter(&bomb)
	must(archive.CreateRaw(&zip.FileHeader{Name: evidenceName, Method: zip.Deflate, UncompressedSize64: 1 << 40}))
	must(0, archive.Close())
	laterScorecard := unpack(data).edit(cardName, `"format_version": 1`, `"format_version": 2`)
	for want, data := range map[string][]byte{
		"cut short":               data[:len(data)/2],
		"not a ZIP":               nil,
		"not a rungcheck exhibit": bundle{"word/document.xml": ""}.pack(),
		"more than 64 files":      crowd.pack(),
		"limit of 384 MiB":        bomb.Bytes(),
		"exhibit format 3":        unpack(data).edit(manifestName, ":2", ":3").mended().pack(),
		"scorecard format 2":      laterScorecard.mended().pack(),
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
	original := unpack(written(overlaid(f), nil))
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
		free := name == sumsName
		if v, err := verify(b.pack()); err == nil && v.Result == rungs.Passed && b[name] != original[name] && !free {
			t.Errorf("a changed %s verifies", name)
		}
	})
}
