package exhibit

import (
	"crypto/sha256"
	"io"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rungcheck/rungs"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// facts are the parts of a scorecard's JSON that the same evidence and rubric give in
// every release: outcomes, terms, rungs and amounts, and no wording. A field that is added
// to the scorecard must not be added here without a new rubric, since older exhibits lack it.
type facts struct {
	sellerFacts
	rungFacts
	Cost      *rungs.Cost              `json:"mistake"`
	Checks    []findingFacts           `json:"checks"`
	Breaches  listDigest[breachFacts]  `json:"breaches"`
	Products  listDigest[productFacts] `json:"products"`
	Groups    listDigest[groupFacts]   `json:"groups"`
	Documents *documentFacts           `json:"documents"`
}

type sellerFacts struct {
	Target     string        `json:"target"`
	Endpoint   string        `json:"endpoint"`
	Governance string        `json:"governance"`
	ObservedAt time.Time     `json:"observed_at"`
	SeenAs     callerFacts   `json:"seen_as"`
	Release    rungs.Release `json:"release"`
	Options    rungs.Choices `json:"options"`
	Scope      rungs.Scope   `json:"scope"`
	Partial    bool          `json:"partial"`
	Sandbox    bool          `json:"sandbox"`
	Missing    []string      `json:"missing_products"`
}

type callerFacts struct {
	Anonymous bool   `json:"anonymous"`
	Tenant    string `json:"tenant"`
	Brand     string `json:"brand"`
	Operator  string `json:"operator"`
	Account   string `json:"account"`
}

type rungFacts struct {
	Status             rungs.Status  `json:"status"`
	Ceiling            rungs.Rung    `json:"ceiling"`
	Best               rungs.Rung    `json:"best"`
	BestCount          int           `json:"best_count"`
	Possible           rungs.Rung    `json:"possible"`
	Documented         rungs.Rung    `json:"documented"`
	DocumentedPossible rungs.Rung    `json:"documented_possible"`
	CappedBy           []string      `json:"capped_by"`
	Ladder             []stepFacts   `json:"ladder"`
	Autonomy           autonomyFacts `json:"autonomy"`
}

type stepFacts struct {
	Outcome  rungs.Outcome `json:"outcome"`
	Products int           `json:"products"`
}

type autonomyFacts struct {
	Rung        rungs.Rung        `json:"rung"`
	Alone       []permissionFacts `json:"alone"`
	NeedsPerson []permissionFacts `json:"needs_person"`
}

type permissionFacts struct {
	Action    string       `json:"action"`
	Limits    terms.Limits `json:"limits"`
	Unlimited bool         `json:"unlimited"`
}

type findingFacts struct {
	ID      string        `json:"id"`
	Outcome rungs.Outcome `json:"outcome"`
	Reason  rungs.Reason  `json:"reason"`
	Counts  *rungs.Counts `json:"counts"`
}

type breachFacts struct {
	Products []string      `json:"products"`
	Term     terms.Aspect  `json:"term"`
	Action   string        `json:"action"`
	Promised terms.Value   `json:"promised"`
	Source   *terms.Source `json:"source"`
	Now      terms.Value   `json:"now"`
}

type productFacts struct {
	ID         string     `json:"id"`
	Name       string     `json:"name"`
	Ceiling    rungs.Rung `json:"ceiling"`
	Possible   rungs.Rung `json:"possible"`
	Documented rungs.Rung `json:"documented"`
	Group      int        `json:"group"`
}

type groupFacts struct {
	Count        int    `json:"count"`
	DeliveryType string `json:"delivery_type"`
	standingFacts
	Promises   terms.Promises `json:"promises"`
	Documented *standingFacts `json:"documented"`
	Cost       rungs.Cost     `json:"mistake"`
	Undo       *undoFacts     `json:"undo"`
}

type standingFacts struct {
	Ceiling     rungs.Rung     `json:"ceiling"`
	Possible    rungs.Rung     `json:"possible"`
	Actions     []terms.Action `json:"actions"`
	ActionsSeen terms.Presence `json:"actions_seen"`
	Policy      *terms.Policy  `json:"cancellation_policy"`
	PolicySeen  terms.Presence `json:"cancellation_policy_seen"`
	Checks      []findingFacts `json:"checks"`
}

type undoFacts struct {
	Currency       string  `json:"currency"`
	Cost           string  `json:"cost"`
	CostKnown      bool    `json:"cost_known"`
	SpentUnnoticed string  `json:"spent_unnoticed"`
	Remaining      string  `json:"remaining"`
	WithNotice     *string `json:"with_notice"`
	WithoutNotice  *string `json:"without_notice"`
}

type documentFacts struct {
	Checks  []findingFacts `json:"checks"`
	General terms.Promises `json:"promises"`
}

// listDigest stands for a list that may be too long to hold. Lists with the same facts have the same digest.
type listDigest[T any] struct{ sum [sha256.Size]byte }

// UnmarshalJSONFrom reads the list one element at a time.
func (d *listDigest[T]) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if decoder.PeekKind() != '[' {
		return decoder.SkipValue()
	}
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	hash := sha256.New()
	for decoder.PeekKind() != ']' {
		var element T
		if err := json.UnmarshalDecode(decoder, &element); err != nil {
			return err
		}
		if err := json.MarshalWrite(hash, element); err != nil {
			return err
		}
	}
	hash.Sum(d.sum[:0])
	_, err := decoder.ReadToken()
	return err
}

// readFacts reads a scorecard's JSON. Of a message inside a term it keeps only that there is one.
func readFacts(r io.Reader) (*facts, error) {
	dropWords := json.UnmarshalFromFunc(func(decoder *jsontext.Decoder, message *wording.Message) error {
		*message = wording.Verbatim("a message")
		return decoder.SkipValue()
	})
	read := &facts{}
	return read, json.UnmarshalRead(r, read, json.WithUnmarshalers(dropWords))
}

// factsOf reads the facts of a scorecard as it is written.
func factsOf(scorecard member) (*facts, error) {
	reader, writer := io.Pipe()
	defer reader.Close()
	go func() { writer.CloseWithError(scorecard.write(writer)) }()
	return readFacts(reader)
}

// differences names the kinds of fact on which two scorecards disagree.
func (f *facts) differences(other *facts) []string {
	var names []string
	compare := func(name string, same bool) {
		if !same {
			names = append(names, name)
		}
	}
	compare("the seller and scope", sameJSON(f.sellerFacts, other.sellerFacts))
	compare("the rungs", sameJSON(f.rungFacts, other.rungFacts))
	compare("the cost of a mistake", sameJSON(f.Cost, other.Cost))
	compare("the outcomes", sameJSON(f.Checks, other.Checks))
	compare("the breaches", f.Breaches == other.Breaches)
	compare("the products", f.Products == other.Products)
	compare("the products' terms", f.Groups == other.Groups)
	compare("the written terms", sameJSON(f.Documents, other.Documents))
	return names
}

// sameJSON compares values by their stored form, in which equal amounts are written alike.
func sameJSON[T any](a, b T) bool {
	first, err := json.Marshal(a)
	if err != nil {
		return false
	}
	second, err := json.Marshal(b)
	return err == nil && string(first) == string(second)
}
