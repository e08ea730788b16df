package acceptance

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"rungcheck/fixtures"
	"rungcheck/probe/identity"
)

// listedAs changes the names in a seller's list of tools, and takes calls under those names.
func listedAs(s *seller, rename func(task string) string) *seller {
	var tools []object
	tasks := map[string]string{}
	for _, tool := range s.Listing(false) {
		task := fmt.Sprint(tool["name"])
		tasks[rename(task)] = task
		tools = append(tools, with(tool, "name", rename(task)))
	}
	on(s, "tools/list", result(object{"tools": tools}))
	return on(s, "tools/call", func(w http.ResponseWriter, c *call) bool {
		task, listed := tasks[c.Tool]
		if !listed {
			return result(fixtures.Prose("Unknown tool: "+c.Tool, true))(w, c)
		}
		c.Tool = task
		return false
	})
}

func asTenant(tenant string, s *seller) trial {
	tr := of(s)
	tr.request.Credentials.Header = identity.TenantHeaders(tenant)
	return tr
}

func TestATenantChoosesAmongAGatewaysSellers(t *testing.T) {
	// Only the first prefix takes calls, so a rung shows that it was the one chosen.
	southAndNorth := func() *seller { return behindGateway(fixtures.Full(), "south___", "north___") }
	besideOwn := behindGateway(fixtures.Full(), "south___", "")
	ownCapabilities := payload(object{"supported_protocols": []string{"signals"}})
	on(besideOwn, "get_adcp_capabilities", when(func(c *call) bool {
		return !strings.Contains(string(c.Body), "south___")
	}, ownCapabilities))
	runExamples(t, []example{
		{name: "by its name", trial: asTenant("South", southAndNorth()), want: rung4},
		{name: "by its whole prefix", trial: asTenant("south___", southAndNorth()), want: rung4},
		{
			name:  "one that is not there",
			trial: asTenant("west", southAndNorth()),
			want:  want{"reason": "several_agents", "says": "as the tenant"},
		},
		{
			name:  "beside the address's own agent",
			trial: asTenant("south", besideOwn),
			want:  want{"ceiling": 4, "scope": "catalogue", "governance_enforced": "met"},
		},
		{
			name:  "with none, the address's own",
			trial: of(behindGateway(fixtures.Full(), "", "south___")),
			want:  want{"ceiling": 4, "warns": "other_sellers"},
		},
	})
}

func TestToolsUnderOtherNamesAreNotCalledAbsent(t *testing.T) {
	split := func(reads, writes string) trial {
		return of(listedAs(fixtures.Full(), func(task string) string {
			if strings.HasPrefix(task, "get_") || strings.HasPrefix(task, "list_") {
				return reads + task
			}
			return writes + task
		}))
	}
	unseen := want{"ceiling": 1, "sync_governance": "unknown", "says": "listed apart", "omits": "is not published"}
	renamed := want{"status": "protocol_error", "reason": "renamed_tools", "omits": "for credentials"}
	withSuffix := func(task string) string { return task + "_sales" }
	withHyphens := func(task string) string { return strings.ReplaceAll(task, "_", "-") }
	runExamples(t, []example{
		{name: "writes under a second prefix", trial: split("read___", "write___"), want: unseen},
		{name: "only writes under a prefix", trial: split("", "write___"), want: unseen},
		{name: "only reads under a prefix", trial: split("read___", ""), want: unseen},
		{name: "a suffix", trial: of(listedAs(fixtures.Full(), withSuffix)), want: renamed},
		{name: "hyphens", trial: of(listedAs(fixtures.Full(), withHyphens)), want: renamed},
	})
}
