package live

import (
	"slices"
	"time"

	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
	"rungcheck/rungs"
	"rungcheck/rungs/answers"
	"rungcheck/rungs/terms"
	"rungcheck/version"
	"rungcheck/wording"
)

// formatVersion is the version of a review's JSON.
const formatVersion = 1

// HowToSave is the advice for evidence that holds no buys.
var HowToSave = &wording.Phrase{Plain: "check the seller again, and ask for the buys"}

// ErrNotAsked is the error for a record that was made without asking for the buys.
var ErrNotAsked = wording.Errorf("the evidence was saved without reading any buys; %s", HowToSave)

// Review is the caller's buys at one seller.
type Review struct {
	FormatVersion int    `json:"format_version"`
	Target        string `json:"target"`
	Name          string `json:"name"`
	// Status is "scored" if the buys could be read, and otherwise says why not, as a scorecard's does.
	Status  rungs.Status   `json:"status"`
	Problem *rungs.Problem `json:"problem,omitzero"`
	// Partial reports that buys are or may be missing, for the reason in the first of Notes.
	Partial bool   `json:"partial"`
	Buys    []*Buy `json:"buys"` // those with a breach or a mismatch first, and otherwise in the seller's order
	// Unchecked counts the buys that could not be held to what was advertised.
	Unchecked int               `json:"unchecked"`
	Notes     []wording.Message `json:"notes"`

	ObservedAt     time.Time    `json:"observed_at"`
	SeenAs         rungs.SeenAs `json:"seen_as"`
	ToolVersion    string       `json:"tool_version"`
	RubricVersion  int          `json:"rubric_version"`
	EvidenceSHA256 string       `json:"evidence_sha256"`

	noCatalogue bool
}

// ReviewOf judges the buys in a record, which may be live or saved. Signed may be nil.
func ReviewOf(record *evidence.Record, options evidence.Options, signed Signed) (*Review, error) {
	if !record.BuysAsked {
		return nil, ErrNotAsked
	}
	seller, err := NewSeller(record, options, signed)
	if err != nil {
		return nil, err
	}
	return reviewOf(record, seller), nil
}

// ReviewOfDraft is ReviewOf with answers whose mistakes earn nothing, as rungs.ScoreDraft takes them.
func ReviewOfDraft(record *evidence.Record, written *answers.File, signed Signed) (*Review, error) {
	if !record.BuysAsked {
		return nil, ErrNotAsked
	}
	card, err := rungs.ScoreDraft(record, evidence.Options{}, written)
	if err != nil {
		return nil, err
	}
	return reviewOf(record, sellerOf(record, card, signed)), nil
}

func reviewOf(record *evidence.Record, seller *Seller) *Review {
	buys := observe.RecordedBuys(record)
	card := seller.Card
	review := &Review{
		FormatVersion:  formatVersion,
		Target:         card.Target,
		Name:           card.Name,
		Status:         rungs.Scored,
		ObservedAt:     buys.At,
		SeenAs:         card.SeenAs,
		ToolVersion:    version.Tool(),
		RubricVersion:  card.RubricVersion,
		EvidenceSHA256: card.EvidenceSHA256,
	}
	if buys.Fault != nil {
		review.Status, review.Problem = seller.Diagnose(buys.Fault)
		return review
	}
	for _, observed := range buys.List {
		if !IsOver(observed.Status) {
			review.Buys = append(review.Buys, seller.Buy(observed, buys))
		}
	}
	slices.SortStableFunc(review.Buys, func(a, b *Buy) int { return b.urgency() - a.urgency() })
	review.addNotes(seller, buys)
	return review
}

// IsOver reports whether a buy in this status can never run or change again.
func IsOver(status string) bool {
	return status == "completed" || status == "canceled" || status == "rejected"
}

func (b *Buy) urgency() int {
	switch {
	case len(b.Breaches) > 0:
		return 2
	case len(b.Mismatches) > 0:
		return 1
	}
	return 0
}

// Checked reports whether the buy could be held to what is advertised for it.
func (b *Buy) Checked() bool {
	unseen := func(p Part) bool { return p.Advertised.ActionsSeen.State == terms.NotSeen }
	// In a status that AdCP does not have, nobody can say which actions should be there.
	knownStatus := terms.Statuses(nil).Allow(b.Status)
	return knownStatus && !b.ActionsSeen.Missing() && !slices.ContainsFunc(b.Parts, unseen)
}

// mayHideStricterTerms reports whether a buy that was not checked has anything to be held to.
func (b *Buy) mayHideStricterTerms() bool {
	if b.Checked() {
		return false
	}
	listUnread := b.ActionsSeen.Missing() || !terms.Statuses(nil).Allow(b.Status)
	if listUnread && len(b.accepted.Actions) > 0 {
		return true
	}
	return slices.ContainsFunc(b.Parts, func(p Part) bool {
		// A product that has left a whole catalogue advertises nothing any more.
		withdrawn := !p.Listed && p.ID != "" && b.wholeCatalogue
		mayAdvertise := p.Advertised.ActionsSeen.State == terms.NotSeen && !withdrawn && len(p.offered.Actions) > 0
		return mayAdvertise || listUnread && (len(p.Advertised.Actions) > 0 || p.promisesActions(b.At))
	})
}

// promisesActions reports whether a promise that is in force speaks of what a buy may do.
func (p Product) promisesActions(at time.Time) bool {
	return slices.ContainsFunc(append([]terms.Promises{p.atSigning}, p.written...), func(promises terms.Promises) bool {
		promises, _ = promises.InForceAt(at)
		return len(promises.Actions) > 0 || len(promises.Tolerances) > 0
	})
}

func (r *Review) addNotes(seller *Seller, buys observe.Buys) {
	note := func(format string, values ...any) {
		r.Notes = append(r.Notes, wording.Sentence(wording.Say(format, values...)))
	}
	r.Partial = true
	switch {
	case !buys.Cut.IsZero():
		note("the list may not be whole: %s", buys.Cut)
	case buys.ID != "":
		note("only the buy %s was read", buys.ID)
	case len(buys.List) == 0 && r.SeenAs.Anonymous:
		note("no credentials were sent, and a seller shows buys only to its customers: %s", rungs.AdviseToken)
	case len(buys.List) == 0 && buys.OtherAccounts > 0 && seller.Caller.Account == "":
		note("every buy is under another brand's name; if one is yours, give its account's id with %s", AccountSetting)
	default:
		r.Partial = false
	}
	for _, buy := range r.Buys {
		if !buy.Checked() {
			r.Unchecked++
		}
	}
	if problem := seller.Card.Problem; problem != nil && len(r.Buys) > 0 {
		r.noCatalogue = true
		note("the catalogue could not be read, so nothing was compared with it: %s", wording.Clause(problem.Detail))
	} else if r.Unchecked > 0 {
		note("%s could not be compared in full with what is advertised", wording.Count(r.Unchecked, "buy"))
	}
	if buys.OtherAccounts > 0 {
		note("left out, as another account's: %s", wording.Count(buys.OtherAccounts, "buy"))
	}
}

// Result is Failed on a mismatch or a breach, and Inconclusive if buys, or the terms
// that they are held to, could not be seen.
func (r *Review) Result() rungs.Result {
	switch {
	case slices.ContainsFunc(r.Buys, func(b *Buy) bool { return b.urgency() > 0 }):
		return rungs.Failed
	case r.Problem != nil, r.Partial, r.noCatalogue, slices.ContainsFunc(r.Buys, (*Buy).mayHideStricterTerms):
		return rungs.Inconclusive
	}
	return rungs.Passed
}

// Why is a clause that explains a result other than Passed.
func (r *Review) Why() wording.Message {
	for _, buy := range r.Buys {
		if len(buy.Breaches) > 0 {
			return BrokenPromise(buy.Breaches[0])
		}
		if len(buy.Mismatches) > 0 {
			return wording.Say("the buy %s is stricter: %s", buy.ID, wording.Clause(buy.Mismatches[0].Text))
		}
	}
	if r.Problem != nil {
		return wording.Clause(r.Problem.Detail)
	}
	return wording.Say("the live buys could not all be checked")
}

// Only returns the review of some of the buys.
func (r *Review) Only(keep func(*Buy) bool) *Review {
	part := *r
	part.Buys = slices.DeleteFunc(slices.Clone(r.Buys), func(b *Buy) bool { return !keep(b) })
	return &part
}

// HoldsAny reports whether the buy has one of these products. To name none is to mean any.
func (b *Buy) HoldsAny(products []string) bool {
	wanted := func(id string) bool { return slices.Contains(products, id) }
	return len(products) == 0 || slices.ContainsFunc(b.Products, wanted)
}

// Diagnose says why buys could not be read, and what to try next.
func (s *Seller) Diagnose(fault *evidence.Fault) (rungs.Status, *rungs.Problem) {
	card := s.Card
	neverAsked := fault.Place.In == nil
	if card.Problem != nil && (neverAsked || fault.Kind == card.Problem.Reason) {
		return card.Status, card.Problem
	}
	status := rungs.ProtocolError
	next := wording.Say("try again later. If it lasts, tell the seller")
	gatewayStatus, gatewayNext, atGateway := rungs.GatewayAdvice(fault)
	switch {
	case atGateway:
		status = gatewayStatus
		next = gatewayNext
	case fault.Is(evidence.FaultCredentials) && card.SeenAs.Anonymous:
		status = rungs.AuthRequired
		next = rungs.AdviseToken.With()
	case fault.Is(evidence.FaultCredentials):
		status = rungs.AuthRequired
		next = wording.Say("ask the seller for credentials that may read your buys")
	case fault.Is(evidence.FaultAccount):
		status = rungs.AuthRequired
		next = wording.Say("ask the seller for your account's id, and give it with %s", AccountSetting)
	case fault.Is(evidence.FaultNoTool):
		next = wording.Say("ask the seller to offer it")
	case fault.Is(evidence.FaultRateLimit):
		status = rungs.Blocked
	case fault.Unreachable() || fault.Is(evidence.FaultServer):
		status = rungs.Unreachable
	}
	return status, &rungs.Problem{
		Reason:   fault.Kind,
		Detail:   wording.Sentence(wording.Say("the seller did not show your buys: %s", fault.Describe())),
		Next:     wording.Sentence(next),
		Evidence: fault.Place.Ref(),
	}
}

// AccountSetting names the setting for an account's id, after "with".
var AccountSetting = &wording.Phrase{Plain: "the account"}
