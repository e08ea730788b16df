package table

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// handMade is a workbook as another program might write it.
type handMade struct {
	properties string // attributes of workbookPr
	format     string // the number format of style 1; style 2 is the built-in date
	rows       string
	after      string // what follows the rows
	shared     string
}

func (h handMade) bytes(t testing.TB) []byte {
	t.Helper()
	const (
		relation = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
		spaces   = ` xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main" xmlns:r="` + relation + `"`
	)
	relations := func(kind, target string) string {
		return `<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">` +
			`<Relationship Id="r1" Type="` + relation + "/" + kind + `" Target="` + target + `"/></Relationships>`
	}
	return zipped(t, map[string]string{
		"_rels/.rels":                         relations("officeDocument", "xl/workbook.xml"),
		"xl/_rels/workbook.xml.rels":          relations("worksheet", "worksheets/sheet1.xml"),
		"xl/worksheets/_rels/sheet1.xml.rels": relations("hyperlink", "https://a.example/mcp"),
		"xl/workbook.xml": `<workbook` + spaces + `><workbookPr ` + h.properties + `/><sheets>` +
			`<sheet name="Shown" sheetId="1" r:id="r1"/><sheet name="Old" state="hidden" sheetId="2" r:id="r1"/>` +
			`</sheets></workbook>`,
		"xl/styles.xml": `<styleSheet` + spaces + `><numFmts><numFmt numFmtId="164" formatCode='` + h.format +
			`'/></numFmts><cellXfs><xf/><xf numFmtId="164"/><xf numFmtId="14"/></cellXfs></styleSheet>`,
		"xl/sharedStrings.xml": `<sst` + spaces + `>` + h.shared + `</sst>`,
		"xl/worksheets/sheet1.xml": `<worksheet` + spaces + `><sheetData>` + h.rows + `</sheetData>` +
			h.after + `</worksheet>`,
	})
}

func zipped(t testing.TB, parts map[string]string) []byte {
	t.Helper()
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for name, content := range parts {
		part, err := archive.Create(name)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := io.WriteString(part, content); err != nil {
			t.Fatal(err)
		}
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func (h handMade) read(t *testing.T) []Row {
	t.Helper()
	sheets, err := ReadWorkbook(bytes.NewReader(h.bytes(t)))
	if err != nil || len(sheets) != 1 {
		t.Fatalf("got %+v, %v; want the one sheet that is shown", sheets, err)
	}
	return sheets[0].Rows
}

func TestTheKindsOfCell(t *testing.T) {
	number := func(text string, format NumberFormat) Cell {
		return Cell{Text: text, Kind: NumberKind, Format: format}
	}
	const fifty = `s="1"><v>50</v>`
	day := Cell{Text: "2027-01-04", Kind: DateKind}
	link := Cell{Text: "A", Kind: TextKind, Link: "https://a.example/mcp"}
	tests := []struct {
		name, cell string
		book       handMade
		want       Cell
	}{
		{"binary noise", `><v>1100.0000000000002</v>`, handMade{}, number("1100", NumberFormat{})},
		{"an exponent", `><v>1.5E+20</v>`, handMade{}, number("150000000000000000000", NumberFormat{})},
		{"a result", `><f>1+1</f><v>3</v>`, handMade{}, number("3", NumberFormat{})},
		{"no result", `><f>1+1</f>`, handMade{}, Cell{Uncalculated: true}},
		{"yes", `t="b"><v>1</v>`, handMade{}, Text("true")},
		{"an error", `t="e"><v>#REF!</v>`, handMade{}, Text("#REF!")},
		{"a date", `s="2"><v>46391.5</v>`, handMade{}, day},
		{"a date from 1904", `s="2"><v>44929</v>`, handMade{properties: `date1904="1"`}, day},
		{"a long date", `s="1"><v>46391</v>`, handMade{format: `[$-F800]dddd\,\ mmmm\ dd\,\ yyyy`}, day},
		{"days", fifty, handMade{format: `0" days"`}, number("50", NumberFormat{Unit: "days"})},
		{"euros", fifty, handMade{format: `#,##0.00\ [$€-407];[Red]-0`}, number("50", NumberFormat{Unit: "€"})},
		{"a code", fifty, handMade{format: `[$USD]\ #,##0`}, number("50", NumberFormat{Unit: "USD"})},
		{"a bare sign", fifty, handMade{format: `£#,##0`}, number("50", NumberFormat{Unit: "£"})},
		{"accounting", fifty, handMade{format: `_("$"* #,##0_);_(@_)`}, number("50", NumberFormat{Unit: "$"})},
		{"padding", fifty, handMade{format: `0000`}, number("50", NumberFormat{Digits: 4})},
		{"a share", fifty, handMade{format: `0.0%`}, number("50", NumberFormat{Percent: true})},
		{"scientific", fifty, handMade{format: `0.000E+00`}, number("50", NumberFormat{Scientific: true})},
		{"a link by formula", `t="str"><f>HYPERLINK("https://a.example/mcp","A")</f><v>A</v>`, handMade{}, link},
		{"a link", `t="s"><v>0</v>`, handMade{
			shared: `<si><t> A</t></si>`,
			after:  `<hyperlinks><hyperlink ref="B3" r:id="r1"/></hyperlinks>`,
		}, link},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			tt.book.rows = `<row r="3"><c r="A3"><v>1</v></c><c r="B3" ` + tt.cell + `</c></row>`
			want := []Row{{Line: 3, Cells: []Cell{number("1", NumberFormat{}), tt.want}}}
			if diff := cmp.Diff(want, tt.book.read(t), ignoreDateFormat); diff != "" {
				t.Errorf("(-want +got):\n%s", diff)
			}
		})
	}
}

func TestAMergedValueIsRepeatedDownAndNotAcross(t *testing.T) {
	rows := handMade{
		rows:  `<row r="1"><c r="B1"><v>7</v></c></row><row r="2"><c r="A2"><v>2</v></c></row>`,
		after: `<mergeCells><mergeCell ref="B1:C3"/></mergeCells>`,
	}.read(t)
	if len(rows) != 2 || !cmp.Equal(rows[1].Texts(), []string{"2", "7"}) {
		t.Fatalf("got %+v", rows)
	}
	if rows[0].At(1).Merged || !rows[1].At(1).Merged {
		t.Errorf("only the repeat is marked as merged, but got %+v", rows)
	}
}

func repeatRows(count int, row string) string {
	var rows strings.Builder
	for line := 1; line <= count; line++ {
		rows.WriteString(strings.ReplaceAll(row, "#", fmt.Sprint(line)))
	}
	return rows.String()
}

func TestWorkbooksThatAreRefused(t *testing.T) {
	const one = `<row r="1"><c r="C1"><v>1</v></c></row>`
	longText := `<si><t>` + strings.Repeat("x", maxCellBytes) + `</t></si>`
	tests := []struct {
		want string
		file []byte
	}{
		{"old .xls", []byte(compoundSignature)},
		{"is damaged", []byte(zipSignature)},
		{"not an .xlsx", zipped(t, map[string]string{"content.xml": "<a/>"})},
		{"is damaged", handMade{rows: one + `<row r="2"><c`}.bytes(t)},
		{"64 MiB when unpacked", zipped(t, map[string]string{"a": strings.Repeat("0", maxWorkbookBytes+1)})},
		{"the empty ones", handMade{rows: repeatRows(100, `<row r="#"><c r="XFD#"/></row>`)}.bytes(t)},
		{"the empty ones", handMade{rows: `<row r="2000000000"/>`}.bytes(t)},
		{"values in a row", handMade{rows: `<row>` + strings.Repeat(`<c><v>1</v></c>`, 513) + `</row>`}.bytes(t)},
		{"merged areas", handMade{after: strings.Repeat(`<mergeCell/>`, maxSearched+1)}.bytes(t)},
		{"merged cells", handMade{rows: one, after: `<mergeCells><mergeCell ref="C1:C999999"/></mergeCells>`}.bytes(t)},
		{"128 KiB in a cell", handMade{shared: strings.Replace(longText, "x", "xx", 1)}.bytes(t)},
		{"64 MiB of text", handMade{
			shared: longText,
			rows:   repeatRows(600, `<row r="#"><c t="s"><v>0</v></c></row>`),
		}.bytes(t)},
	}
	for _, tt := range tests {
		t.Run(tt.want, func(t *testing.T) {
			_, err := ReadWorkbook(bytes.NewReader(tt.file))
			if !IsWorkbook(tt.file) || err == nil || !strings.Contains(err.Error(), tt.want) {
				t.Errorf("got %v", err)
			}
		})
	}
}

func FuzzWorksheet(f *testing.F) {
	f.Add(`<row r="1"><c r="A1" s="1"><v>1</v></c></row>`, `<mergeCells><mergeCell ref="A1:B2"/></mergeCells>`, "0.0")
	f.Fuzz(func(t *testing.T, rows, after, format string) {
		sheets, err := ReadWorkbook(bytes.NewReader(handMade{rows: rows, after: after, format: format}.bytes(t)))
		if (err == nil) != (len(sheets) == 1) {
			t.Fatalf("want the sheet or a reason, got %+v and %v", sheets, err)
		}
	})
}
