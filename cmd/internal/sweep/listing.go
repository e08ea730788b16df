package sweep

import (
	"fmt"
	"path"
	"slices"

	"rungcheck/cmd/internal/vet"
	"rungcheck/probe/adcp"
	"rungcheck/probe/discovery"
	"rungcheck/probe/redact"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/wording"
)

// entry is a line of the scorecards file: a plain scorecard, and one more member.
type entry struct {
	*rungs.Scorecard
	added
}

type added struct {
	Listing report.Listing `json:"listing"`
}

// publisherEntry is a line of the publishers file.
type publisherEntry struct {
	Key      string   `json:"key"`
	Domain   string   `json:"domain"`
	Agents   []agent  `json:"agents"`
	Problems []string `json:"problems,omitempty"`
}

type agent struct {
	Key    string `json:"key"`
	Target string `json:"target"`
}

// maxListed bounds each piece of text that a listing adds to the folder.
const maxListed = 200

func evidencePath(job *vet.Job) string { return path.Join(EvidenceFolder, job.FileName()+".har") }

func listingOf(job *vet.Job, card *rungs.Scorecard) report.Listing {
	l := job.Listing
	listing := report.Listing{Key: l.Key(), Evidence: evidencePath(job), Name: job.Name(), Line: l.Line, Publisher: l.Publisher, Note: job.Note}
	for _, badge := range l.Badges[:min(len(l.Badges), 20)] {
		shown := report.Badge{Role: wording.Clip(badge.Role, maxListed)}
		for _, version := range badge.Versions[:min(len(badge.Versions), 20)] {
			shown.Versions = append(shown.Versions, wording.Clip(version, maxListed))
		}
		if card.Possible != 0 && card.Release.Yardstick != "" {
			shown.Note = shortfall(badge, adcp.Release(card.Release.Yardstick))
		}
		listing.Badges = append(listing.Badges, shown)
	}
	return listing
}

// shortfall says how a badge names less than the release that was scored, if it does.
func shortfall(badge discovery.Badge, scored adcp.Release) string {
	named := adcp.Releases(badge.Versions)
	switch {
	case slices.ContainsFunc(named, func(r adcp.Release) bool { return r.Line() >= scored.Line() }):
		return ""
	case len(named) > 0:
		return fmt.Sprintf("It names an older release than the %s scored here.", scored)
	}
	return fmt.Sprintf("It names no exact release, and %s is scored here.", scored)
}

func publisherEntryOf(publisher vet.Publisher) publisherEntry {
	p := publisherEntry{Key: publisher.Job.Listing.Key(), Domain: publisher.Domain}
	for _, job := range publisher.Agents {
		p.Agents = append(p.Agents, agent{job.Listing.Key(), redact.URL(job.Listing.URL)})
	}
	for _, problem := range publisher.Problems {
		p.Problems = append(p.Problems, publisher.Domain+": "+problem.Error())
	}
	return p
}

func governanceAgents(listings []discovery.Listing) (agents []report.GovernanceAgent) {
	for _, l := range listings {
		agents = append(agents, report.GovernanceAgent{Name: vet.Job{Listing: l}.Name(), URL: redact.URL(l.URL)})
	}
	return agents
}
