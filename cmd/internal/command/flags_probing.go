package command

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/files"
	"rungcheck/probe"
	"rungcheck/probe/observe"
)

const (
	probingCategory = "Probing"
	maxCABytes      = 4 << 20
)

// networkFlags are those of every command that reaches a seller.
func networkFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "timeout", Value: "60s", Usage: "the `TIME` allowed for one seller", Category: probingCategory},
		&cli.StringFlag{Name: "ca-file", Usage: "also trust the certificate authority in this PEM `FILE`", Category: probingCategory},
		&cli.BoolFlag{Name: "allow-private", Usage: "follow a redirect, card or listing to a private address", Category: probingCategory, DisableDefaultText: true},
	}
}

// askingFlags say what a seller is asked.
func askingFlags() []cli.Flag {
	return []cli.Flag{
		&cli.StringFlag{Name: "brief", Usage: "ask for the products that fit this `TEXT`; the seller may log it", Category: probingCategory},
		&cli.StringFlag{Name: "brand", Usage: "the advertiser's `DOMAIN`, for sellers that want one", Category: probingCategory},
		&cli.StringFlag{Name: "operator", Usage: "the agency's `DOMAIN`, with --brand", Category: probingCategory},
		&cli.BoolFlag{Name: "hygiene", Usage: "also test whether the seller's declarations hold, by reads alone", Category: probingCategory, DisableDefaultText: true},
	}
}

// governanceFlags name the buyer's governance agent, and its credentials.
func governanceFlags() []cli.Flag {
	return append(credentialFlags(governancePrefix),
		&cli.StringFlag{Name: "governance", Usage: "also read your governance agent at this `URL`, for rung 5", Category: probingCategory})
}

// sellerFlags are all that describe a probe of one seller.
func sellerFlags() []cli.Flag {
	return slices.Concat(networkFlags(), askingFlags(), governanceFlags(), credentialFlags(""), []cli.Flag{
		&cli.StringFlag{Name: "account", Usage: "your account `ID` at the seller", Category: probingCategory},
		&cli.StringFlag{Name: "protocol", Usage: "force the `PROTOCOL`: mcp, a2a or aamp", Category: probingCategory},
	})
}

// request reads whichever of the flags above a command has. The caller adds the URL.
func (a *app) request(c *cli.Context) (request probe.Request, err error) {
	request = probe.Request{
		Protocol: observe.Protocol(strings.ToLower(c.String("protocol"))),
		Brand:    c.String("brand"), Operator: c.String("operator"), Account: c.String("account"), Brief: c.String("brief"),
		Governance: c.String("governance"), Hygiene: c.Bool("hygiene"), AllowPrivate: c.Bool("allow-private"),
	}
	if c.IsSet("timeout") {
		if request.Timeout, err = time.ParseDuration(c.String("timeout")); err != nil || request.Timeout <= 0 {
			return request, errors.New("--timeout takes a length of time with its unit, such as 30s or 2m")
		}
	}
	if request.Network, err = network(c.String("ca-file")); err != nil {
		return request, err
	}
	if request.Credentials, err = a.credentials(c, ""); err != nil {
		return request, err
	}
	request.GovernanceCredentials, err = a.credentials(c, governancePrefix)
	return request, err
}

func network(caFile string) (*probe.Network, error) {
	if caFile == "" {
		return probe.NewNetwork(nil)
	}
	roots, err := files.ReadText(caFile, maxCABytes)
	if err != nil {
		return nil, err
	}
	n, err := probe.NewNetwork(append([]byte{}, roots...))
	if err != nil {
		return nil, fmt.Errorf("cannot use %s: %w", caFile, err)
	}
	return n, nil
}
