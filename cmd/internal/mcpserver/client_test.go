package mcpserver_test

import (
	"bufio"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v5"
	"github.com/tidwall/gjson"

	"rungcheck/cmd/internal/command"
	"rungcheck/fixtures"
)

type object = fixtures.Object

// client talks to `rungcheck mcp` line by line. mcp-go keeps one session for the
// whole process, so tests that use it cannot run in parallel.
type client struct {
	t     *testing.T
	in    io.WriteCloser
	out   *bufio.Reader
	id    int
	tools gjson.Result
}

func connect(t *testing.T, env map[string]string, flags ...string) *client {
	t.Helper()
	stdin, in := io.Pipe()
	out, stdout := io.Pipe()
	var stderr bytes.Buffer
	exit := make(chan int)
	go func() {
		code := command.Run(
			t.Context(),
			append([]string{"mcp"}, flags...),
			command.System{
				Stdin:  stdin,
				Stdout: stdout,
				Stderr: &stderr,
				Getenv: func(name string) string { return env[name] },
			},
		)
		stdin.CloseWithError(io.ErrClosedPipe)
		stdout.Close()
		exit <- code
	}()
	t.Cleanup(func() {
		in.Close()
		_, _ = io.Copy(io.Discard, out)
		if code := <-exit; code != 0 && code != 130 {
			t.Errorf("exit %d: %s", code, &stderr)
		}
	})
	c := &client{t: t, in: in, out: bufio.NewReader(out)}
	c.send(
		"initialize",
		object{
			"protocolVersion": "2025-06-18",
			"capabilities":    object{},
			"clientInfo":      object{"name": "test", "version": "1"},
		},
	)
	c.receive()
	c.write(object{"method": "notifications/initialized"})
	c.send("tools/list", object{})
	c.tools = c.receive().Get("result.tools")
	return c
}

func (c *client) write(message object) {
	c.t.Helper()
	message["jsonrpc"] = "2.0"
	if _, err := c.in.Write(append(fixtures.Encode(message), '\n')); err != nil {
		c.t.Fatal(err)
	}
}

func (c *client) send(method string, params object) int {
	c.t.Helper()
	c.id++
	c.write(object{"id": c.id, "method": method, "params": params})
	return c.id
}

func (c *client) receive() gjson.Result {
	c.t.Helper()
	line, err := c.out.ReadString('\n')
	if err != nil || !gjson.Valid(line) || gjson.Get(line, "jsonrpc").Str != "2.0" {
		c.t.Fatalf("standard output has %q, which is not protocol (%v)", line, err)
	}
	return gjson.Parse(line)
}

func (c *client) result(tool string, arguments object) gjson.Result {
	c.t.Helper()
	c.send("tools/call", object{"name": tool, "arguments": arguments})
	return c.receive().Get("result")
}

// call returns a tool's structured result, once it has been held to the tool's output schema.
func (c *client) call(tool string, arguments object) gjson.Result {
	c.t.Helper()
	result := c.result(tool, arguments)
	if result.Get("isError").Bool() {
		c.t.Fatalf("%s failed: %s", tool, result)
	}
	structured := result.Get("structuredContent")
	schema := jsonschema.MustCompileString("output.json", c.tools.Get(`#(name=="`+tool+`").outputSchema`).Raw)
	if err := schema.Validate(structured.Value()); err != nil {
		c.t.Fatalf("%s breaks its schema: %v\n%s", tool, err, structured)
	}
	return structured
}

// refusal returns the message of a call that must fail.
func (c *client) refusal(tool string, arguments object) string {
	c.t.Helper()
	result := c.result(tool, arguments)
	if !result.Get("isError").Bool() || result.Get("structuredContent").Exists() {
		c.t.Fatalf("%s %v: want an error and no structured content, got %s", tool, arguments, result)
	}
	return result.Get("content.0.text").Str
}

func writeFile(t *testing.T, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
