package answers

import (
	"slices"
	"strings"

	"github.com/shopspring/decimal"

	"rungcheck/probe/adcp"
	"rungcheck/rungs/terms"
	"rungcheck/typed"
	"rungcheck/wording"
)

// topic is what a term is about. A product has at most one term on each topic.
type topic struct {
	section Section
	action  string
}

func (t topic) String() string {
	switch t.section {
	case Tolerances:
		return "the limit on " + t.action
	case Cancellation:
		return "the cancellation policy"
	}
	return t.action
}

// exception takes one product out of the general term on a topic.
type exception struct {
	productID string
	topic     topic
}

// promise is one written term. Its topic's section says which of the three values it has.
type promise struct {
	action    terms.Action
	tolerance terms.Tolerance
	policy    *terms.Policy
	floor     bool // the term is unfinished, and counts only where it is the harsher

	topic  topic
	scope  scope
	source *terms.Source
	entry  Entry // the values that were read
	void   bool  // another entry replaces or contradicts it
}

// begin reads what all terms have: their products and their source. A product with an entry
// of its own leaves the general term even if that entry earns nothing, because the entry
// shows that its terms are not the general ones.
func (c *checker) begin(r *entryReader, action string) (*promise, provenance) {
	p := &promise{topic: topic{r.section, action}, scope: c.catalogue.readScope(r), entry: r.read}
	for _, id := range slices.Concat(p.scope.listed, p.scope.doubtful) {
		c.named[id] = true
		c.excepted[exception{id, p.topic}] = true
	}
	from := readProvenance(r)
	from.source.Named = !p.scope.all
	p.source = from.source
	return p, from
}

// keep adds a whole term, if it is in writing and no other covers the same ground.
func (c *checker) keep(r *entryReader, p *promise, from provenance) {
	if !c.counts(r, from, p.topic.String()) {
		return
	}
	products := p.scope.listed
	if p.scope.all {
		products = []string{""}
	}
	for _, id := range products {
		ground := exception{id, p.topic}
		for _, other := range c.given[ground] {
			c.resolveOverlap(r, p, other, id)
		}
		c.given[ground] = append(c.given[ground], p)
	}
	c.promises = append(c.promises, p)
}

// resolveOverlap decides between two terms for one product. A term that was given after the other
// had expired renews it. Otherwise nobody can tell which holds, so neither does.
func (c *checker) resolveOverlap(r *entryReader, p, other *promise, productID string) {
	switch {
	case renews(p.source, other.source):
		other.withdraw(productID)
	case renews(other.source, p.source):
		p.withdraw(productID)
	default:
		if !r.void {
			r.mistake(Conflicting, r.section.Subject(), "%s is also given in %s, for the same products; keep one",
				p.topic, c.Place(other.source).Message())
		}
		p.withdraw(productID)
		other.withdraw(productID)
	}
}

func renews(later, earlier *terms.Source) bool {
	return earlier.Expires != "" && earlier.Expires < later.Date
}

func (p *promise) withdraw(productID string) {
	delete(p.scope.ids, productID)
	p.void = len(p.scope.ids) == 0
}

func (c *checker) checkAction(r *entryReader) {
	name, named := readChoice(r, KeyAction, "action", adcp.ActionNames())
	modes, hasModes := readWord(r, KeyModes, parseModes)
	p, from := c.begin(r, name)
	p.action = terms.Action{Name: name, Modes: modes, Source: p.source}

	if name == terms.Pause || name == terms.Cancel {
		// With no time, a self-serve stop would count as instant.
		p.action.CompletionMax, _ = readRestriction(r, KeyDoneWithin, parsePeriod)
	} else if !doesNotApply(KeyDoneWithin, r.text(KeyDoneWithin)) {
		p.action.CompletionMax, _ = readFigure(r, KeyDoneWithin, parsePeriod)
	}
	notice, hasNotice := readRestriction(r, KeyMinimumNotice, parsePeriod)
	if hasNotice {
		p.action.Limits = terms.Limits{{Bound: terms.MinimumNotice, Period: notice, Source: p.source}}
	}

	switch {
	case r.void:
	case hasModes && named:
		c.keep(r, p, from)
	case hasModes:
		r.note(KeyModes, "it names no action")
	case r.text(KeyModes) == "" && (hasNotice || !p.action.CompletionMax.IsZero()):
		r.note(KeyModes, "it does not say how the change goes through")
		if hasNotice && named {
			c.keepAsFloor(r, p, from)
		}
	}
}

func parseModes(text string) (terms.Modes, error) {
	var modes terms.Modes
	for _, item := range typed.List(text) {
		mode, err := typed.Choice(item, "mode", terms.KnownModes())
		if err != nil {
			return nil, err
		}
		if !slices.Contains(modes, mode) {
			modes = append(modes, mode)
		}
	}
	if len(modes) == 0 {
		return nil, wording.Errorf("%s names no mode", typed.Quote(text))
	}
	return modes, nil
}

func (c *checker) checkTolerance(r *entryReader) {
	name, named := readChoice(r, KeyAction, "action", adcp.ActionNames())
	p, from := c.begin(r, name)
	p.tolerance.Action = name
	for _, bound := range allBounds {
		limit, ok := readLimit(r, bound)
		switch {
		case !ok:
		case slices.Contains(boundsOf(name), bound):
			limit.Source = p.source
			p.tolerance.Limits = append(p.tolerance.Limits, limit)
		case named:
			delete(r.read, Key(bound))
			r.note(Key(bound), "%s does not bound %s, which takes %s", bound, name, alternatives(UsefulBounds(name)))
		case !r.void:
			r.note(Key(bound), "it names no action")
		}
	}
	if len(p.tolerance.Limits) > 0 {
		c.keep(r, p, from)
	}
}

func alternatives(bounds []terms.Bound) string {
	if len(bounds) == 0 {
		return "no limits"
	}
	names := make([]string, len(bounds))
	for i, bound := range bounds {
		names[i] = string(bound)
	}
	return strings.Join(names, " or ")
}

func readLimit(r *entryReader, bound terms.Bound) (limit terms.Limit, ok bool) {
	key := Key(bound)
	limit.Bound = bound
	switch bound.Measure() {
	case terms.ByRate:
		limit.Rate, ok = readFigure(r, key, parseRate)
	case terms.ByMoney:
		limit.Money, ok = readFigure(r, key, parseMoney)
	case terms.ByPeriod:
		if bound == terms.MinimumNotice {
			limit.Period, ok = readRestriction(r, key, parsePeriod)
		} else {
			limit.Period, ok = readFigure(r, key, parsePeriod)
		}
	case terms.ByMoment:
		limit.Moment, ok = readFigure(r, key, parseMoment)
	case terms.ByCount:
		var count int
		count, ok = readFigure(r, key, typed.Count)
		limit.Count = int64(count)
	case terms.ByText:
		limit.Text, ok = readLimitInWords(r, key)
	}
	return limit, ok
}

func readLimitInWords(r *entryReader, key Key) (string, bool) {
	text := strings.Join(strings.Fields(r.text(key)), " ")
	switch {
	case text == "":
	case isVague(text):
		r.note(key, "%s is too vague", typed.Quote(text))
	case !statesBound(text):
		r.note(key, `a limit needs a bound with a number, such as "at most 3 a week"`)
	default:
		r.read[key] = r.entry[key]
		return wording.Clip(text, maxCitedBytes), true
	}
	return "", false
}

func (c *checker) checkPolicy(r *entryReader) {
	notice, hasNotice := readFigure(r, KeyNotice, parseNotice)
	feeType, hasType := readChoice(r, KeyFee, "fee", terms.FeeTypes())
	rate, hasRate := readFigure(r, KeyPercent, parseRate)
	amount, hasAmount := readFigure(r, KeyAmount, parseMoney)
	p, from := c.begin(r, "")

	if rate.Percent().GreaterThan(decimal.NewFromInt(100)) {
		r.mistake(Unreadable, KeyPercent, "a fee cannot be more than 100%% of what is left")
	}
	needsRate := feeType == terms.FeePercent
	needsAmount := feeType == terms.FeeFixed
	switch {
	case hasType && (hasRate && !needsRate || hasAmount && !needsAmount):
		r.mistake(Conflicting, KeyFee, "%s; change the fee, or clear the number", FeeMismatch)
	case r.void || !hasNotice && !hasType && !hasRate && !hasAmount:
	case !hasNotice || !hasType || needsRate && !hasRate || needsAmount && !hasAmount:
		r.note("", "cancellation terms need a notice, a type of fee, and its percent or amount")
		p.policy = &terms.Policy{Notice: terms.NoTime, Fee: statedFee(feeType, rate, amount), Source: p.source}
		if hasNotice {
			p.policy.Notice = notice
		}
		c.keepAsFloor(r, p, from)
	default:
		fee := terms.Fee{Type: feeType, Rate: rate, Amount: amount}
		if notice.Equal(terms.NoTime) && !fee.Nothing() {
			// "No notice, 25%" is a fee for leaving at any time, and not one that no notice avoids.
			notice = terms.WholeCampaign
		}
		p.policy = &terms.Policy{Notice: notice, Fee: fee, Source: p.source}
		c.keep(r, p, from)
	}
}

// statedFee returns as much of a fee as an unfinished entry gives, and else no fee.
func statedFee(feeType terms.FeeType, rate terms.Rate, amount terms.Money) terms.Fee {
	switch {
	case feeType == terms.FeeFull:
		return terms.Fee{Type: terms.FeeFull}
	case rate.Percent().IsPositive():
		return terms.Fee{Type: terms.FeePercent, Rate: rate}
	case amount.Amount.IsPositive():
		return terms.Fee{Type: terms.FeeFixed, Amount: amount}
	}
	return terms.Fee{Type: terms.FeeNone}
}

// keepAsFloor adds an unfinished term that is in writing. Leaving a blank must not hide a harsh term.
func (c *checker) keepAsFloor(r *entryReader, p *promise, from provenance) {
	if from.lack.IsZero() {
		p.floor = true
		c.places[p.source] = r.at("")
		c.promises = append(c.promises, p)
	}
}

func parseNotice(text string) (terms.Period, error) {
	if noNotice().MatchString(text) {
		return terms.NoTime, nil
	}
	return parsePeriod(text)
}
