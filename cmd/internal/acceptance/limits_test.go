//go:build unix

package acceptance

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"

	"rungcheck/fixtures"
	"rungcheck/rungs"
)

// These tests run the built program, because a limit on memory is a limit on the process.

func buildProgram(t *testing.T) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "rungcheck")
	build := exec.CommandContext(t.Context(), "go", "build", "-o", program, "rungcheck/cmd/rungcheck")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return program
}

// peakMemory polls a running process on Linux. Its rusage would not do: that
// starts from the size of this test process, which holds the hostile replies.
func peakMemory(pid int, done <-chan struct{}) (mebibytes int) {
	for {
		status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
		if _, rest, ok := strings.Cut(string(status), "VmHWM:"); ok {
			var kibibytes int
			_, _ = fmt.Sscan(rest, &kibibytes)
			mebibytes = max(mebibytes, kibibytes>>10)
		}
		select {
		case <-done:
			return mebibytes
		case <-time.After(2 * time.Millisecond):
		}
	}
}

// endless writes a head and then a chunk again and again, until the caller hangs up or 1 GiB is sent.
func endless(contentType, head, chunk string, pause time.Duration) answer {
	return func(w http.ResponseWriter, c *call) bool {
		w.Header().Set("Content-Type", contentType)
		_, err := io.WriteString(w, head)
		for sent := 0; err == nil && c.Context().Err() == nil && sent < 1<<30; sent += len(chunk) {
			_, err = io.WriteString(w, chunk)
			if pause > 0 {
				_ = http.NewResponseController(w).Flush()
				time.Sleep(pause)
			}
		}
		return true
	}
}

// raw answers with a payload that is given as JSON text.
func raw(text func(*call) string) answer {
	return func(w http.ResponseWriter, c *call) bool {
		body := `{"jsonrpc":"2.0","id":` + string(c.ID) + `,"result":{"structuredContent":` + text(c) + `}}`
		return status(200, body, "Content-Type", "application/json")(w, c)
	}
}

func products(list string) answer {
	return raw(func(*call) string { return `{"products":[` + list + `]}` })
}

func bomb(w http.ResponseWriter, c *call) bool {
	var member bytes.Buffer
	zipper := gzip.NewWriter(&member)
	_, _ = zipper.Write(bytes.Repeat([]byte(" "), 4<<20))
	_ = zipper.Close()
	w.Header().Set("Content-Encoding", "gzip")
	return endless("application/json", "", member.String(), 0)(w, c)
}

func createSchema(schema object) *seller {
	return full(func(s *seller) { s.Tool("create_media_buy").Schema = schema })
}

func fanOut() object {
	definitions := object{}
	for i := range 3000 {
		next := object{"$ref": fmt.Sprint("#/$defs/d", i+1)}
		definitions[fmt.Sprint("d", i)] = object{"allOf": []object{next, next, next}}
	}
	return object{"properties": object{"a": object{}, "b": object{}}, "$ref": "#/$defs/d0", "$defs": definitions}
}

func TestHostileSellers(t *testing.T) {
	program := buildProgram(t)
	catalogue := func(reply answer) *seller {
		return on(fixtures.Full(), "get_products", reply)
	}
	pages := func(size, padding int) *seller {
		return catalogue(raw(func(c *call) string {
			list := make([]string, size)
			for i := range list {
				list[i] = fmt.Sprintf(`{"product_id":"p%d-%d","description":"%s"}`, c.Earlier, i,
					strings.Repeat("x", padding))
			}
			return fmt.Sprintf(`{"products":[%s],"pagination":{"has_more":true,"cursor":"c%d"}}`,
				strings.Join(list, ","), c.Earlier)
		}))
	}
	const stream = "text/event-stream"
	const document = "application/json"
	cut := want{"status": "scored", "partial": true}
	pastLimit := want{"status": "protocol_error", "reason": "past_limit"}
	timedOut := want{"status": "unreachable", "reason": "timeout"}
	for _, tc := range []struct {
		name    string
		seller  func() *seller
		timeout string
		want    want
	}{
		{"silence", func() *seller { return on(fixtures.Full(), "", hang) }, "300ms", timedOut},
		{
			"a drip-fed body",
			func() *seller { return catalogue(endless(document, "{", " ", 20*time.Millisecond)) },
			"1500ms",
			timedOut,
		},
		{
			"a drip-fed stream",
			func() *seller { return catalogue(endless(stream, "", ": ping\n\n", 20*time.Millisecond)) },
			"1500ms",
			timedOut,
		},
		{
			"a legacy stream that never answers",
			func() *seller { return on(over(fixtures.LegacySSE), "get_products", status(202, "")) },
			"1500ms",
			timedOut,
		},
		{
			"an endless body",
			func() *seller { return catalogue(endless(document, `{"a":"`, strings.Repeat("x", 1<<16), 0)) },
			"60s",
			pastLimit,
		},
		{
			"an endless event",
			func() *seller { return catalogue(endless(stream, "", strings.Repeat("data: x\n", 1<<13), 0)) },
			"60s",
			pastLimit,
		},
		{
			"endless events",
			func() *seller { return catalogue(endless(stream, "", strings.Repeat("data: {}\n\n", 1<<10), 0)) },
			"60s",
			pastLimit,
		},
		{"a compression bomb", func() *seller { return catalogue(bomb) }, "60s", pastLimit},
		{
			"a bomb for every call",
			func() *seller { return on(on(fixtures.Full(), "tools/list", bomb), "tools/call", bomb) },
			"60s",
			pastLimit,
		},
		{
			"deep nesting",
			func() *seller { return catalogue(products(strings.Repeat("[", 1e6) + strings.Repeat("]", 1e6))) },
			"60s",
			pastLimit,
		},
		{"endless cursors", func() *seller { return pages(1, 0) }, "60s", cut},
		{"endless large pages", func() *seller { return pages(100, 100_000) }, "60s", cut},
		{"endless pages of one product repeated", func() *seller {
			return catalogue(raw(func(c *call) string {
				const page = `{"products":[%s{"product_id":"p%d"}],"pagination":{"has_more":true,"cursor":"c%[2]d"}}`
				return fmt.Sprintf(page, strings.Repeat("{},", 24_000), c.Earlier)
			}))
		}, "60s", cut},
		{"endless huge pages", func() *seller { return pages(1000, 60_000) }, "60s", cut},
		{"endless empty pages", func() *seller { return pages(0, 0) }, "60s", want{"status": "no_products"}},
		{"endless pages of tools", func() *seller {
			return on(fixtures.Full(), "tools/list", func(w http.ResponseWriter, c *call) bool {
				return result(object{
					"tools":      []object{{"name": fmt.Sprint("t", c.Earlier)}},
					"nextCursor": fmt.Sprint(c.Earlier),
				})(w, c)
			})
		}, "60s", want{"status": "scored", "sync_governance": "unknown"}},
		{"a million products", func() *seller { return pages(1_000_000, 0) }, "60s", cut},
		{
			"1e9999999",
			func() *seller { return fee(object{"type": "fixed_fee", "amount": json.Number("1e9999999")}) },
			"60s",
			want{"ceiling": 3, "cancellation_policy": "unmet/invalid"},
		},
		{"1e9999999 elsewhere", func() *seller { return product("floor", json.Number("1e9999999")) }, "60s", rung4},
		{"a ref cycle", func() *seller {
			return createSchema(object{
				"$ref": "#/$defs/a",
				"$defs": object{
					"a": object{
						"allOf":      []object{{"$ref": "#"}},
						"properties": object{"paused": object{"$ref": "#/$defs/a"}, "b": true},
					},
				},
			})
		}, "60s", want{"paused": "met"}},
		{
			"ref fan-out",
			func() *seller { return createSchema(fanOut()) },
			"60s",
			want{"paused": "unknown/hidden_schema"},
		},
		{"10,000 real products", func() *seller {
			return full(func(s *seller) {
				s.Products = fixtures.ManyProducts(10_000)
				s.PageSize = 50
			})
		}, "60s", want{"products": 10_000, "partial": false}},
		{"25,000 products with their own terms", func() *seller {
			return full(func(s *seller) {
				for i := range 24_999 {
					s.Products = append(s.Products,
						with(fixtures.FullProduct(fmt.Sprint("p", i), ""), "cancellation_policy",
							fixtures.Policy(i+1, object{"type": "fixed_fee", "amount": i})))
				}
			})
		}, "60s", want{"products": 25_000, "ceiling": 4}},
		{"a 2.3 MB tool list", func() *seller {
			return full(func(s *seller) {
				s.Tool("create_media_buy").Schema["description"] = strings.Repeat("long ", 460_000)
			})
		}, "60s", rung4},
	} {
		t.Run(tc.name, func(t *testing.T) {
			server := fixtures.Start(t, tc.seller())
			folder := t.TempDir()
			command := exec.CommandContext(t.Context(), program, "probe", server.URL, "--timeout", tc.timeout, "-o",
				filepath.Join(folder, "card.json"), "--evidence", os.DevNull)
			var stderr bytes.Buffer
			command.Stderr = &stderr
			if err := command.Start(); err != nil {
				t.Fatal(err)
			}
			done := make(chan struct{})
			go func() { _ = command.Wait(); close(done) }()
			peak := peakMemory(command.Process.Pid, done)
			t.Logf("peak memory %d MiB", peak)
			if peak >= 256 || peak == 0 && runtime.GOOS == "linux" {
				t.Errorf("the peak memory was %d MiB", peak)
			}
			saved, err := os.Open(filepath.Join(folder, "card.json"))
			if err != nil {
				t.Fatal(err, stderr.String())
			}
			defer saved.Close()
			next, stop := iter.Pull2(rungs.ReadScorecards(saved))
			defer stop()
			card, err, _ := next()
			if card == nil {
				t.Fatal("no scorecard: ", err)
			}
			outcome{Scorecard: card, server: server}.check(t, tc.want)
		})
	}
}

func TestCtrlCStopsAProbeThatWouldWaitAnHour(t *testing.T) {
	program := buildProgram(t)
	asked := make(chan struct{})
	server := fixtures.Start(t, on(fixtures.Full(), "get_products", func(w http.ResponseWriter, c *call) bool {
		close(asked)
		return hang(w, c)
	}))
	command := exec.CommandContext(t.Context(), program, "probe", server.URL, "--timeout", "1h")
	var stdout bytes.Buffer
	command.Stdout = &stdout
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	<-asked
	_ = command.Process.Signal(syscall.SIGINT)
	_ = command.Wait()
	if command.ProcessState.ExitCode() != 130 || stdout.Len() > 0 {
		t.Errorf("exit %d, with output %q", command.ProcessState.ExitCode(), stdout.String())
	}
}

func TestTheSystemsProxyIsUsed(t *testing.T) {
	program := buildProgram(t)
	proxy := fixtures.Start(t, on(fixtures.Full(), "", status(http.StatusForbidden, "")))
	command := exec.CommandContext(t.Context(), program, "probe", "https://sales.example/mcp", "--format", "json")
	command.Env = []string{"HTTPS_PROXY=" + proxy.Origin}
	out, _ := command.Output()
	calls := proxy.Calls()
	tunnelled := len(calls) > 0 && calls[0].Method == http.MethodConnect && calls[0].Host == "sales.example:443"
	if !tunnelled || !bytes.Contains(out, []byte(`"unreachable"`)) {
		t.Errorf("the proxy got %v, and the result was %s", calls, out)
	}
}
