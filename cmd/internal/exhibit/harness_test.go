package exhibit

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"testing"

	"rungcheck/cmd/internal/scored"
	"rungcheck/cmd/internal/vet"
	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/wording"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func probed(t testing.TB, seller *fixtures.Seller) scored.Result {
	request := probe.Request{URL: fixtures.Start(t, seller).URL}
	return must(vet.Typed(request, evidence.Options{}).Run(t.Context())).Result
}

// wholeAnswers are a buyer's own answers. All that is private in them says PRIVATE, or has 777.
const wholeAnswers = `# PRIVATE comment
questions:
  - {number: 1, answer: PRIVATE note, source: PRIVATE call, date: 2020-01-10}
actions:
  - {action: cancel, modes: [self_serve], source: IO 4711, date: 2020-01-12} # PRIVATE remark
  - {action: decrease_budget, modes: [self_serve], source: IO 4711, date: 2020-01-12}
  - {action: pause, modes: [self_serve], source: PRIVATE hearsay, date: 2020-01-12, in_writing: no}
cancellation:
  - {products: [ctv_news], notice: 14 days, fee: percent_remaining, percent: 25%, source: IO 4711, date: 2020-01-12}
  - {products: [ctv_sport], notice: 7 days, fee: none, source: PRIVATE other deal, date: 2020-01-12}
plan: {total: 777000 USD, reallocation_threshold: 77700 USD}
`

// overlaid is a bare product with written terms, scored with options that are not the record's own.
func overlaid(t testing.TB) scored.Result {
	record := probed(t, fixtures.Demos[0].Seller()).Record
	answers := "format_version: 1\nseller: " + record.Target + "\n" + wholeAnswers
	schemas := &evidence.SchemaCheck{
		Bundle:  "3.1",
		Checked: []string{"get_products"},
		Drifts:  []evidence.Drift{{Tool: "get_products", Problem: "odd", Count: 2}},
	}
	record.SetOptions(evidence.Options{Budget: must(rungs.NewBudget("777001")), Answers: answers})
	result := must(scored.From(record, evidence.Options{
		Products: []string{"ctv_news"},
		Release:  "3.2",
		Budget:   must(rungs.NewBudget("90000")),
		Schemas:  schemas,
		Answers:  answers,
	}))
	result.Parties = report.Parties{Buyer: "Acme Foods", Seller: "Harbourlight Media Ltd", Reference: "IO 4711"}
	return result
}

func written(result scored.Result, font []byte) []byte {
	var out bytes.Buffer
	must(Write(&out, result, report.Options{Font: font}))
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

func (b bundle) id() ID { return ID(fmt.Sprintf("%x", sha256.Sum256([]byte(b[sumsName])))) }

func verify(data []byte) (*Verification, error) { return Verify(bytes.NewReader(data), "") }

// said returns all that a verification says.
func said(v *Verification) string { return fmt.Sprint(v.Notice(wording.Plain)) }
