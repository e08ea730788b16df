package command

import (
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"rungcheck/probe"
	"rungcheck/probe/observe"
	"rungcheck/wording"
)

const maxCABytes = 4 << 20

// networkFlags are those of every command that reaches a seller.
func networkFlags() []cli.Flag {
	timeout := probing.text("timeout", "the `TIME` allowed for one seller")
	timeout.Value = "60s"
	return []cli.Flag{
		timeout,
		probing.text("ca-file", "also trust the certificate authority in this PEM `FILE`"),
		probing.toggle("allow-private", "follow a redirect, card or listing to a private address"),
	}
}

// askingFlags say what a seller is asked.
func askingFlags() []cli.Flag {
	return []cli.Flag{
		probing.text("brief", "ask for the products that fit this `TEXT`; the seller may log it"),
		probing.text("brand", "the advertiser's `DOMAIN`, for sellers that want one"),
		probing.text("operator", "the agency's `DOMAIN`, with --brand"),
		newAccountFlag(),
		probing.toggle("hygiene", "also test whether the seller's declarations hold, by reads alone"),
	}
}

func newAccountFlag() cli.Flag {
	return probing.toggle("allow-new-account", "if a seller insists, let it open an account for the brand and operator")
}

// governanceFlags name the buyer's governance agent, and its credentials.
func governanceFlags() []cli.Flag {
	return append(credentialFlags(governancePrefix),
		probing.text("governance", "also read your governance agent at this `URL`, for rung 5"))
}

// sellerFlags are all that describe a probe of one seller.
func sellerFlags() []cli.Flag {
	return slices.Concat(networkFlags(), askingFlags(), governanceFlags(), credentialFlags(""), []cli.Flag{
		probing.text("account", "your account `ID` at the seller"),
		probing.text("protocol", "force the `PROTOCOL`: mcp, a2a or aamp"),
	})
}

// request reads whichever of the flags above a command has. The caller adds the URL.
func (a *app) request(c *cli.Context) (request probe.Request, err error) {
	request = probe.Request{
		Protocol:        observe.Protocol(strings.ToLower(c.String("protocol"))),
		Brand:           c.String("brand"),
		Operator:        c.String("operator"),
		Account:         c.String("account"),
		Brief:           c.String("brief"),
		Governance:      c.String("governance"),
		AllowNewAccount: c.Bool("allow-new-account"),
		Hygiene:         c.Bool("hygiene"),
		AllowPrivate:    c.Bool("allow-private"),
	}
	request.Timeout, err = timeout(c)
	if err != nil {
		return request, err
	}
	request.Network, err = a.network(c.String("ca-file"))
	if err != nil {
		return request, err
	}
	request.Credentials, err = a.credentials(c, "")
	if err != nil {
		return request, err
	}
	request.GovernanceCredentials, err = a.credentials(c, governancePrefix)
	return request, err
}

// timeout returns 0 for the default.
func timeout(c *cli.Context) (time.Duration, error) {
	if !c.IsSet("timeout") {
		return 0, nil
	}
	allowed, err := time.ParseDuration(c.String("timeout"))
	if err != nil || allowed <= 0 {
		return 0, errors.New("--timeout takes a length of time with its unit, such as 30s or 2m")
	}
	return allowed, nil
}

func (a *app) network(caFile string) (*probe.Network, error) {
	if caFile == "" {
		return probe.NewNetwork(nil)
	}
	roots, err := a.inputs.ReadText(caFile, maxCABytes)
	if err != nil {
		return nil, err
	}
	network, err := probe.NewNetwork([]byte(roots)) // not nil, even for an empty file
	if err != nil {
		return nil, wording.Errorf("cannot use %s: %s", caFile, err)
	}
	return network, nil
}
