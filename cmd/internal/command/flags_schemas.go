package command

import (
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"rungcheck/rungs/drift"
)

func schemasFlag() cli.Flag {
	return &cli.StringFlag{Name: "schemas", Usage: "also validate replies in full, against the official schemas in this `FOLDER`", Category: scoringCategory}
}

// openSchemas returns the bundle that --schemas names, or nil.
func openSchemas(c *cli.Context) (*drift.Bundle, error) {
	if !c.IsSet("schemas") {
		return nil, nil
	}
	bundle, err := drift.Open(os.DirFS(c.String("schemas")))
	if err != nil {
		return nil, fmt.Errorf("cannot use --schemas %s: %w", c.String("schemas"), err)
	}
	return bundle, nil
}
