package rungs

import (
	"cmp"
	"slices"
	"strings"

	"rungcheck/probe/adcp"
	"rungcheck/probe/observe"
	"rungcheck/wording"
)

// ReleaseSource says how the release to measure against was chosen.
type ReleaseSource string

// The sources, from the one that counts most.
const (
	releaseOption     ReleaseSource = "option"
	releaseEchoed     ReleaseSource = "echoed"
	releaseAdvertised ReleaseSource = "advertised"
	releaseInferred   ReleaseSource = "inferred"
	releaseDefault    ReleaseSource = "default"
)

// defaultRelease is assumed of a seller that names none.
const defaultRelease = adcp.Line31

// releases are the AdCP releases that bear on one seller.
type releases struct {
	yardstick adcp.Line // what it is measured against
	source    ReleaseSource
	served    adcp.Line // what the catalogue came in, where that is known
	newest    adcp.Line // the highest that it advertises
}

// parseRelease reads the user's choice of release, which is zero if there is none.
func parseRelease(text string) (adcp.Line, error) {
	line := adcp.Release(text).Line()
	if text != "" && !line.IsKnown() {
		known := strings.Join(adcp.LineNames(), ", ")
		return 0, wording.Errorf("the release must be one of %s, not %q", known, wording.Clip(text, 40))
	}
	return line, nil
}

// releasesOf chooses the yardstick: the user's choice, else the release that the
// catalogue echoed, else the highest advertised.
func releasesOf(o *observe.Observation, chosen adcp.Line) releases {
	r := releases{
		newest: o.Capabilities.Echo.Line(),
		served: cmp.Or(o.Catalogue.Echo, o.Catalogue.Pinned).Line(),
	}
	if advertised := o.Capabilities.Releases; len(advertised) > 0 {
		r.newest = advertised[0].Line()
	}
	if r.served == 0 && o.Catalogue.Unpinned {
		r.served = adcp.Line30 // the last release that could neither be asked for nor echoed
	}
	switch {
	case chosen != 0:
		return r.measuredBy(chosen, releaseOption)
	case o.Catalogue.Echo != "":
		return r.measuredBy(r.served.Known(), releaseEchoed)
	case r.newest != 0:
		return r.measuredBy(r.newest.Known(), releaseAdvertised)
	case looksLikeVersion2(&o.Agent):
		return r.measuredBy(adcp.Line25, releaseInferred)
	}
	return r.measuredBy(defaultRelease, releaseDefault)
}

func (r releases) measuredBy(yardstick adcp.Line, source ReleaseSource) releases {
	r.yardstick = yardstick
	r.source = source
	return r
}

func looksLikeVersion2(agent *observe.Agent) bool {
	if majors := agent.Capabilities.Majors; len(majors) > 0 {
		return slices.Max(majors) == 2
	}
	lacksCapabilities := !agent.Capabilities.Read && agent.Tools.Complete && !agent.Tools.Has(adcp.GetCapabilities)
	return lacksCapabilities && agent.Tools.Has("list_authorized_properties")
}

func (f *facts) release() Release {
	release := Release{Source: f.source, Served: f.Catalogue.Echo, Advertised: f.Capabilities.Releases}
	if !f.isAAMP() {
		release.Yardstick = f.yardstick.String()
	}
	return release
}
