package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os/exec"
	"strings"
	"time"
)

// converse starts a server, has one conversation with it, and ends it.
func converse(process *exec.Cmd, talk func(io.Writer, *bufio.Reader) error) error {
	process.Stdin = nil
	in, inErr := process.StdinPipe()
	out, outErr := process.StdoutPipe()
	if err := errors.Join(inErr, outErr, process.Start()); err != nil {
		return err
	}
	err := talk(in, bufio.NewReader(out))
	_ = process.Process.Kill()
	_ = process.Wait()
	return err
}

// overMCP starts the MCP server, and has it score a seller.
func (b *bench) overMCP(address string) contender {
	c := b.rungcheck("mcp, to the first score", "mcp", "--allow-private")
	c.talk = func(in io.Writer, out *bufio.Reader) error {
		call := func(id int, method, params string) (string, error) {
			fmt.Fprintf(in, `{"jsonrpc":"2.0","id":%d,"method":%q,"params":%s}`+"\n", id, method, params)
			return out.ReadString('\n')
		}
		const hello = `{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`
		if _, err := call(1, "initialize", hello); err != nil {
			return err
		}
		reply, err := call(2, "tools/call", fmt.Sprintf(`{"name":"score_seller","arguments":{"url":%q}}`, address))
		if err == nil && !strings.Contains(reply, `"status":"scored"`) {
			return fmt.Errorf("the seller was not scored: %.300s", reply)
		}
		return err
	}
	return c
}

// inThePage starts the web page, and fetches a seller's scorecard from it.
func (b *bench) inThePage(address string) contender {
	c := b.rungcheck("ui, to the first scorecard", "ui", "--no-open", "--addr", "127.0.0.1:0")
	c.talk = func(_ io.Writer, out *bufio.Reader) error {
		origin, err := out.ReadString('\n')
		if err != nil {
			return err
		}
		response, err := http.PostForm(strings.TrimSpace(origin)+"runs", url.Values{"sellers": {address}})
		if err != nil {
			return err
		}
		return awaitScorecard(response)
	}
	return c
}

// awaitScorecard reads a page, and fetches it again until it shows a scorecard.
func awaitScorecard(response *http.Response) error {
	for range 5000 {
		page, err := io.ReadAll(response.Body)
		_ = response.Body.Close()
		if err != nil || strings.Contains(string(page), "highest you can verify") {
			return err
		}
		time.Sleep(2 * time.Millisecond)
		response, err = http.Get(response.Request.URL.String())
		if err != nil {
			return err
		}
	}
	_ = response.Body.Close()
	return errors.New("no scorecard came")
}
