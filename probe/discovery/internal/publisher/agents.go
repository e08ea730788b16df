package publisher

import (
	"github.com/tidwall/gjson"

	"rungcheck/probe/discovery/internal/address"
	"rungcheck/probe/discovery/internal/web"
	"rungcheck/probe/discovery/listing"
	"rungcheck/wording"
)

// maxAgents is the most sales agents that one file may yield.
const maxAgents = 1000

// An agentList gathers the sales agents in one of a publisher's files.
type agentList struct {
	listing.Collector
	file      document
	publisher string
}

// add takes the entry with the given number, counted from 1.
func (a *agentList) add(entry gjson.Result, number int, name string) {
	u, err := address.Parse(web.Text(entry, "url"))
	if err != nil {
		a.skip(number, wording.Say("has a URL that %s", err))
		return
	}
	a.AddSeller(listing.Listing{URL: u.String(), Name: name, Publisher: a.publisher})
}

func (a *agentList) skip(number int, why wording.Message) {
	a.Problems = append(a.Problems, listing.Problem{
		Cause: wording.Say("agent %d in %s %s", number, a.file.shown(), why),
		Next:  wording.Say("ask the publisher whether it sells for them"),
	})
}

func (a *agentList) pastLimit() bool { return len(a.Sellers)+len(a.Problems) > maxAgents }

// result returns an error unless there is a seller.
func (a *agentList) result() (listing.Result, error) {
	var err error
	switch {
	case a.pastLimit():
		err = wording.Errorf("%s names more than the limit of %d agents", a.file.shown(), maxAgents)
	case len(a.Sellers) > 0:
		return a.Result, nil
	case len(a.Problems) > 0:
		err = wording.Errorf("no agent can be used (%d skipped): %s", len(a.Problems), a.Problems[0].Cause)
	default:
		err = wording.Errorf("%s %s", a.file.shown(), errNoneInFile)
	}
	return listing.Result{}, err
}
