//go:build official

package mcpserver_test

import (
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"rungcheck/fixtures"
	"rungcheck/fixtures/official"
)

func TestOfficialClientListsAndCallsTheTools(t *testing.T) {
	folder := t.TempDir()
	binary := filepath.Join(folder, "rungcheck.exe")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", binary, "rungcheck/cmd/rungcheck").
		CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	seller := fixtures.Start(t, fixtures.Full().With(func(s *fixtures.Seller) {
		s.Token = token
		s.Products = append(s.Products, fixtures.BareProduct("bare", "Bare"))
	}))
	list := writeFile(t, folder, "sellers.csv", "url,token_env\n"+seller.URL+",SELLER_TOKEN\n")

	var stderr strings.Builder
	node := official.Node(t, "testdata/client.mts", binary, list, seller.URL, token)
	node.Stderr = &stderr
	out, err := node.Output()
	if err != nil {
		t.Fatalf("%v: %s", err, &stderr)
	}
	for path, want := range map[string]string{
		"tools.#.name":                     `["check_action","check_product","explain_rule","score_seller"]`,
		"tools.#.annotations.readOnlyHint": `[true,true,true,true]`,
		"tools.#.outputSchema.type":        `["object","object","object","object"]`,
		"score.structuredContent.[status,ceiling,products_at_rung]": `["scored",1,[1,0,0,1,0]]`,
		"checks.#.structuredContent.answer":                         `["yes","no","inconclusive","inconclusive"]`,
		"rule.structuredContent.rungs":                              `[3]`,
		"refused.isError":                                           `true`,
		"errors":                                                    `[]`,
	} {
		if got := gjson.GetBytes(out, path).Raw; got != want {
			t.Errorf("%s is %s, want %s", path, got, want)
		}
	}
	if strings.Contains(string(out)+stderr.String(), token) {
		t.Error("the token was shown")
	}
}
