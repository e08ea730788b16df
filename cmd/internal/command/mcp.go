package command

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/mcpserver"
	"rungcheck/cmd/internal/sweep"
	"rungcheck/cmd/internal/vet"
	"rungcheck/probe/discovery"
)

func (a *app) mcpCommand() *cli.Command {
	return &cli.Command{
		Name: "mcp", Usage: "let a buying agent ask before it spends, as an MCP server",
		Description: `Serves MCP on standard input and output, with the tools score_seller,
check_product and explain_rule. A model chooses the addresses, so private ones
are refused without --allow-private, and credentials come only from --sellers.

Examples:
  rungcheck mcp
  rungcheck mcp --sellers /home/me/sellers.csv`,
		Flags: append(networkFlags(),
			&cli.StringFlag{Name: "sellers", Usage: "take tokens, brands and answers from the seller list in this `FILE`"}),
		Action: func(c *cli.Context) error {
			if c.NArg() > 0 {
				return errors.New("mcp takes no arguments; name a seller list with --sellers FILE")
			}
			defaults, err := a.request(c)
			if err != nil {
				return err
			}
			config := mcpserver.Config{List: vet.List{Request: defaults, Getenv: a.Getenv}}
			if c.IsSet("sellers") {
				if config.Sellers, err = a.operatorsSellers(c.String("sellers"), config.List); err != nil {
					return err
				}
			}
			if _, isTerminal := terminalWidth(a.Stdout); isTerminal {
				a.tell("waiting for an MCP client on standard input; this command is for the client to start (Ctrl-C ends it)")
			}
			return mcpserver.Serve(c.Context, config, a.Stdin, a.Stdout, a.Stderr)
		},
	}
}

// operatorsSellers reads a list in which every row must work: a row that was skipped
// would have its seller probed as a stranger, with nobody watching.
func (a *app) operatorsSellers(path string, list vet.List) ([]discovery.Listing, error) {
	read, err := sweep.ReadList(path, strings.NewReader("")) // standard input is the client's
	if err != nil {
		return nil, err
	}
	_, unusable := list.Jobs(read.Sellers)
	if problems := problemLines(read.Problems, unusable); len(problems) > 0 {
		a.tellOfList(problems, nil)
		return nil, fmt.Errorf("cannot use %s; correct the rows above", path)
	}
	return read.Sellers, nil
}
