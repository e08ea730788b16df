package evidence

import (
	"cmp"
	"net/http"
	"slices"

	"rungcheck/probe/adcp"
	"rungcheck/probe/identity"
	"rungcheck/probe/internal/lenient"
	"rungcheck/probe/redact"
	"rungcheck/wording"
)

// fromForeignRecording makes a record from another tool's recording. It keeps only the reads that
// are scored, of one agent, and removes their secrets.
func fromForeignRecording(exchanges []*Exchange, creator harCreator) (*Record, error) {
	target, err := recordedAgent(exchanges)
	if err != nil {
		return nil, err
	}
	origin := redact.OriginOf(target)
	exchanges = slices.DeleteFunc(exchanges, func(x *Exchange) bool { return redact.OriginOf(x.URL) != origin })
	redactor := redactorFor(exchanges)
	redactor.AddURL(target)

	record := &Record{Subject: Subject{
		Target:   redactor.URL(target),
		Recorder: lenient.OneLine(cmp.Or(creator.Name, "another tool") + " " + creator.Version),
	}}
	for _, x := range exchanges {
		x.Role = ""
		x.Reduced = false
		x.Redact(redactor)
		record.Add(x)
	}
	record.Scrub()
	if !slices.ContainsFunc(record.Exchanges, func(x *Exchange) bool { return x.Call().speaksToAgent() }) {
		return nil, wording.Errorf("it holds none of the reads that are scored; %s", HowToSave)
	}
	for _, c := range ReadCalls(record.Exchanges, "") {
		record.Identity.note(c)
	}
	return record, nil
}

// recordedAgent returns the address of the one agent that a recording speaks to.
func recordedAgent(exchanges []*Exchange) (string, error) {
	var firstAsked, answered string
	for _, x := range exchanges {
		c := x.Call()
		if !c.speaksToAgent() {
			continue
		}
		firstAsked = cmp.Or(firstAsked, x.URL)
		if c.ID == "" {
			continue
		}
		if x.Status == http.StatusOK && x.Body == "" {
			return "", wording.Errorf("it was saved without the replies' content; " +
				"record it again and save it with content")
		}
		if c.Fault != nil {
			continue
		}
		answered = cmp.Or(answered, x.URL)
		if x.URL != answered && !identity.SameAddress(x.URL, answered) {
			return "", wording.Errorf("it holds calls to more than one agent (%s and %s); "+
				"record each in a file of its own", redact.URL(answered), redact.URL(x.URL))
		}
	}
	if firstAsked == "" {
		return "", wording.Errorf("it holds no MCP, A2A or AAMP calls; record a session with the seller's agent, or %s",
			HowToSave)
	}
	return cmp.Or(answered, firstAsked), nil
}

// redactorFor learns the credentials that a recording sent in its headers and addresses.
func redactorFor(exchanges []*Exchange) *redact.Redactor {
	var redactor redact.Redactor
	for _, x := range exchanges {
		for name, values := range x.RequestHeader {
			if isCredentialHeader(name) {
				for _, value := range values {
					redactor.AddHeader(name, value)
				}
			}
		}
		if x.Call().speaksToAgent() {
			redactor.AddURL(x.URL)
		}
	}
	return &redactor
}

// speaksToAgent reports whether a call is one by which an agent is known.
func (c *Call) speaksToAgent() bool {
	return c.Tool != "" || c.IsHandshake() || c.Method == MethodListTools || c.AsksForCard()
}

// isScoredRead reports whether a rule could rest on a call in another tool's recording.
func (c *Call) isScoredRead() bool {
	switch c.Tool {
	case adcp.GetCapabilities, adcp.GetProducts, adcp.ListProducts, adcp.ListAccounts:
		return true
	case "":
		return c.speaksToAgent() || c.Method == MethodInitialized || c.Exchange.opensStream() ||
			c.AsksFor(PathOpenAPI, PathProducts, PathMediaKit)
	}
	return false
}

// keepScoredReads cuts another tool's recording down. The rest is the buyer's own
// business: its buys, its creatives, and the credentials that it gave the seller.
func (r *Record) keepScoredReads() {
	unwanted := func(x *Exchange) bool { return x.Role == "" && !x.Call().isScoredRead() }
	wanted := map[string]bool{}
	for _, c := range ReadCalls(r.Exchanges, "") {
		if c.isScoredRead() && c.mayBeAnsweredOnStream() {
			wanted[c.ID] = true
		}
	}
	// Two sessions may use one id, and then the reply to the unwanted call cannot be told apart.
	for _, x := range r.Exchanges {
		if unwanted(x) && x.Call().Method != "" && x.Call().mayBeAnsweredOnStream() {
			delete(wanted, x.Call().ID)
		}
	}
	r.remove(unwanted)
	r.filterStreams("", func(id string) bool { return wanted[id] })
}

// note adds what a recorded call shows of the caller.
func (i *Identity) note(c *Call) {
	caller := c.Caller()
	i.Credentials = cmp.Or(i.Credentials, caller.Credentials)
	i.Tenant = cmp.Or(i.Tenant, caller.Tenant)
	if c.Fault == nil && c.Tool != adcp.ListAccounts {
		i.Brand = cmp.Or(i.Brand, caller.Brand)
		i.Operator = cmp.Or(i.Operator, caller.Operator)
		i.Account = cmp.Or(i.Account, caller.Account)
	}
}
