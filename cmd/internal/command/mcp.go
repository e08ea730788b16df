package command

import (
	"errors"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/mcpserver"
	"rungcheck/cmd/internal/roster"
	"rungcheck/wording"
)

func (a *app) mcpCommand() *cli.Command {
	return &cli.Command{
		Name:  "mcp",
		Usage: "let a buying agent ask before it spends, as an MCP server",
		Description: `Serves MCP on standard input and output, with the tools check_action,
check_product, score_seller and explain_rule. A model chooses the addresses, so
private ones are refused without --allow-private. Credentials and the limits on
spending come only from --sellers.

Examples:
  rungcheck mcp
  rungcheck mcp --sellers /home/me/sellers.csv`,
		Flags: append(networkFlags(),
			general.text("sellers", "take credentials, budgets and answers from the plan or list in this `FILE`")),
		Action: a.mcp,
	}
}

func (a *app) mcp(c *cli.Context) error {
	if c.NArg() > 0 {
		return errors.New("mcp takes no arguments; name a seller list with --sellers FILE")
	}
	a.browser = nil // nobody is watching
	request, err := a.request(c)
	if err != nil {
		return err
	}
	config := mcpserver.Config{
		Defaults: roster.Defaults{Request: request, Store: a.secrets()},
		Operator: terminal,
	}
	if c.IsSet("sellers") {
		config.Sellers, config.Plan, err = a.operatorsSellers(c.String("sellers"), config.Defaults)
		if err != nil {
			return err
		}
	}
	if isTerminal(a.Stdout) {
		a.tell("waiting for an MCP client on standard input; this command is for the client to start (Ctrl-C ends it)")
	}
	return mcpserver.Serve(c.Context, config, a.Stdin, a.Stdout, a.Stderr)
}

// operatorsSellers reads a list in which every row must work: a row that was skipped
// would have its seller probed as a stranger, with nobody watching.
func (a *app) operatorsSellers(path string, defaults roster.Defaults) ([]roster.Row, mcpserver.Plan, error) {
	if path == "-" {
		return nil, nil, errors.New("--sellers takes a file, since standard input is the client's")
	}
	list, lines, err := a.sources().ReadLines(path)
	if err != nil {
		return nil, nil, err
	}
	_, unusable := defaults.Jobs(list.Rows)
	if problems := listProblems(list, unusable); len(problems) > 0 {
		a.tellEach(problems)
		return nil, nil, wording.Errorf("cannot use %s; correct the rows above", path)
	}
	plan, err := mcpserver.OpenPlan(list.Rows, lines, defaults)
	if err != nil {
		return nil, nil, wording.Errorf("cannot use %s: %s", path, err)
	}
	return list.Rows, plan, nil
}
