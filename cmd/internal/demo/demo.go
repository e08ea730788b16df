// Package demo serves the bundled sellers on this computer. It is the only part of the
// program that imports fixtures.
package demo

import (
	"fmt"
	"strings"

	"rungcheck/fixtures"
	"rungcheck/probe"
)

// Token lets a caller into the seller that wants credentials.
const Token = fixtures.DemoToken

// Seller is a bundled seller.
type Seller struct {
	Name     string
	About    string
	build    func() *fixtures.Seller
	governed bool
}

// Company returns what the seller calls itself.
func (s Seller) Company() string { return s.build().Name }

// Sellers lists the bundled sellers. The first is the default.
func Sellers() []Seller {
	sellers := make([]Seller, len(fixtures.Demos))
	for i, demo := range fixtures.Demos {
		sellers[i] = Seller{Name: demo.Name, About: demo.About, build: demo.Seller, governed: demo.Governed}
	}
	return sellers
}

// Names lists the names of the bundled sellers.
func Names() []string {
	var names []string
	for _, seller := range Sellers() {
		names = append(names, seller.Name)
	}
	return names
}

// Start serves a bundled seller on loopback. It returns the request that probes it, and
// a function that stops it.
func Start(name string) (request probe.Request, stop func(), err error) {
	for _, demo := range fixtures.Demos {
		if strings.EqualFold(demo.Name, name) {
			return serve(demo)
		}
	}
	return request, nil, fmt.Errorf("there is no demo seller %q; use one of %s", name, strings.Join(Names(), ", "))
}

func serve(demo fixtures.Demo) (request probe.Request, stop func(), err error) {
	seller, err := fixtures.Serve(demo.Seller())
	if err != nil {
		return request, nil, err
	}
	request.URL = seller.URL
	if !demo.Governed {
		return request, seller.Close, nil
	}
	governor, err := fixtures.Serve(fixtures.DemoGovernor())
	if err != nil {
		seller.Close()
		return request, nil, err
	}
	request.Governance = governor.URL
	stop = func() {
		seller.Close()
		governor.Close()
	}
	return request, stop, nil
}
