package discovery

import (
	"cmp"
	"context"
	"fmt"

	"github.com/tidwall/gjson"
)

// The path and limits that the AdCP spec gives. It allows brand.json no HTTP
// redirects, only pointers within the file.
const (
	brandPath     = "/.well-known/brand.json"
	maxBrandBytes = 256 << 10
	maxBrandHops  = 3
)

func (r resolver) brand(ctx context.Context) (Result, error) {
	start := onOrigin(r.origin, brandPath)
	file, err := r.document(ctx, start, maxBrandBytes, 0)
	ownFile := true
	for hop := 1; err == nil; hop++ {
		target := cmp.Or(field(file.Result, "authoritative_location"), field(file.Result, "house"))
		if target == "" {
			return operatedAgents(file, r.domain, ownFile)
		}
		if hop > maxBrandHops {
			return Result{}, fmt.Errorf("%s leads through more than %d pointers", shown(start), maxBrandHops)
		}
		to, linkErr := link(file.url, target)
		if linkErr != nil {
			return Result{}, linkErr
		}
		if !isPointer(file) {
			to, ownFile = onOrigin(to, brandPath), false
		}
		file, err = r.follow(ctx, file, to, maxBrandBytes)
	}
	return Result{}, err
}

// operatedAgents lists the sales agents of the file's owner and of its brands.
// In the file of a parent house, only the publisher's own brand counts.
func operatedAgents(file document, publisher string, ownFile bool) (Result, error) {
	owners := []gjson.Result{file.Result, file.Get("house")}
	for _, brand := range file.Get("brands").ForEach {
		if brand.IsObject() && (ownFile || hasProperty(brand, publisher)) {
			owners = append(owners, brand)
		}
	}
	list := agentList{file: file, publisher: publisher}
	number := 0
	for _, owner := range owners {
		name := ownerName(owner)
		for _, agent := range owner.Get("agents").ForEach {
			if number++; field(agent, "type") == "sales" && !list.full() {
				list.addAgent(agent, number, name)
			}
		}
	}
	return list.result()
}

func hasProperty(brand gjson.Result, domain string) bool {
	for _, property := range brand.Get("properties").ForEach {
		if sameDomain(field(property, "identifier"), domain) {
			return true
		}
	}
	return false
}

// ownerName is a house's name, or a brand's in the first language given.
func ownerName(owner gjson.Result) string {
	return cmp.Or(field(owner, "name"), field(owner, "names.0.*"), field(owner, "house.name"))
}
