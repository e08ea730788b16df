package discovery

import (
	"fmt"
	"strings"
	"testing"

	"rungcheck/probe/discovery/internal/webtest"
)

func FuzzList(f *testing.F) {
	for _, seed := range []string{
		"- @A # one\n[Beta](@B)\nlocalhost:80\n",
		"sep=;\nTitle\nname;url;token\n\"A;\n\"\"B\";@A?x;$a\n;;\n",
		"Acme\t@A\tACME_TOKEN\r\n",
		"|url|governance|\n|-|-|\n|bücher.example|[::1]|\n",
		"name,url,budget (£k),flight,header\nA,@A,5,1/2/27 - 1/13/27,A: env:B\n,,7,4 weeks\nTotal,,12\n",
	} {
		f.Add(expand(seed))
	}
	f.Fuzz(func(t *testing.T, text string) {
		result, err := Read(strings.NewReader(text))
		webtest.CheckSellers(t, result)
		messages := fmt.Sprint(err, result.Problems)
		if strings.ContainsAny(messages, "\x1b\n") {
			t.Fatalf("a message repeats the input as it is: %q", messages)
		}
		plan, planErr := ReadPlan(strings.NewReader(text))
		accounted := len(result.Sellers) + len(result.Problems) + result.Duplicates
		if planErr == nil && accounted != len(plan.Lines) {
			t.Fatalf("%d of %d lines are accounted for", accounted, len(plan.Lines))
		}
	})
}
