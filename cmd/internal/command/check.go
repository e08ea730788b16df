package command

import (
	"errors"
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/scored"
	"rungcheck/cmd/internal/vet"
	"rungcheck/plaintext"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
	"rungcheck/probe/redact"
	"rungcheck/report"
	"rungcheck/rungs/live"
	"rungcheck/rungs/request"
	"rungcheck/rungs/terms"
	"rungcheck/typed"
	"rungcheck/wording"
)

func (a *app) checkCommand() *cli.Command {
	return &cli.Command{
		Name:      "check",
		Usage:     "say whether your agent may send one request, without sending it",
		ArgsUsage: "URL|FILE.har --request FILE",
		Description: `Takes the call that an agent is about to make, as {"name": …, "arguments": …},
and holds it to the buy's own terms and to your limits. It judges update_media_buy,
control_media_buy, create_media_buy and buy_products, and never sends any.

Money may be added or moved only within your threshold, and a new buy also needs
your budget. The threshold caps one change, and keeps no running total.

Exit codes: 0 send, 1 refuse (the seller would), 3 ask a person.

Examples:
  rungcheck check sales.example --token-env SELLER_TOKEN --request call.json
  rungcheck check sales.example --request - --threshold 5000 --format json
  rungcheck check buys.har --request call.json --answers answers.yaml`,
		Flags: slices.Concat(liveFlags(), []cli.Flag{
			general.text("request", "the call, from this JSON `FILE`, or - for standard input"),
			scoring.text("threshold", "the largest `AMOUNT` that one request may add or move"),
			scoring.text("budget", "the largest `AMOUNT` that the buy may come to"),
			scoring.text("total", "the total `AMOUNT` of your plan"),
			scoring.texts("product", "let money go only to the product with this `ID`; repeat for more"),
			formatFlag(report.CheckFormats()),
			outputFlag("write to this `FILE`; its extension chooses the format"),
		}),
		Action: a.check,
	}
}

func (a *app) check(c *cli.Context) error {
	call, err := a.callToCheck(c)
	if err != nil {
		return err
	}
	buyer, err := buyersLimits(c)
	if err != nil {
		return err
	}
	source, err := a.liveSource(c, c.Args().First(), func(r *probe.Request) { *r = vet.AskingAbout(call, *r) })
	if err != nil {
		return err
	}
	out, err := a.changesOutput(c, report.CheckFormats())
	if err != nil {
		return err
	}

	var decision *request.Decision
	var result scored.Result
	if source.job != nil && !call.NeedsSeller() && out.evidence == "" {
		decision = request.Judge(call, nil, observe.Buys{}, buyer)
		decision.Target = redact.URL(source.job.Request.URL)
	} else {
		result, err = source.read(c.Context)
		if err != nil {
			return err
		}
		decision, err = judgeCall(call, result, source.promises, buyer)
		if err != nil {
			return err
		}
	}
	if source.job == nil {
		a.tell("this answer is as of %s, when the evidence was saved", report.Minute(decision.ObservedAt))
	} else {
		source.job.HideCredentials(decision)
	}
	a.lower(decision.Answer.Result())
	err = a.write(out.path, func(w io.Writer) error { return out.format.WriteCheck(w, decision, out.options) })
	return both(err, a.saveLiveEvidence(out.evidence, result))
}

func (a *app) callToCheck(c *cli.Context) (*request.Request, error) {
	path := c.String("request")
	switch {
	case c.NArg() != 1 || path == "":
		return nil, errors.New("check takes one seller's address, and --request FILE; see rungcheck check --help")
	case path == "-" && c.Args().First() == "-":
		return nil, errors.New("only one of the evidence and the request can be standard input")
	}
	call, err := readInput(a, path, readCall)
	if err != nil && path == "-" {
		return nil, wording.Errorf("cannot read the request on standard input: %s", err)
	}
	return call, err
}

func readCall(r io.Reader) (*request.Request, error) {
	text, err := plaintext.Read(r, request.MaxBytes)
	if err != nil {
		return nil, err
	}
	return request.Parse(text)
}

func buyersLimits(c *cli.Context) (buyer request.Buyer, err error) {
	buyer.Threshold, err = moneyFlag(c, "threshold")
	if err != nil {
		return buyer, err
	}
	buyer.Total, err = moneyFlag(c, "total")
	return buyer, err
}

// moneyFlag returns nil for a flag that was not given.
func moneyFlag(c *cli.Context, name string) (*terms.Money, error) {
	if !c.IsSet(name) {
		return nil, nil
	}
	amount, currency, err := typed.Amount(c.String(name))
	if err != nil {
		return nil, wording.Errorf("--%s %s", name, err)
	}
	return &terms.Money{Amount: amount, Currency: terms.Currency(currency)}, nil
}

func judgeCall(
	call *request.Request, result scored.Result, signed live.Signed, buyer request.Buyer,
) (*request.Decision, error) {
	if call.BuyID() != "" && !result.Record.BuysAsked {
		return nil, live.ErrNotAsked
	}
	seller, err := live.NewSeller(result.Record, result.Options, signed)
	if err != nil {
		return nil, err
	}
	var buys observe.Buys
	if call.BuyID() != "" {
		buys = observe.RecordedBuys(result.Record)
	}
	buyer.Lines = []request.Line{lineOf(result.Options)}
	return request.Judge(call, seller, buys, buyer), nil
}

// lineOf takes the products and the budget in options that have been checked as a plan of one line.
func lineOf(options evidence.Options) request.Line {
	line := request.Line{Products: options.Products}
	if budget := options.Budget; budget != nil {
		amount, _ := terms.ParseNumber(budget.Amount)
		line.Budget = &terms.Money{Amount: amount, Currency: terms.Currency(budget.Currency)}
	}
	return line
}
