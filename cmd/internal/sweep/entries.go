package sweep

import (
	"fmt"
	"path"
	"slices"

	"rungcheck/cmd/internal/sweepdir"
	"rungcheck/cmd/internal/vet"
	"rungcheck/probe/adcp"
	"rungcheck/probe/discovery"
	"rungcheck/probe/redact"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/wording"
)

// entry is a line of the scorecards file: a plain scorecard, and what a sweep adds to it.
type entry struct {
	*rungs.Scorecard
	additions
}

type additions struct {
	Listing report.Listing `json:"listing"`
	Stamp   stamp          `json:"stamp"`
}

// publisherEntry is a line of the publishers file.
type publisherEntry struct {
	Key      string   `json:"key"`
	Domain   string   `json:"domain"`
	Agents   []agent  `json:"agents"`
	Problems []string `json:"problems,omitempty"`
	Stamp    stamp    `json:"stamp"`
}

type agent struct {
	Key    string `json:"key"`
	Target string `json:"target"`
}

// Limits on what a listing adds to the folder.
const (
	maxBadges         = 20
	maxBadgeVersions  = 20
	maxBadgeTextBytes = 200
)

const evidenceExtension = ".har"

// evidencePath is where a job's evidence goes, from the sweep's folder.
func evidencePath(job vet.Job) string {
	return path.Join(sweepdir.EvidenceFolder, job.FileName()+evidenceExtension)
}

func listingOf(outcome vet.Outcome) report.Listing {
	given := outcome.Job.Listing
	listing := report.Listing{
		Key:       given.Key(),
		Evidence:  evidencePath(outcome.Job),
		Name:      vet.ListedName(given),
		Line:      given.Line,
		Publisher: given.Publisher,
		Note:      outcome.Note.String(),
	}
	for _, badge := range given.Badges[:min(len(given.Badges), maxBadges)] {
		listing.Badges = append(listing.Badges, badgeOf(badge, outcome.Card))
	}
	return listing
}

func badgeOf(badge discovery.Badge, card *rungs.Scorecard) report.Badge {
	shown := report.Badge{Role: wording.Clip(badge.Role, maxBadgeTextBytes)}
	for _, version := range badge.Versions[:min(len(badge.Versions), maxBadgeVersions)] {
		shown.Versions = append(shown.Versions, wording.Clip(version, maxBadgeTextBytes))
	}
	if card.Possible != 0 && card.Release.Yardstick != "" {
		shown.Note = shortfall(badge, adcp.Release(card.Release.Yardstick))
	}
	return shown
}

// shortfall says how a badge names less than the release that was scored, if it does.
func shortfall(badge discovery.Badge, scored adcp.Release) string {
	named := adcp.Releases(badge.Versions)
	switch {
	case slices.ContainsFunc(named, func(r adcp.Release) bool { return r.Line() >= scored.Line() }):
		return ""
	case len(named) > 0:
		return fmt.Sprintf("It names an older release than the %s scored here.", scored)
	default:
		return fmt.Sprintf("It names no exact release, and %s is scored here.", scored)
	}
}

func publisherEntryOf(publisher vet.Publisher) publisherEntry {
	e := publisherEntry{Key: publisher.Job.Key(), Domain: publisher.Domain}
	for _, job := range publisher.Agents {
		e.Agents = append(e.Agents, agent{Key: job.Key(), Target: redact.URL(job.Listing.URL)})
	}
	for _, problem := range publisher.Problems {
		e.Problems = append(e.Problems, publisher.Domain+": "+problem.Error())
	}
	return e
}
