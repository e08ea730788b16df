package acceptance

import (
	"context"
	"encoding/json"
	"iter"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"rungcheck/fixtures"
	"rungcheck/probe"
)

// These sellers are served by the protocols' own Go libraries, which do not share our fixtures' mistakes.

func probeHandler(t *testing.T, handler http.Handler, path string) outcome {
	t.Helper()
	host := httptest.NewServer(handler)
	t.Cleanup(host.Close)
	return trial{seller: fixtures.Full(), request: probe.Request{URL: host.URL + path}}.run(t)
}

func TestSellersOnMCPGo(t *testing.T) {
	data := fixtures.Full()
	data.Tool("get_products").Properties()["buying_mode"] = object{"type": "string", "x-mcp-header": "Mode"}
	agent := server.NewMCPServer(data.Name, "1.0.0", server.WithPaginationLimit(3))
	for _, tool := range data.Tools {
		agent.AddTool(mcp.NewToolWithRawSchema(tool.Name, "", fixtures.Encode(tool.Schema)),
			func(_ context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
				return mcp.NewToolResultStructuredOnly(data.Answer(tool.Name, request.GetArguments())), nil
			})
	}
	probeHandler(t, server.NewStreamableHTTPServer(agent), "/mcp").check(t,
		want{"ceiling": 4, "transport": "Streamable HTTP"})
	probeHandler(t, server.NewSSEServer(agent), "").check(t, want{"ceiling": 4, "transport": "HTTP+SSE"})

	either := server.NewStreamableHTTPServer(agent)
	statelessOnly := http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Mcp-Protocol-Version") != mcp.ProtocolVersion20260728 {
			http.Error(w, "unsupported protocol version", http.StatusBadRequest)
			return
		}
		either.ServeHTTP(w, r)
	})
	probeHandler(t, statelessOnly, "/mcp").check(t,
		want{"ceiling": 4, "transport": "stateless HTTP", "scope": "catalogue"})
}

func TestASellerOnA2AGo(t *testing.T) {
	data := over(fixtures.A2A10)
	executor := a2asrv.AgentExecutorFunc(func(_ context.Context,
		request *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
		return func(yield func(a2a.Event, error) bool) {
			invocation := request.Message.Parts[0].Data().(object)
			var plain object // the task store takes only JSON's own types
			_ = json.Unmarshal(fixtures.Encode(data.Answer(invocation["skill"].(string), invocation["input"].(object))),
				&plain)
			answer := a2a.NewDataPart(plain)
			_ = yield(a2a.NewSubmittedTask(request, request.Message),
				nil) && yield(a2a.NewArtifactEvent(request, answer), nil) &&
				yield(a2a.NewStatusUpdateEvent(request, a2a.TaskStateCompleted, nil), nil)
		}
	})
	routes := http.NewServeMux()
	routes.Handle("/a2a", a2asrv.NewJSONRPCHandler(a2asrv.NewHandler(executor)))
	routes.HandleFunc(a2asrv.WellKnownAgentCardPath, func(w http.ResponseWriter, r *http.Request) {
		card := &a2a.AgentCard{
			Name: data.Name,
			SupportedInterfaces: []*a2a.AgentInterface{
				a2a.NewAgentInterface("http://"+r.Host+"/a2a", a2a.TransportProtocolJSONRPC),
			},
		}
		for _, tool := range data.Tools {
			card.Skills = append(card.Skills, a2a.AgentSkill{ID: tool.Name})
		}
		a2asrv.NewStaticAgentCardHandler(card).ServeHTTP(w, r)
	})
	for _, path := range []string{"", "/a2a"} {
		probeHandler(t, routes, path).check(t, want{"products": 1, "possible": 5, "transport": "A2A 1.0"})
	}
}
