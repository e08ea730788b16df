package observe

import (
	"cmp"
	"slices"

	"github.com/tidwall/gjson"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/lenient"
	"rungcheck/wording"
)

// Capabilities is the usable part of a get_adcp_capabilities reply.
type Capabilities struct {
	Read    bool
	Fault   *evidence.Fault // why not
	Damaged bool            // it reports errors, or its media_buy block is malformed
	Place   evidence.Place
	Reply   *evidence.Call

	Majors       []int
	Releases     []adcp.Release // those advertised, highest first
	Echo         adcp.Release
	Protocols    []string
	Specialisms  []string
	Experimental []string
	Idempotent   *bool // adcp.idempotency.supported

	BuyingModes           []string
	Lifecycle             []string // the 3.2 tools that it offers
	Proposals             bool
	NeedsAccount          bool   // account.required_for_products
	AnonymousDiscovery    *bool  // whether a stranger may read the catalogue, if it says
	AuthorizationEndpoint string // where it says that an operator signs in

	// GovernanceAware is where it declares media_buy.governance_aware, or the specialism.
	GovernanceAware *evidence.Place
	// EnforcedTasks are the tasks named in adcp.governance_enforcement.tasks. That list is
	// at EnforcedPlace, whose Shows is empty when there is none.
	EnforcedTasks []string
	EnforcedPlace evidence.Place
	// Window is governance.aggregation_window_days. Its Shows is empty when absent.
	Window evidence.Place
}

// ReadCapabilities keeps whatever is usable in a reply, which may be nil.
func ReadCapabilities(c *evidence.Call) Capabilities {
	if c == nil {
		return Capabilities{}
	}
	var protocol, mediaBuy, protocols, specialisms, experimental, governance, account, echo, failures gjson.Result
	lenient.Pick(c.Result, lenient.Fields{
		"adcp":                  &protocol,
		"media_buy":             &mediaBuy,
		"supported_protocols":   &protocols,
		"specialisms":           &specialisms,
		"experimental_features": &experimental,
		"governance":            &governance,
		"account":               &account,
		"adcp_version":          &echo,
		"errors":                &failures,
	})
	hasBlock := protocol.IsObject() || mediaBuy.IsObject() || governance.IsObject()
	if !hasBlock && !protocols.IsArray() && !specialisms.IsArray() {
		fault := cmp.Or(c.Fault, c.NewFault(evidence.FaultMalformed, wording.Say("the reply holds no capabilities")))
		return Capabilities{Fault: fault, Place: fault.Place}
	}
	window := lenient.Get(governance, "aggregation_window_days")
	caps := Capabilities{
		Read:         true,
		Damaged:      !mediaBuy.IsObject() && (mediaBuy.Exists() || lenient.Present(failures)),
		Place:        c.Place.At("", Keys(c.Result.Raw)),
		Reply:        c,
		Echo:         releaseIn(echo),
		Protocols:    lenient.Names(protocols),
		Specialisms:  lenient.Names(specialisms),
		Experimental: lenient.Names(experimental),
		NeedsAccount: lenient.IsTrue(lenient.Get(account, "required_for_products")),
		Window:       c.Place.At("/governance/aggregation_window_days", window.Raw),
	}
	caps.AuthorizationEndpoint = lenient.Get(account, "authorization_endpoint").Str
	if slices.Contains(caps.Specialisms, "governance-aware-seller") {
		caps.GovernanceAware = new(c.Place.At("/specialisms", specialisms.Raw))
	}
	caps.readProtocol(protocol)
	caps.readMediaBuy(mediaBuy)
	return caps
}

func (caps *Capabilities) readProtocol(protocol gjson.Result) {
	lenient.Items(lenient.Get(protocol, "major_versions"), func(i int, major gjson.Result) bool {
		if major.Type == gjson.Number && len(major.Raw) == 1 {
			caps.Majors = append(caps.Majors, int(major.Num))
		}
		return i < lenient.MaxListLength
	})
	caps.Releases = adcp.Releases(lenient.Names(lenient.Get(protocol, "supported_versions")))
	caps.Idempotent = lenient.Flag(lenient.Get(protocol, "idempotency", "supported"))

	tasks := lenient.Get(protocol, "governance_enforcement", "tasks")
	caps.EnforcedPlace = caps.Place.At("/adcp/governance_enforcement/tasks", rawIfPresent(tasks))
	lenient.Items(tasks, func(i int, entry gjson.Result) bool {
		// An entry that names no task still counts, so that a garbled list is not taken for none.
		task := cmp.Or(lenient.Name(lenient.Get(entry, "task")), lenient.Name(entry))
		caps.EnforcedTasks = append(caps.EnforcedTasks, task)
		return i < lenient.MaxListLength
	})
}

func (caps *Capabilities) readMediaBuy(mediaBuy gjson.Result) {
	caps.BuyingModes = lenient.Names(lenient.Get(mediaBuy, "buying_modes"))
	caps.Lifecycle = lenient.Names(lenient.Get(mediaBuy, "lifecycle_tools"))
	caps.Proposals = lenient.IsTrue(lenient.Get(mediaBuy, "supports_proposals"))
	caps.AnonymousDiscovery = lenient.Flag(lenient.Get(mediaBuy, "anonymous_discovery"))
	if lenient.IsTrue(lenient.Get(mediaBuy, "governance_aware")) {
		caps.GovernanceAware = new(caps.Place.At("/media_buy/governance_aware", "true"))
	}
}

func releaseIn(value gjson.Result) adcp.Release {
	release := adcp.Release(lenient.Name(value))
	if release.Line() == 0 {
		return ""
	}
	return release
}
