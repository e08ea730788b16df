package evidence_test

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"
	"time"
	"unicode/utf8"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/evidencetest"
	"rungcheck/version"
)

func someProducts() *evidence.Exchange {
	return evidencetest.Task("get_products", "{}", `{"products":[{"product_id":"a"}]}`)
}

func TestACleanFileKeepsItsBytesAndItsDigest(t *testing.T) {
	file := evidencetest.HAR(t, evidencetest.Record(someProducts())) + "\n\n"
	record := evidencetest.Read(t, file)
	if record.Digest() != fmt.Sprintf("%x", sha256.Sum256([]byte(file))) || evidencetest.HAR(t, record) != file {
		t.Error("the file was written anew")
	}
}

func TestALargeFileKeepsItsBytesWhoeverWroteIt(t *testing.T) {
	products := `{"products":[],"padding":"` + strings.Repeat("x", 17<<20) + `"}`
	ours := evidencetest.HAR(t, evidencetest.Record(evidencetest.Task("get_products", "{}", products)))
	earlier := strings.Replace(ours, `"version":"`+version.Tool(), `"version":"0.0.1`, 1)
	for name, file := range map[string]string{"an earlier release": earlier, "an editor": ours + "\n"} {
		record := evidencetest.Read(t, file)
		if file == ours || evidencetest.HAR(t, record) != file {
			t.Errorf("the file of %s was written anew", name)
		}
		record.SetOptions(evidence.Options{})
		if evidencetest.HAR(t, record) != ours {
			t.Errorf("once it is changed, the file of %s is not written as ours", name)
		}
	}
}

func TestFilesThatAreNoEvidence(t *testing.T) {
	elsewhere := someProducts()
	elsewhere.URL = "https://sales.example/other/mcp"
	north := someProducts()
	north.URL += "?agent=north-media-group-us"
	south := someProducts()
	south.URL += "?agent=south-media-group-us"
	empty := someProducts()
	empty.Body = ""
	good := evidencetest.ForeignHAR(t, someProducts())
	for _, tc := range []struct{ text, want string }{
		{"", "empty or was cut short"},
		{good[:200], "cut short"},
		{"%PDF-1.4", "not a HAR file"},
		{`{"status":"scored"}`, "no log.entries"},
		{`[1]`, "not a HAR file"},
		{evidencetest.ForeignHAR(t), "no MCP, A2A or AAMP calls"},
		{evidencetest.ForeignHAR(t, someProducts(), elsewhere), "more than one agent"},
		{evidencetest.ForeignHAR(t, north, south), "more than one agent"},
		{evidencetest.ForeignHAR(t, empty), "without the replies' content"},
		{evidencetest.ForeignHAR(t, evidencetest.Task("create_media_buy", "{}", "{}")), "none of the reads"},
		{strings.Replace(good, "2027-01-02T", "2 January ", 1), "entry 1: its startedDateTime"},
		{`{"log":{"_rungcheck":{"format_version":2},"entries":[{"time":"new"}]}}`, "upgrade rungcheck"},
		{`{"log":{"_rungcheck":{"format_version":1},"entries":[]}}`, "no exchanges"},
	} {
		_, err := evidence.ReadHAR(strings.NewReader(tc.text))
		if err == nil || !strings.Contains(err.Error(), tc.want) {
			t.Errorf("%.60q gives %v, want %q", tc.text, err, tc.want)
		}
	}
}

func TestEverySpellingOfATime(t *testing.T) {
	file := evidencetest.ForeignHAR(t, someProducts())
	want := time.Date(2027, 1, 2, 9, 0, 0, 0, time.UTC)
	for _, spelling := range []string{
		"09:00:00Z", "09:00:00.000+0000", "10:00:00+01:00", "04:00:00-0500", "11:00:00+02", "09:00:00",
	} {
		record := evidencetest.Read(t, strings.Replace(file, "09:00:00.000Z", spelling, 1))
		if got := record.Exchanges[0].Started; !got.Equal(want) {
			t.Errorf("%s is read as %s", spelling, got)
		}
	}
}

func TestRecognisingAHAR(t *testing.T) {
	for head, want := range map[string]bool{
		`{"log":{"version"`:                   true,
		"\ufeff {\n \"log\": {":               true,
		`{"comment":{"a":[1]},"log":{`:        true,
		`{"format_version":1,"note":"log"}`:   false,
		`{"format_version":1,"x":{"log":{}}}`: false,
		`["log"]`:                             false,
		"":                                    false,
	} {
		if evidence.IsHAR([]byte(head)) != want {
			t.Errorf("%q: want %t", head, want)
		}
	}
}

func FuzzAReplySurvivesBeingSaved(f *testing.F) {
	f.Add("{\"a\":\"\\n\"}\r\n\x00é😀")
	f.Add(strings.Repeat("é", 5000) + "x" + strings.Repeat("é", 5000))
	f.Fuzz(func(t *testing.T, body string) {
		if !utf8.ValidString(body) {
			return // redaction leaves none
		}
		file := evidencetest.HAR(t, evidencetest.Record(evidencetest.Post("{}", body)))
		if got := evidencetest.Read(t, file).Exchanges[0].Body; got != body {
			t.Errorf("%q comes back as %q", body, got)
		}
	})
}

func FuzzReadHAR(f *testing.F) {
	accounts := evidencetest.Task("list_accounts", "{}", `{"accounts":[{"name":"x"}]}`)
	f.Add(evidencetest.ForeignHAR(f, someProducts(), accounts))
	f.Fuzz(func(t *testing.T, text string) {
		record, err := evidence.ReadHAR(strings.NewReader(text))
		if err != nil {
			return
		}
		if again := evidencetest.Read(t, evidencetest.HAR(t, record)); again.Digest() != record.Digest() {
			t.Error("it changes when it is saved and read again")
		}
	})
}

func BenchmarkWriteHAR(b *testing.B) {
	products := strings.Repeat(`{"product_id":"ctv","name":"Connected TV","modes":["self_serve"]},`, 750)
	record := evidencetest.Record(evidencetest.Task("get_products", "{}", `{"products":[`+products+`{}]}`))
	b.SetBytes(int64(len(products)))
	for b.Loop() {
		record.SetOptions(evidence.Options{})
		record.Digest()
	}
}
