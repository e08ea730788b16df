package main

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"os"
	"strings"
	"time"
)

// pauseRequest is a call that the first buy allows.
const pauseRequest = `{"name":"update_media_buy","arguments":{"idempotency_key":"bench-0000-0000-0001",` +
	`"account":{"account_id":"` + account + `"},"media_buy_id":"` + firstBuy + `","revision":3,"paused":true}}`

// mcpClient talks to the MCP server, one call at a time.
type mcpClient struct {
	in    io.Writer
	out   *bufio.Reader
	calls int
}

func connect(in io.Writer, out *bufio.Reader) (*mcpClient, error) {
	const hello = `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`
	client := &mcpClient{in: in, out: out}
	return client, client.call("initialize", hello, `"result"`)
}

// call fails unless the reply holds the wanted text.
func (c *mcpClient) call(method, params, wanted string) error {
	c.calls++
	fmt.Fprintf(c.in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", c.calls, method, params)
	reply, err := c.out.ReadString('\n')
	if err == nil && !strings.Contains(reply, wanted) {
		return fmt.Errorf("the reply lacks %s: %.1000s", wanted, reply)
	}
	return err
}

func (c *mcpClient) useTool(name, arguments, wanted string) error {
	return c.call("tools/call", fmt.Sprintf(`{"name":%q,"arguments":%s}`, name, arguments), wanted)
}

// scoreOverMCP starts the MCP server, and has it score a seller.
func (b *bench) scoreOverMCP(address string) contender {
	c := b.rungcheck("mcp, to the first score", "mcp", "--allow-private")
	c.talk = func(in io.Writer, out *bufio.Reader) error {
		client, err := connect(in, out)
		if err != nil {
			return err
		}
		return client.useTool("score_seller", fmt.Sprintf(`{"url":%q}`, address), `"status":"scored"`)
	}
	return c
}

// timeChecks has one MCP server check a request again and again. It returns the time of
// the first check, and the median of the rest.
func (b *bench) timeChecks(address string) (first, repeated time.Duration, err error) {
	const checks = 10
	list := fmt.Sprintf("url,token_env,account\n%s,%s,%s\n", address, tokenVariable, account)
	if err := os.WriteFile(b.path("sellers.csv"), []byte(list), 0o600); err != nil {
		return 0, 0, err
	}
	arguments := fmt.Sprintf(`{"url":%q,"request":%s}`, address, pauseRequest)
	var taken []time.Duration
	server := b.rungcheck("check_action", "mcp", "--allow-private", "--sellers", "sellers.csv")
	server.talk = func(in io.Writer, out *bufio.Reader) error {
		client, err := connect(in, out)
		for err == nil && len(taken) < checks {
			started := time.Now()
			err = client.useTool("check_action", arguments, `"meaning":"You may send`)
			taken = append(taken, time.Since(started))
		}
		return err
	}
	if err := b.prepare(server); err != nil {
		return 0, 0, err
	}
	return taken[0], median(taken[1:]), nil
}

func (b *bench) repeatedChecks() error {
	rows := []string{"\tThe first\tEach later one\tWith 100 ms a reply"}
	for _, s := range []shape{small, large} {
		// The distant seller goes first, so that its replies are encoded before the first check is timed.
		_, distant, err := b.timeChecks(b.address(s, distantDelay))
		if err != nil {
			return err
		}
		first, near, err := b.timeChecks(b.address(s, 0))
		if err != nil {
			return err
		}
		const format = "%s\t%.3f s\t%.4f s\t%.3f s"
		rows = append(rows, fmt.Sprintf(format, s.name, first.Seconds(), near.Seconds(), distant.Seconds()))
		trips := math.Round(tripsBetween(near, distant))
		b.hold("A repeated check, "+s.name+": round trips", trips, atMost(1, plainCount))
	}
	table("check_action, in one MCP server", rows)
	return nil
}
