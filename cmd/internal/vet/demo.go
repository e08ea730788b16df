package vet

import (
	"fmt"
	"strings"

	"rungcheck/fixtures"
	"rungcheck/probe"
)

// StartDemo serves a bundled seller on loopback, and returns the request that
// probes it and a function that stops it.
func StartDemo(name string) (request probe.Request, stop func(), err error) {
	var names []string
	for _, demo := range fixtures.Demos {
		if names = append(names, demo.Name); demo.Name != strings.ToLower(name) {
			continue
		}
		seller, err := fixtures.Serve(demo.Seller())
		if err != nil {
			return request, nil, err
		}
		if !demo.Governed {
			return probe.Request{URL: seller.URL}, seller.Close, nil
		}
		governor, err := fixtures.Serve(fixtures.DemoGovernor())
		if err != nil {
			seller.Close()
			return request, nil, err
		}
		return probe.Request{URL: seller.URL, Governance: governor.URL}, func() { seller.Close(); governor.Close() }, nil
	}
	return request, nil, fmt.Errorf("there is no demo seller %q; use one of %s", name, strings.Join(names, ", "))
}
