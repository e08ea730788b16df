package discovery

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"rungcheck/probe/discovery/internal/webtest"
	"rungcheck/probe/discovery/listing"
	"rungcheck/table"
)

const (
	acme = "https://acme.example/mcp"
	beta = "https://beta.example/mcp"
)

var ignoreLineAndAuth = cmpopts.IgnoreFields(Listing{}, "Line", "Auth")

func mustRead(t *testing.T, text string) Result {
	t.Helper()
	result, err := Read(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// expand puts the URLs of two sellers in place of @A and @B.
func expand(text string) string { return strings.NewReplacer("@A", acme, "@B", beta).Replace(text) }

func TestFormsOfOneList(t *testing.T) {
	encoder := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	utf16, err := encoder.String(expand("name\turl\r\nAcme\t@A\r\nBeta TV\t@B\r\n"))
	if err != nil {
		t.Fatal(err)
	}
	bare := []Listing{{URL: acme}, {URL: beta}}
	named := []Listing{{URL: acme, Name: "Acme"}, {URL: beta, Name: "Beta TV"}}
	tests := []struct {
		name, text string
		want       []Listing
	}{
		{"plain", "@A\n@B", bare},
		{"comments", "# url, \"name\n\n@A # ours, for now\n  // old\n#https://old.example\n@B\n", bare},
		{"bullets", "- @A\n• @B\n", bare},
		{"numbers", "1. @A\n2) <@B>\n", bare},
		{"no scheme", "acme.example/mcp\n* BETA.example/mcp#top\n", bare},
		{"pasted", "```text\n\u200b@A\u00a0\n\"@B\",\n```\n", bare},
		{"capitals", "HTTPS://ACME.EXAMPLE/mcp\nBETA.EXAMPLE/mcp\n", bare},
		{"the end of a sentence", "@A.\n(beta.example/mcp).\n", bare},
		{"a full stop in a cell", "name,url\nAcme,@A.\nBeta TV,<@B>.\n", named},
		{"carriage returns", "@A\r@B\r", bare},
		{"one heading", "\ufeffURL\r\n@A\r\n@B\r\n", bare},
		{"title", "Sellers\n=======\n@A\n@B\n", bare},
		{"commas", "name,url\nAcme,@A\nBeta TV,@B\n", named},
		{"semicolons", "Agent URL;Notes;SELLER\n@A;a, b, c;Acme\n;;\n@B;;Beta TV\n", named},
		{"UTF-16 tabs", utf16, named},
		{"sep line", "sep=;\nname;url\nAcme;@A\nBeta TV;@B\n", named},
		{
			"titles",
			"Q3 sellers,,\n,,\nKept by ops,,\n" +
				"Vendor, MCP endpoint (prod) ,Website\n Acme , @A,acme.example\nBeta TV,@B,\n",
			named,
		},
		{"title that passes for a header", "Sellers,Q3\nname,url\nAcme,@A\nBeta TV,@B\n", named},
		{"stand-in headings", "Publisher,Link\nAcme,@A\nBeta TV,@B\n", named},
		{"MCP server", "Seller,Website,MCP server\nAcme,acme.example,@A\nBeta TV,beta.example,@B\n", named},
		{
			"agent address",
			"Name,Homepage URL,Agent address\nAcme,https://acme.example,@A\nBeta TV,https://beta.example,@B\n",
			named,
		},
		{
			"a person as the sales agent",
			"Seller,URL,Sales agent\nAcme,@A,Jo Bloggs\nBeta TV,@B,jo@beta.example\n",
			named,
		},
		{"ditto marks", "name,url,notes\nAcme,@A,\"\nBeta TV,@B,\"\n", named},
		{"ditto marks first", "group,name,url\n\",Acme,@A\n\",Beta TV,@B\n", named},
		{"a link in a note", "url,name,notes\n@A,Acme,\"see\nhttps://docs.example\nfirst\"\n@B,Beta TV\n", named},
		{"closing semicolons", "name,url\nAcme,@A;\nBeta TV,@B ;\n", named},
		{"closing semicolons after names", "url,name;\n@A;,Acme;\n@B,Beta TV;\n", named},
		{"rows commented out", "name,url\nAcme,@A\n# Old,https://old.example\n#old, for now\nBeta TV,@B\n", named},
		{"a quoted name with #", "name,url\n\"#Paid\",@A\n", []Listing{{URL: acme, Name: "#Paid"}}},
		{"ranks", "#,name,url\n#1,Acme,@A\n#2,Beta TV,@B\n", named},
		{
			"quotes",
			"\"name\",\"url\",notes\n\"Acme\" , \"@A\"\n\"# gone, for now\",,\nBeta TV,@B,\"two\nlines\"\n",
			named,
		},
		{"joined files", "name,url\nAcme,@A\nname,url\nurl,name\n@B,Beta TV\n", named},
		{"Markdown table", "| Name | URL |\n|---|---|\n| Acme | @A |\n| Beta TV | @B |\n", named},
		{"Markdown links", "[Acme](@A)\n- [Beta TV](@B)\n", named},
		{"no header", "Acme,@A\n@B,Beta TV\n", named},
		{"prose", "Acme: @A\n@B - Beta TV\n", named},
		{
			"no header, token variable",
			"@A\tAcme\tACME_TOKEN\tA2A\n",
			[]Listing{{URL: acme, Name: "Acme", TokenEnv: "ACME_TOKEN", Protocol: "a2a"}},
		},
		{
			"loopback",
			"localhost:8080/mcp\n[::1]:9/mcp\n",
			[]Listing{{URL: "http://localhost:8080/mcp"}, {URL: "http://[::1]:9/mcp"}},
		},
		{"quoted query", "\"@A?in=US,EU\",Acme\n", []Listing{{URL: acme + "?in=US,EU", Name: "Acme"}}},
		{
			"every column",
			"url,name,protocol,Token Variable,brand,operator,Account ID,Governance URL,answers file\n" +
				"@A,Acme,MCP,${acme},shoes.example,agency.example,007,gov.example/mcp,a.yaml\n@B,-,,n/a\n",
			[]Listing{{
				URL: acme, Name: "Acme", Protocol: "mcp", TokenEnv: "acme", Brand: "shoes.example",
				Operator: "agency.example",
				Account:  "007", Governance: "https://gov.example/mcp", Answers: "a.yaml",
			}, {URL: beta}},
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			got := mustRead(t, expand(tt.text))
			if diff := cmp.Diff(tt.want, got.Sellers, ignoreLineAndAuth); diff != "" || len(got.Problems) > 0 {
				t.Errorf("problems %v, sellers (-want +got):\n%s", got.Problems, diff)
			}
		})
	}
}

func TestBadRowIsReportedAndSpoilsNoOther(t *testing.T) {
	tests := []struct{ row, cause string }{
		{"Gamma,", "URL is missing"},
		{"Partner,", "URL is missing"},
		{"Endpoint,", "URL is missing"},
		{"#Paid,gamma.example", "starts with #"},
		{"Gamma,https://gamma.example/a;https://gamma.example/b", "more than one address"},
		{"Gamma,gamma.example/a|delta.example/b", "more than one address"},
		{`Gamma,gamma.example,"`, "ditto mark"},
		{"#N/A,tbd", "not a web address"},
		{"Gamma,SECRET", "not a web address"},
		{"Gamma,eyJhbGci.SECRET.c2lnbmF0dXJl", "not a web address"},
		{"Gamma,SECRET@gamma.example", "not a web address"},
		{"Gamma,https://gamma.example:99999/?key=SECRET", "not a web address"},
		{"Gamma,https://gamma.example/\x1b[2J", "not a web address"},
		{"Gamma,ftp://gamma.example/?key=SECRET", "does not start with https://"},
		{"Gamma,https://me:SECRET@gamma.example", "user name or password"},
		{"Gamma,https://gamma.example/" + strings.Repeat("x", 4<<10), "longer than 4 KiB"},
		{"Gamma,gamma.example,sk_live_SECRET", "seems to hold a token"},
		{"Gamma,gamma.example,Bearer SECRET", "seems to hold a token"},
		{"Gamma,gamma.example,AKIASECRET7EXAMPLE42", "seems to hold a token"},
		{"Gamma,gamma.example,$2b$SECRET", "seems to hold a token"},
		{"Gamma,gamma.example,,SECRET", "protocol is not"},
		{"Gamma,gamma.example,,,https://me:SECRET@gov.example", "governance URL holds"},
		{"Gamma,gamma.example,,,,SECRET", "6 cells but the header has 5"},
		{`"Gamma,gamma.example`, "quotation mark"},
		{"Acme,@A,,,other.example", "repeats the seller on line 2"},
	}
	for _, tt := range tests {
		t.Run(tt.cause, func(t *testing.T) {
			const above = "name,url,token,protocol,governance\n\"Acme\nMedia\",@A,,,gov.example\n\n"
			got := mustRead(t, expand(above+tt.row+"\n\"Beta\",@B\n"))
			if len(got.Sellers) != 2 || got.Sellers[1].Line != 6 || len(got.Problems) != 1 {
				t.Fatalf("got %+v", got)
			}
			message := got.Problems[0].Error()
			if !strings.HasPrefix(message, "line 5: ") {
				t.Errorf("got %q, want line 5", message)
			}
			webtest.WantError(t, got.Problems[0], tt.cause)
		})
	}
}

func TestRefusedSources(t *testing.T) {
	tests := []struct{ name, text, want string }{
		{"empty", "# nothing\n", "names no sellers"},
		{"header alone", "name,url\n", "names no sellers"},
		{"two URLs", "@A\n@A,@B\n", "line 2: the list has no header"},
		{"brand or name", "@A,shoes.example\n", "no header"},
		{"account or name", "@A,ACCT-12\n", "no header"},
		{"token or name", "@A,SECRETa1B2c3D4\n", "no header"},
		{"bearer token", "@A Bearer SECRET\n", "no header"},
		{"two names", "Acme,@A,Shoe Co\n", "no header"},
		{"query or name", "@A?in=US,EU\n", "no header"},
		{"two URL columns", "url,endpoint\n@A,@B\n", "columns 1 and 2"},
		{"two stand-ins", "website,agent\n@A,@B\n", "columns 1 and 2"},
		{"an agent beside a URL", "Seller,URL,Sales agent\nAcme,acme.example,@A\n", "columns 2 and 3"},
		{"an address beside a web site", "Seller,Website,Integration\nAcme,acme.example,@A\n", "columns 2 and 3"},
		{"Windows-1252", "M\xe9dia,@A\n", "CSV UTF-8"},
		{"workbook", "PK\x03\x04\x00", "is damaged"},
		{"many columns", "url" + strings.Repeat(",x", 512) + "\n@A", "more than 512 columns"},
		{"long row", strings.Repeat("x", table.MaxRowBytes+1), "longer than 64 KiB"},
		{"many rows", strings.Repeat("x\n", listing.MaxEntries+1), "more than 100000 rows"},
		{"cut JSON", `{"agents":[{"url":`, "not valid JSON"},
		{"JSON under a comment", "// saved\n{\"agents\":[]}", "not valid JSON"},
		{"deep JSON", `{"agents":` + strings.Repeat("[", 1<<20), "not valid JSON"},
		{"other JSON", `{"error":"SECRET"}`, `no "agents" array`},
		{
			"many records",
			`{"agents":[` + strings.Repeat("{},", listing.MaxEntries) + "{}]}",
			"more than 100000 records",
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			_, err := Read(strings.NewReader(expand(tt.text)))
			webtest.WantError(t, err, tt.want)
		})
	}
}

type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestEndlessSource(t *testing.T) {
	_, err := Read(io.MultiReader(strings.NewReader(acme), endless{}))
	webtest.WantError(t, err, "limit of 64 MiB")
}

func TestDuplicates(t *testing.T) {
	got := mustRead(t, expand(`url,name,brand,account,token_env,owner
@A
HTTPS://ACME.example:443/mcp/#x,Acme
acme.example/mcp,Other
@A,,shoes.example
@A,,Shoes.Example
@A,,,7
@A,,,,ACME_TOKEN
@A?tenant=2
https://acme.example/MCP
https://acme.example:8443/mcp
`))
	var lines []int
	for _, l := range got.Sellers {
		lines = append(lines, l.Line)
	}
	if !cmp.Equal(lines, []int{2, 5, 7, 8, 9, 10, 11}) || got.Duplicates != 3 || got.Sellers[0].Name != "Acme" {
		t.Errorf("got %+v", got)
	}
	if !cmp.Equal(got.IgnoredColumns, []string{"owner"}) {
		t.Errorf("ignored columns: %q", got.IgnoredColumns)
	}
	merged := Merge(got, mustRead(t, expand("@A\n@B")))
	if len(merged.Sellers) != 8 || merged.Duplicates != 4 {
		t.Errorf("merged: %+v", merged)
	}
}

func BenchmarkRead(b *testing.B) {
	for _, n := range []int{2_000, 20_000} {
		var list strings.Builder
		list.WriteString("name,url,token_env\n")
		for i := range n {
			fmt.Fprintf(&list, "\"Seller, %d\",https://s%d.example/mcp,S%d_TOKEN\n", i, i, i)
		}
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			for b.Loop() {
				got, err := Read(strings.NewReader(list.String()))
				if err != nil || len(got.Sellers) != n {
					b.Fatal(len(got.Sellers), err)
				}
			}
		})
	}
}

func TestASavedRegistryIsKnownByItsContent(t *testing.T) {
	const agents = `[{"type":"sales","url":"@A"}]`
	for _, text := range []string{agents, "\ufeff\n" + `{"agents":` + agents + "}"} {
		got := mustRead(t, expand(text))
		if diff := cmp.Diff([]Listing{{URL: acme, Type: "sales"}}, got.Sellers); diff != "" {
			t.Errorf("(-want +got):\n%s", diff)
		}
	}
}
