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
	defer func() { _, _ = process.Process.Kill(), process.Wait() }()
	return talk(in, bufio.NewReader(out))
}

// overMCP starts the MCP server, and has it score a seller.
func (b *bench) overMCP(address string) contender {
	c := b.rungcheck("mcp, to the first score", "mcp", "--allow-private")
	c.talk = func(in io.Writer, out *bufio.Reader) (err error) {
		var reply string
		for _, request := range []string{
			`"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`,
			`"tools/call","params":{"name":"score_seller","arguments":{"url":"` + address + `"}}`,
		} {
			fmt.Fprintf(in, `{"jsonrpc":"2.0","id":%d,"method":%s}`+"\n", len(request), request)
			if reply, err = out.ReadString('\n'); err != nil {
				return err
			}
		}
		if !strings.Contains(reply, `"status":"scored"`) {
			return fmt.Errorf("the seller was not scored: %.300s", reply)
		}
		return nil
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
		for tries := 0; err == nil && tries < 5000; tries++ {
			page, _ := io.ReadAll(response.Body)
			if _ = response.Body.Close(); strings.Contains(string(page), "highest you can verify") {
				return nil
			}
			time.Sleep(2 * time.Millisecond)
			response, err = http.Get(response.Request.URL.String())
		}
		return errors.Join(errors.New("no scorecard came"), err)
	}
	return c
}
