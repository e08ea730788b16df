package observe

import (
	"strings"

	"github.com/tidwall/gjson"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/lenient"
	"rungcheck/wording"
)

// bestCall returns the first call of a task that worked, else the last that failed.
func bestCall(calls []*evidence.Call, tool string) *evidence.Call {
	var best *evidence.Call
	for _, c := range calls {
		if c.Tool == tool {
			best = betterTry(best, c)
		}
	}
	return best
}

// betterTry picks between two tries at one request: the first if it worked, else the later.
func betterTry(first, later *evidence.Call) *evidence.Call {
	if first != nil && faultOf(first) == nil {
		return first
	}
	return later
}

// faultOf returns a call's fault, even if the reply was withheld and only its kind is known.
func faultOf(c *evidence.Call) *evidence.Fault {
	withheld := c.Exchange.Withheld
	if withheld == nil || withheld.Fault == "" || c.Fault.Is(withheld.Fault) {
		return c.Fault
	}
	cause := wording.Say("its reply is not kept, since it may name other clients")
	if c.Fault != nil { // read from the status alone, which says less than the reply did
		return c.Fault.Reinterpreted(withheld.Fault, cause)
	}
	return c.NewFault(withheld.Fault, cause)
}

// recordedPages holds the recorded pages of one list, so that a score can page through
// the record as the probe did through the seller.
type recordedPages struct {
	first    *evidence.Call
	byCursor map[string]*evidence.Call
}

// add takes in a call. One that sent no cursor asks for the first page.
func (p *recordedPages) add(c *evidence.Call, cursor gjson.Result) {
	if !cursor.Exists() {
		p.first = betterTry(p.first, c)
		return
	}
	if p.byCursor == nil {
		p.byCursor = map[string]*evidence.Call{}
	}
	p.byCursor[cursor.String()] = betterTry(p.byCursor[cursor.String()], c)
}

// fetch returns the page at a cursor, or nil if it was never asked for.
func (p *recordedPages) fetch(cursor string) *evidence.Call { return p.byCursor[cursor] }

// Keys lists the members of a JSON object, to show what stands where a field is missing.
func Keys(object string) string {
	var keys []string
	lenient.Members(gjson.Parse(object), func(key string, _ gjson.Result) {
		if len(keys) < lenient.MaxListLength {
			keys = append(keys, wording.Clip(key, lenient.MaxName))
		}
	})
	return "fields: " + strings.Join(keys, ", ")
}
