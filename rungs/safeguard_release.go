package rungs

import (
	"fmt"
	"slices"

	"rungcheck/probe/adcp"
)

var releaseSafeguard = &Rule{
	ID:    "release",
	Title: "Named release",
	Kind:  Safeguard,
	Since: adcp.Line31,
	MetWhen: "A release such as 3.1, and not only a major version, is advertised in the capabilities " +
		"and echoed with the catalogue.",
	Why:      "The ladder's fields differ between releases, so a major version does not say which to expect.",
	Citation: "AdCP docs, reference/versioning",
	Ask:      sentence("advertise adcp.supported_versions, and echo adcp_version in every reply"),
	seller:   judgeRelease,
}

func judgeRelease(c sellerCheck) Finding {
	c = c.about("the list of releases (supported_versions)")
	capabilities := &c.Capabilities
	switch {
	case !capabilities.Read && c.Tools.Has(adcp.GetCapabilities):
		return c.unseen(capabilities.Fault)
	case !capabilities.Read:
		return c.unlisted()
	case len(capabilities.Releases) == 0 && len(capabilities.Majors) > 0:
		return c.absent(capabilities.Place).noting("it names only major version %d", slices.Max(capabilities.Majors))
	case len(capabilities.Releases) == 0:
		return c.absent(capabilities.Place)
	}
	place := capabilities.Place.At("/adcp/supported_versions", fmt.Sprint(capabilities.Releases))
	advertises := say("%s advertises %s", theSeller, capabilities.Releases[0])
	switch {
	case c.Catalogue.Echo != "":
		return met(place, "%s and answered in %s", advertises, c.Catalogue.Echo)
	case len(c.Catalogue.Products) == 0:
		return unknown(reasonNotSeen, place, "%s; its echo could not be seen without a catalogue", advertises)
	}
	return unmet(ReasonAbsent, place, "%s, but its catalogue does not say which release it is in", advertises)
}
