package publisher

import (
	"cmp"
	"context"

	"github.com/tidwall/gjson"

	"rungcheck/probe/discovery/internal/address"
	"rungcheck/probe/discovery/internal/web"
	"rungcheck/probe/discovery/listing"
	"rungcheck/wording"
)

// The path and limits that the AdCP specification gives. It allows brand.json no HTTP
// redirects, only pointers within the file.
const (
	brandPath     = "/.well-known/brand.json"
	maxBrandBytes = 2 << 20
	maxBrandHops  = 3
)

func (r resolver) brand(ctx context.Context) (listing.Result, error) {
	start := address.WithPath(r.origin, brandPath)
	file, err := r.document(ctx, start, maxBrandBytes, 0)
	if err != nil {
		return listing.Result{}, err
	}
	ownFile := true
	for hops := 0; ; hops++ {
		house := web.Text(file.Result, "house") // a domain here is a pointer, and an object is not
		if file.pointer() == "" && house == "" {
			return operatedAgents(file, r.domain, ownFile)
		}
		if hops == maxBrandHops {
			return listing.Result{}, wording.Errorf(
				"%s leads through more than the limit of %d pointers", address.Shown(start), maxBrandHops)
		}
		to, err := link(file.url, cmp.Or(file.pointer(), house))
		if err != nil {
			return listing.Result{}, err
		}
		if file.pointer() == "" {
			to = address.WithPath(to, brandPath)
			ownFile = false
		}
		file, err = r.follow(ctx, file, to, maxBrandBytes)
		if err != nil {
			return listing.Result{}, err
		}
	}
}

// operatedAgents lists the sales agents of the file's owner and of its brands. In the
// file of a parent house, only the publisher's own brand counts.
func operatedAgents(file document, publisher string, ownFile bool) (listing.Result, error) {
	operators := []gjson.Result{file.Result, file.Get("house")}
	var portfolio owners
	for _, brand := range file.Get("brands").ForEach {
		owner := ownerOfBrand(brand, publisher)
		portfolio = portfolio.and(owner)
		if brand.IsObject() && (ownFile || owner.ours) {
			operators = append(operators, brand)
		}
	}
	if !ownFile && portfolio == (owners{others: true}) {
		return listing.Result{}, forOthers(file, publisher)
	}
	agents := agentList{file: file, publisher: publisher}
	number := 0
	for _, operator := range operators {
		name := operatorName(operator)
		for _, agent := range operator.Get("agents").ForEach {
			number++
			if web.Text(agent, "type") == "sales" && !agents.pastLimit() {
				agents.add(agent, number, name)
			}
		}
	}
	return agents.result()
}

func ownerOfBrand(brand gjson.Result, publisher string) owners {
	owner := owners{unnamed: true}
	for _, property := range brand.Get("properties").ForEach {
		if sameDomain(web.Text(property, "identifier"), publisher) {
			return owners{ours: true}
		}
		owner = owners{others: true}
	}
	return owner
}

// operatorName is a house's name, or a brand's in the first language given.
func operatorName(operator gjson.Result) string {
	return cmp.Or(web.Text(operator, "name"), web.Text(operator, "names.0.*"), web.Text(operator, "house.name"))
}
