package ui

import (
	"maps"
	"net/http/httptest"
	"net/url"
	"strconv"
	"strings"
	"testing"

	"rungcheck/cmd/internal/vet"
	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/probe/redact"
)

func fixtureSeller(tb testing.TB, from *fixtures.Seller) *seller {
	tb.Helper()
	result, err := vet.Typed(probe.Request{URL: fixtures.Start(tb, from).URL}, evidence.Options{}).Run(tb.Context())
	if err != nil {
		tb.Fatal(err)
	}
	s, err := newSeller(&store{}, newRun("", nil), &row{}, result.Result)
	if err != nil {
		tb.Fatal(err)
	}
	return s
}

func controlsOf(f form) map[string]*control {
	controls := map[string]*control{}
	for _, e := range f.entries() {
		for _, c := range e.Controls {
			controls[c.Name] = c
		}
	}
	return controls
}

// Whatever is typed in a control is kept, and if it is a mistake, that control is the one marked.
func FuzzAnswer(f *testing.F) {
	bare := fixtures.Full().Without("allowed_actions", "cancellation_policy")
	bare.HideSchemas = true
	s := fixtureSeller(f, bare)
	var names []string
	blank := url.Values{}
	for _, c := range controlsOf(s.assess().Form) {
		blank.Set(c.Name, c.Value)
		if !c.Hidden {
			names = append(names, c.Name)
		}
	}
	for i := range names {
		f.Add(uint(i), "1/2/3 \"x\"\n- y: #1\x00\u2028")
	}
	f.Fuzz(func(t *testing.T, which uint, text string) {
		name := names[which%uint(len(names))]
		values := maps.Clone(blank)
		values.Set(name, text)
		s.save(readForm(values), buy{}, 0)
		a := s.assess()
		kept := controlsOf(a.Form)[name].Value
		if kept != strings.TrimSpace(strings.ReplaceAll(text, "\r\n", "\n")) {
			t.Errorf("%s came back as %q", name, kept)
		}
		if len(a.Mistakes) > 1 || len(a.Mistakes) == 1 && a.Mistakes[0].Field != name {
			t.Errorf("%s = %q gives %v", name, text, a.Mistakes)
		}
	})
}

func FuzzStartForm(f *testing.F) {
	const secret = "fuzzed-secret-4410"
	f.Add("sellers=sales.example&budget=5&timeout=9")
	f.Add("sellers=a.example%0Ab.example&brief=" + secret)
	f.Fuzz(func(t *testing.T, query string) {
		form, _ := url.ParseQuery(query)
		form.Set("token", secret)
		jobs, m := startForm(form).jobs(probe.Request{})
		if (m == nil) == (len(jobs) == 0) || strings.Contains(withoutSecrets(form).Encode(), secret) {
			t.Errorf("%d jobs, %v, kept %v", len(jobs), m, withoutSecrets(form))
		}
		for _, job := range jobs {
			if redact.OriginOf(job.Request.URL) != redact.OriginOf(jobs[0].Request.URL) {
				t.Errorf("the token would go to %s and %s", job.Request.URL, jobs[0].Request.URL)
			}
		}
	})
}

// BenchmarkKeystroke is the work behind one update of the call's page.
func BenchmarkKeystroke(b *testing.B) {
	for _, products := range []int{12, 10_000} {
		b.Run(strconv.Itoa(products), func(b *testing.B) {
			large := fixtures.Full()
			large.Products = fixtures.ManyProducts(products)
			s := fixtureSeller(b, large)
			answers := readForm(url.Values{"question.1.number": {"1"}, "question.1.answer": {"Rung 3"}})
			for b.Loop() {
				s.save(answers, buy{Budget: "50000"}, 0)
				replyWithUpdate(httptest.NewRecorder(), s.page())
			}
		})
	}
}
