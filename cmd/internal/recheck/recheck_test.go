package recheck

import (
	"bytes"
	"net/http"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rungcheck/cmd/internal/exhibit"
	"rungcheck/cmd/internal/scored"
	"rungcheck/cmd/internal/vet"
	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/probe/identity"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/rungs/terms"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// sign probes a seller, and opens the exhibit of that. The answers need not name their seller.
func sign(t *testing.T, request probe.Request, options evidence.Options) *Signed {
	t.Helper()
	record := must(vet.Typed(request, evidence.Options{}).Run(t.Context())).Record
	if options.Answers != "" {
		options.Answers = "seller: " + record.Target + "\n" + options.Answers
	}
	var file bytes.Buffer
	must(exhibit.Write(&file, must(scored.From(record, options)), report.Options{}))
	return must(Open(&file))
}

func at(t *testing.T, seller *fixtures.Seller) probe.Request {
	return probe.Request{URL: fixtures.Start(t, seller).URL}
}

func again(t *testing.T, signed *Signed, request probe.Request) report.Recheck {
	t.Helper()
	return signed.Compare(must(must(signed.Job(request)).Run(t.Context())).Card)
}

func charging(rate float64) *fixtures.Seller {
	return fixtures.Full().With(func(s *fixtures.Seller) {
		fee := fixtures.Object{"type": "percent_remaining", "rate": rate}
		s.Products[0]["cancellation_policy"] = fixtures.Policy(14, fee)
	})
}

const writtenFee = "cancellation: [{notice: 14 days, fee: percent_remaining, percent: 25%, " +
	"source: IO 4711, date: 2020-01-12}]"

func TestASellerThatIsAsItWasPasses(t *testing.T) {
	for _, demo := range fixtures.Demos {
		request := at(t, demo.Seller())
		got := again(t, sign(t, request, evidence.Options{}), request)
		want := rungs.Passed
		if demo.Name == "locked" {
			want = rungs.Inconclusive
		}
		if got.Result() != want || len(got.Sellers) > 0 {
			t.Errorf("%s: result %d with %+v", demo.Name, got.Result(), got.Sellers)
		}
	}
}

func TestWhatWasPublishedAndWhatWasWrittenAreBothPromised(t *testing.T) {
	const published = "promised 25% of what is left on "
	const written = "promised 25% of what is left on 12 January 2020 (IO 4711)"
	noPolicy := func() *fixtures.Seller { return fixtures.Full().Without("cancellation_policy") }
	locked := fixtures.Full().With(func(s *fixtures.Seller) { s.Token = fixtures.DemoToken })
	for name, c := range map[string]struct {
		was, now *fixtures.Seller
		answers  string
		want     rungs.Result
		breach   string
	}{
		"a higher fee":             {charging(0.25), charging(0.5), "", rungs.Failed, published},
		"a lower fee":              {charging(0.25), charging(0.1), "", rungs.Passed, ""},
		"a fee withdrawn":          {charging(0.25), noPolicy(), "", rungs.Failed, "now not published"},
		"above the written fee":    {noPolicy(), charging(0.5), writtenFee, rungs.Failed, written},
		"at the written fee":       {noPolicy(), charging(0.25), writtenFee, rungs.Passed, ""},
		"still only written":       {noPolicy(), noPolicy(), writtenFee, rungs.Passed, ""},
		"above only the published": {charging(0.1), charging(0.2), writtenFee, rungs.Failed, "promised 10%"},
		"in breach at signing too": {charging(0.5), charging(0.5), writtenFee, rungs.Failed, written},
		"a safeguard withdrawn":    {fixtures.Full(), fixtures.Full().Without("revision"), "", rungs.Failed, ""},
		"behind credentials":       {charging(0.25), locked, writtenFee, rungs.Inconclusive, ""},
	} {
		got := again(t, sign(t, at(t, c.was), evidence.Options{Answers: c.answers}), at(t, c.now))
		var first string
		if len(got.Sellers) > 0 && got.Sellers[0].InBreach() {
			first = report.DescribeChange(got.Sellers[0].Changes[0])
		}
		if got.Result() != c.want || !strings.Contains(first, c.breach) || (first == "") != (c.breach == "") {
			t.Errorf("%s: result %d with the breach %q; want %d with %q", name, got.Result(), first, c.want, c.breach)
		}
	}
}

func TestTheJobAsksAsTheExhibitDid(t *testing.T) {
	request := at(t, fixtures.Full())
	request.Brief = "Sport"
	request.Brand = "acme.example"
	request.Operator = "agency.example"
	request.Account = "acct-7"
	request.Hygiene = true
	request.Credentials.Header = http.Header{identity.TenantHeader: {"west"}}
	request.Governance = fixtures.Start(t, fixtures.Governor(30)).URL
	signed := sign(t, request, evidence.Options{
		Products: []string{"ctv_prime"},
		Release:  "3.2",
		Budget:   must(rungs.NewBudget("90000 USD")),
		Answers:  writtenFee,
	})
	today := must(must(signed.Job(probe.Request{AllowPrivate: true})).Run(t.Context()))
	if diff := cmp.Diff(signed.Record.Subject, today.Record.Subject); diff != "" {
		t.Error(diff)
	}
	if diff := cmp.Diff(signed.Options, today.Options); diff != "" {
		t.Error(diff)
	}
	if got := signed.Compare(today.Card); len(got.Sellers)+len(got.Notices) > 0 {
		t.Errorf("%+v %v", got.Sellers, got.Notices)
	}
}

func TestAnExhibitsAddressesAreAThirdPartys(t *testing.T) {
	seller := fixtures.Start(t, fixtures.Full())
	governor := fixtures.Start(t, fixtures.Governor(30))
	signed := sign(t, probe.Request{URL: seller.URL, Governance: governor.URL}, evidence.Options{})
	sellerCalls := len(seller.Calls())
	governorCalls := len(governor.Calls())

	got := again(t, signed, probe.Request{})
	if got.Today.Status != rungs.Blocked || got.Result() != rungs.Inconclusive {
		t.Errorf("a private address from an exhibit is %s", got.Today.Status)
	}
	token := probe.Credentials{Token: fixtures.DemoToken}
	for _, request := range []probe.Request{
		{Credentials: token, AllowPrivate: true},
		{Credentials: probe.Credentials{Login: &probe.Login{}}, AllowPrivate: true},
		{URL: seller.URL, GovernanceCredentials: token, AllowPrivate: true},
	} {
		if _, err := signed.Job(request); err == nil || !strings.Contains(err.Error(), "an address that you give") {
			t.Errorf("credentials for an exhibit's address: %v", err)
		}
	}
	if len(seller.Calls()) > sellerCalls {
		t.Error("the seller was asked")
	}
	again(t, signed, probe.Request{URL: seller.URL, Credentials: token})
	if len(seller.Calls()) == sellerCalls || len(governor.Calls()) > governorCalls {
		t.Error("the typed address was not asked, or the exhibit's governance agent was")
	}
}

func TestAKeyInTheStoredAddressMustBeGivenAgain(t *testing.T) {
	address := fixtures.Start(t, fixtures.Full()).URL + "?api_key="
	governance := fixtures.Start(t, fixtures.Governor(30)).URL + "?api_key=governor-key-0001"
	request := probe.Request{URL: address + "first-key-00000001", Governance: governance}
	signed := sign(t, request, evidence.Options{Answers: writtenFee})
	if _, err := signed.Job(probe.Request{}); err == nil || !strings.Contains(err.Error(), "with its key") {
		t.Errorf("got %v", err)
	}
	got := again(t, signed, probe.Request{URL: address + "rotated-key-000002"})
	if got.Result() == rungs.Failed || got.Today.Documents == nil {
		t.Errorf("with a new key: result %d, %+v", got.Result(), got.Sellers)
	}
	if last := got.Notices[len(got.Notices)-1].String(); !strings.Contains(last, "governance agent was not asked") {
		t.Error(last)
	}
}

func TestPromisesHoldOtherTermsToTheExhibit(t *testing.T) {
	seller := charging(0.1)
	early := fixtures.Action("extend_flight", "self_serve")
	early["allowed_statuses"] = []string{"pending_start"}
	limited := fixtures.Action("increase_budget", "conditional_self_serve")
	limited["constraints"] = fixtures.Object{"kind": "budget", "max_delta_percent": 10}
	seller.Products[0]["allowed_actions"] = []fixtures.Object{fixtures.Action("cancel", "self_serve"), early, limited}
	signed := sign(t, at(t, seller), evidence.Options{Answers: writtenFee})
	buy := signed.Card.Buy()

	published, written := signed.Promises("ctv_prime")
	if found := signed.Card.Groups[0].Terms().Breaches(published, buy); len(found) > 0 {
		t.Errorf("the exhibit's own terms break it: %v", found)
	}
	harsher := sign(t, at(t, charging(0.2)), evidence.Options{}).Card.Groups[0].Terms()
	var aspects []terms.Aspect
	for _, breach := range harsher.Breaches(published, buy) {
		aspects = append(aspects, breach.Aspect)
	}
	if diff := cmp.Diff([]terms.Aspect{terms.OfAction, terms.OfFee}, aspects); diff != "" {
		t.Error(diff)
	}
	if len(published.Tolerances) != 1 || written.Policy == nil || len(harsher.Breaches(written, buy)) > 0 {
		t.Errorf("published %+v, written %+v", published, written)
	}
	if published, written := signed.Promises("another"); !published.IsZero() || written.Policy == nil {
		t.Errorf("a product that is not covered has %+v and %+v", published, written)
	}
}

func TestTheNoticeNeverExcusesWhatTheRecheckFails(t *testing.T) {
	selling := func(rates map[string]float64) *fixtures.Seller {
		seller := fixtures.Full()
		seller.Products = nil
		for id, rate := range rates {
			product := charging(rate).Products[0]
			product["product_id"] = id
			product["name"] = strings.TrimSuffix(id, "_renewed")
			if rate == 0 {
				delete(product, "cancellation_policy")
			}
			seller.Products = append(seller.Products, product)
		}
		return seller
	}
	type rates = map[string]float64
	const newsFee = "cancellation: [{notice: 14 days, fee: percent_remaining, percent: 10%, products: [news], " +
		"source: Rider, date: 2020-01-12}]"
	for name, c := range map[string]struct {
		was, now rates
		answers  string
		want     rungs.Result
		says     string
	}{
		"withdrawn": {rates{"news": 0.1, "sport": 0.5}, rates{"sport": 0.5}, "", rungs.Failed, "not offered"},
		"replaced at a higher fee": {
			rates{"news": 0.1, "sport": 0.5}, rates{"bulletin": 0.4, "sport": 0.5}, "", rungs.Failed, "not offered",
		},
		"a harsher one added":  {rates{"news": 0.1}, rates{"news": 0.1, "sport": 0.5}, "", rungs.Failed, "50%"},
		"a milder one added":   {rates{"news": 0.5}, rates{"news": 0.5, "sport": 0.1}, "", rungs.Passed, "do nothing"},
		"a new id, as written": {rates{"news": 0}, rates{"news_renewed": 0.1}, newsFee, rungs.Passed, "do nothing"},
		"a new id, and harsher than written": {
			rates{"news": 0}, rates{"news_renewed": 0.5}, newsFee, rungs.Failed, "Notice of breach",
		},
	} {
		got := again(t, sign(t, at(t, selling(c.was)), evidence.Options{Answers: c.answers}), at(t, selling(c.now)))
		var email bytes.Buffer
		must(0, report.Format{Name: "email"}.WriteRecheck(&email, got, report.Options{}))
		text := strings.Join(strings.Fields(email.String()), " ")
		excused := strings.Contains(text, "do nothing")
		if got.Result() != c.want || !strings.Contains(text, c.says) || excused != (c.want == rungs.Passed) {
			t.Errorf("%s: result %d, want %d with %q:\n%s", name, got.Result(), c.want, c.says, &email)
		}
	}
}
