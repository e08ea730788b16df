package command

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/plandir"
	"rungcheck/cmd/internal/planner"
	"rungcheck/cmd/internal/roster"
	"rungcheck/probe/discovery"
	"rungcheck/report"
	"rungcheck/rungs"
	"rungcheck/rungs/plan"
	"rungcheck/rungs/terms"
	"rungcheck/typed"
	"rungcheck/wording"
)

const planning category = "Planning"

func planFlags() []cli.Flag {
	minRung := scoring.number("min-rung", "exit 0 only if every line has this `RUNG` (1 to 5)", 0)
	minRung.DefaultText = "none"
	return slices.Concat(networkFlags(), askingFlags(), governanceFlags(), []cli.Flag{
		planning.toggle("demo", "check an invented plan, with no seller at hand"),
		planning.toggle("template", "write a blank plan to fill in, as FILE.xlsx or FILE.csv"),
		planning.text("out", "keep the work in this `FOLDER`"),
		planning.toggle("offline", "score the evidence in the folder, and ask no seller"),
		planning.toggle("buys", "also read your live buys, and add them to their lines"),
		planning.toggle("exhibits", "put an exhibit to sign in each seller's folder"),
		planning.text("buyer", "the buyer's legal `NAME`, for the exhibits"),
		planning.text("reference", "the contracts' `REFERENCE`, for the exhibits"),
		planning.text("sync-plans", "draft a sync_plans request for your governance agent in this `FILE`"),
		planning.texts("threshold",
			"in that draft, the `AMOUNT` that one change may move; repeat it for each currency, or give unlimited"),
		minRung,
		scoring.number("unnoticed-days", "the `DAYS` until someone notices a mistake", rungs.DefaultUnnoticedDays),
		formatFlag(report.PlanFormats()),
		outputFlag("write the report to this `FILE`; its extension chooses the format"),
		verboseFlag("show every request and open question in the terminal"),
		writing.text("font", "a TrueType `FILE` for characters that the PDF's own font lacks, such as Korean"),
	})
}

// defaultColumns are the flags that fill a column wherever a line leaves it blank.
var defaultColumns = []string{"brand", "operator", "brief", "governance"}

// planChecking reads the flags that say how to probe.
func (a *app) planChecking(c *cli.Context) (planner.Checking, error) {
	request, err := a.request(c)
	if err != nil {
		return planner.Checking{}, err
	}
	if err := (roster.Defaults{Request: request}).Check(); err != nil {
		return planner.Checking{}, err
	}
	switch {
	case request.Governance == "" && request.GovernanceCredentials.Secret():
		err = errors.New("the governance agent's credentials go only to an address that you give; add --governance URL")
	case c.Int("unnoticed-days") < 0:
		err = errors.New("--unnoticed-days cannot be negative")
	}
	request.Buys = c.Bool("buys")
	request.Brief = "" // it is each line's own, by way of the plan's defaults
	addresses := planner.Addresses{}
	addresses.Remember(discovery.Cells{"governance": request.Governance})
	return planner.Checking{Request: request, Store: a.secrets(), Addresses: addresses}, err
}

// applyFlags puts into a plan the flags that decide its result, so that a later run gives the same.
func applyFlags(c *cli.Context, manifest *plandir.Manifest) {
	if manifest.Defaults == nil {
		manifest.Defaults = discovery.Cells{}
	}
	for _, column := range defaultColumns {
		if c.IsSet(column) && !c.Bool("offline") {
			manifest.Defaults[column] = c.String(column)
		}
	}
	if c.IsSet("unnoticed-days") {
		manifest.UnnoticedDays = new(c.Int("unnoticed-days"))
	}
}

// checkOfflineFlags refuses a flag that would put another question to the sellers, since the
// saved evidence cannot answer it. A brand that the plan lacks may still go on a draft.
func checkOfflineFlags(c *cli.Context, manifest *plandir.Manifest) error {
	if !c.Bool("offline") {
		return nil
	}
	given := discovery.Cells{}
	for _, column := range defaultColumns {
		given[column] = c.String(column)
	}
	given = discovery.WithoutSecrets(given)
	for _, column := range defaultColumns {
		saved := manifest.Defaults[column]
		isForDraft := column == "brand" && saved == "" && c.IsSet("sync-plans")
		if c.IsSet(column) && given[column] != saved && !isForDraft {
			return wording.Errorf("the folder's evidence was not gathered with that --%s; "+
				"leave out --offline to check the sellers with it", column)
		}
	}
	return nil
}

func askedThreshold(c *cli.Context) (plan.Asked, error) {
	var asked plan.Asked
	if c.IsSet("threshold") && !c.IsSet("sync-plans") {
		return asked, errors.New("--threshold is for the draft to your governance agent; add --sync-plans FILE")
	}
	for _, text := range c.StringSlice("threshold") {
		if strings.EqualFold(text, "unlimited") {
			asked.Unlimited = true
			continue
		}
		amount, currency, err := typed.Amount(text)
		if err != nil {
			return asked, wording.Errorf("--threshold %s", err)
		}
		money := terms.Money{Amount: amount, Currency: terms.Currency(currency)}
		sameCurrency := func(given terms.Money) bool { return given.Currency == money.Currency }
		if slices.ContainsFunc(asked.Amounts, sameCurrency) {
			return asked, errors.New("--threshold is given twice for one currency; give each its own, as in '5000 USD'")
		}
		asked.Amounts = append(asked.Amounts, money)
	}
	return asked, nil
}

// planOutput reads the flags that say what to write. Its files are checked later, once the inputs are known.
func (a *app) planOutput(c *cli.Context) (out output, err error) {
	out = output{options: a.reportOptions(c), path: outputPath(c)}
	out.format, err = report.ChoosePlanFormat(c.String("format"), out.path)
	if err != nil {
		return out, err
	}
	out.options.Reader = planReader()
	if out.format.Name == "json" {
		out.options.Reader = wording.Plain
	}
	var rungErr, buyerErr, referenceErr, fontErr error
	out.minRung, rungErr = minRung(c)
	out.parties.Buyer, buyerErr = partyFlag(c, "buyer")
	out.parties.Reference, referenceErr = partyFlag(c, "reference")
	out.options.Font, fontErr = a.font(c)
	switch {
	case out.parties != (report.Parties{}) && !c.Bool("exhibits"):
		err = errors.New("--buyer and --reference are for the exhibits; add --exhibits")
	case c.IsSet("font") && out.format.Name != "pdf" && !c.Bool("exhibits"):
		err = errors.New("--font is for a PDF; add -o FILE.pdf or --exhibits")
	case c.IsSet("sync-plans") && (c.String("sync-plans") == "" || c.String("sync-plans") == "-"):
		err = errors.New("--sync-plans takes a file's name, such as draft.json")
	}
	return out, cmp.Or(out.format.Suits(out.options), rungErr, buyerErr, referenceErr, fontErr, err)
}
