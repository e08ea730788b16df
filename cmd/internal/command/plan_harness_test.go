package command

import (
	"encoding/json"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"rungcheck/fixtures"
)

// planDocument is what scripts may rely on in a plan's JSON.
type planDocument struct {
	FormatVersion int `json:"format_version"`
	Lines         []struct {
		Name, Status, Currency string
		Ceiling, Documented    int
		Budget, Cost           string
		CostKnown              bool `json:"cost_known"`
		Breaches               []struct{ Text string }
		Worse                  []struct{ ID string }
	}
	Totals []struct {
		Currency, Budget, Cost string
		Complete               bool
	}
}

func (s shell) plan(t *testing.T, line string, code int, phrases ...string) planDocument {
	t.Helper()
	printed := s.run(t, strings.Fields("plan --format json "+line)...).want(t, code, phrases...).out
	var document planDocument
	if err := json.Unmarshal([]byte(printed), &document); err != nil {
		t.Fatal(err, printed)
	}
	return document
}

// changingSeller is the full seller, whose product a test can replace, or take down, between runs.
type changingSeller struct {
	*fixtures.Server
	product atomic.Pointer[fixtures.Object]
}

func startChangingSeller(t *testing.T) *changingSeller {
	t.Helper()
	changing := &changingSeller{}
	changing.chargeFee(0.25)
	seller := fixtures.Full()
	seller.Intercept = func(w http.ResponseWriter, c *fixtures.Call) bool {
		product := changing.product.Load()
		switch {
		case product == nil:
			http.NotFound(w, c.Request)
		case c.Tool == "get_products":
			catalogue := fixtures.Object{"products": []fixtures.Object{*product}}
			fixtures.WriteJSON(w, http.StatusOK, c.Result(fixtures.Structured(catalogue)))
		default:
			return false
		}
		return true
	}
	changing.Server = fixtures.Start(t, seller)
	return changing
}

func (s *changingSeller) chargeFee(rate float64) {
	product := fixtures.FullProduct("ctv_prime", "Prime time")
	product["cancellation_policy"] = fixtures.Policy(14, fixtures.Object{"type": "percent_remaining", "rate": rate})
	s.product.Store(&product)
}

// writtenFee is an answers file that promises a cancellation fee.
func writtenFee(address, percent string) string {
	return "format_version: 1\nseller: " + address + "\ncancellation:\n" +
		"  - {notice: 14 days, fee: percent_remaining, percent: " + percent + ", source: IO 4711, date: 2026-01-12}\n"
}
