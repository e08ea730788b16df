package command

import (
	"errors"
	"strings"

	"github.com/urfave/cli/v2"

	"rungcheck/probe/redact"
	"rungcheck/report"
	"rungcheck/wording"
)

// partyFlags say whose contract a schedule belongs to.
func partyFlags() []cli.Flag {
	return []cli.Flag{
		writing.text("buyer", "the buyer's legal `NAME`, for an exhibit or a schedule to sign"),
		writing.text("seller-name", "the seller's legal `NAME`, for an exhibit or a schedule to sign"),
		writing.text("reference", "the contract's `REFERENCE`, such as the insertion order's number"),
	}
}

// parties reads partyFlags, for an output that has a place for them.
func parties(c *cli.Context, out output) (named report.Parties, err error) {
	named.Buyer, err = partyFlag(c, "buyer")
	if err != nil {
		return named, err
	}
	named.Seller, err = partyFlag(c, "seller-name")
	if err != nil {
		return named, err
	}
	named.Reference, err = partyFlag(c, "reference")
	if err != nil {
		return named, err
	}
	if named != (report.Parties{}) && out.exhibit == "" && !out.format.HasSchedule() {
		return named, errors.New("--buyer, --seller-name and --reference are for a schedule; " +
			"add --exhibit FILE.zip or -o FILE.pdf")
	}
	return named, nil
}

func partyFlag(c *cli.Context, name string) (string, error) {
	text := strings.Join(strings.Fields(strings.ToValidUTF8(c.String(name), "?")), " ")
	if len(text) > report.MaxPartyBytes {
		return "", wording.Errorf("--%s may be %d bytes at most; shorten it", name, report.MaxPartyBytes)
	}
	return redact.URLsIn(text), nil
}

// checkPartiesOfSeveral refuses the flags that suit only one seller.
func (out output) checkPartiesOfSeveral() error {
	if out.parties.Seller != "" {
		return errors.New("--seller-name names one seller; for several, give each its own in a list's name column")
	}
	if out.parties != (report.Parties{}) && out.exhibit == "" {
		return errors.New("a comparison has no schedule; add --exhibit FILE.zip to make one for each seller")
	}
	return nil
}
