package table

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"github.com/shopspring/decimal"
)

var ignoreDateFormat = cmpopts.IgnoreUnexported(NumberFormat{})

func commaRows(text string) []Row {
	dialect := Dialect{
		Separator: ',',
		IsComment: func(line string) bool { return strings.HasPrefix(line, "#") },
		JoinsRows: func(record string) bool { return strings.Contains(record, "next") },
	}
	return slices.Collect(dialect.Rows(text))
}

func TestDelimitedText(t *testing.T) {
	tests := []struct {
		name, text string
		want       map[int][]string // by line
	}{
		{"blank rows and rules", "a, b ,,\n\n,,\n--,--\nc;\n", map[int][]string{1: {"a", "b"}, 5: {"c"}}},
		{"comments", "# \"a\n\"# b\",c\nd", map[int][]string{3: {"d"}}},
		{"a cell of two lines", "\"a\nb\",c\nd", map[int][]string{1: {"a\nb", "c"}, 3: {"d"}}},
		{"ditto marks", "a,\"\nnext,\"\n", map[int][]string{1: {"a", Ditto}, 2: {"next", Ditto}}},
		{"a stray quote", "\"a,b\nc", map[int][]string{1: {}, 2: {"c"}}},
		{"marks for text", `'007,="008",'=1,o'clock,'a'`, map[int][]string{1: {"007", "008", "=1", "o'clock", "'a'"}}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got := map[int][]string{}
			for _, row := range commaRows(tt.text) {
				got[row.Line] = row.Texts()
			}
			if diff := cmp.Diff(tt.want, got); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func sample() Sheet {
	return Sheet{Name: "Plan", TextColumns: []int{0}, Rows: [][]Cell{
		{Text("name"), Text("budget"), Text("start")},
		{Text("=1+1"), Number(decimal.RequireFromString("-1234.5")), Date(time.Date(2027, 1, 4, 0, 0, 0, 0, time.UTC))},
		{Text("007"), {}, Text("a; @b")},
		{Text("1234567890123456"), Number(decimal.NewFromInt(50000))},
	}}
}

func TestCSVKeepsTextFromASpreadsheet(t *testing.T) {
	var out strings.Builder
	if err := Write(&out, CSV, sample()); err != nil {
		t.Fatal(err)
	}
	const want = "name,budget,start\n'=1+1,-1234.5,2027-01-04\n'007,,a; '@b\n'1234567890123456,50000\n"
	if out.String() != want {
		t.Errorf("got %q", out.String())
	}
	for i, row := range commaRows(out.String()) {
		written := Row{Cells: sample().Rows[i]}
		if diff := cmp.Diff(written.Texts(), row.Texts()); diff != "" {
			t.Errorf("read back (-want +got):\n%s", diff)
		}
	}
}

func TestAWorkbookReadsBackWithItsKinds(t *testing.T) {
	var out bytes.Buffer
	if err := Write(&out, XLSX, sample(), Sheet{Name: "Empty"}); err != nil {
		t.Fatal(err)
	}
	sheets, err := ReadWorkbook(&out)
	if err != nil || len(sheets) != 2 || sheets[0].Name != "Plan" {
		t.Fatalf("got %+v, %v", sheets, err)
	}
	var got [][]Cell
	for _, row := range sheets[0].Rows {
		got = append(got, row.Cells)
	}
	if diff := cmp.Diff(sample().Rows, got, ignoreDateFormat); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}

func TestCSVHoldsOneSheet(t *testing.T) {
	if err := Write(new(bytes.Buffer), CSV, sample(), sample()); err == nil {
		t.Error("the second sheet was lost without an error")
	}
}
