package probe

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/wire"
)

// allowedArguments returns what a task may be sent, and whether it may be called at all.
func allowedArguments(task string) (names []string, allowed bool) {
	common := []string{"adcp_major_version", "adcp_version", "idempotency_key"}
	switch task {
	case adcp.GetCapabilities:
		return []string{"protocols"}, true
	case adcp.GetProducts:
		own := []string{"buying_mode", "brief", "time_budget", "pagination", "brand", "brand_manifest", "account"}
		return append(common, own...), true
	case adcp.ListProducts:
		return append(common, "cursor", "max_results", "fields", "brand", "account"), true
	case adcp.ListAccounts:
		return append(common, "pagination"), true
	case adcp.GetMediaBuys:
		return append(common, "media_buy_ids", "status_filter", "account", "pagination"), true
	case adcp.ListCreatives:
		return nil, true
	}
	return nil, false
}

const maxArgumentsBytes = 4 * maxArgument

// allowlist is the one place that decides whether a request may leave for an agent. It
// judges the bytes that would be sent, whoever built them. It is safe for concurrent use.
type allowlist struct {
	allowNewAccount bool
	allowBuys       bool // the user asked about buys; an ordinary probe never reads any

	mu sync.Mutex
	// At an AAMP seller no task is ever called, because there even an anonymous call can write.
	storefront bool
	toolPrefix string         // what a gateway puts before the name of each task
	advertised []adcp.Release // by the seller, in its capabilities
}

func (a *allowlist) noteStorefront() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.storefront = true
}

func (a *allowlist) noteToolPrefix(prefix string) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.toolPrefix = prefix
}

func (a *allowlist) noteReleases(advertised []adcp.Release) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.advertised = advertised
}

// allowsNaturalKey reports whether a request pinned to a release may name an account by
// its brand and operator. Before 3.3, a seller may open the account on reading that.
func (a *allowlist) allowsNaturalKey(pin string) bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	release := adcp.Release(pin)
	return a.allowNewAccount || release.Line() >= adcp.Line33 && slices.Contains(a.advertised, release)
}

func (a *allowlist) isStorefront() bool {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.storefront
}

// taskOf returns the task that a tool's name stands for.
func (a *allowlist) taskOf(tool string) string {
	a.mu.Lock()
	defer a.mu.Unlock()
	return strings.TrimPrefix(tool, a.toolPrefix)
}

func (a *allowlist) permit(request *http.Request, body []byte) error {
	switch request.Method {
	case http.MethodGet:
		return a.permitGet(request)
	case http.MethodPost:
		return a.permitMessage(body)
	case http.MethodDelete:
		if request.Header.Get("Mcp-Session-Id") == "" {
			return errors.New("DELETE only ends our own MCP session")
		}
		return nil
	}
	return fmt.Errorf("%s is not a read", request.Method)
}

func (a *allowlist) permitGet(request *http.Request) error {
	asksFor := func(path string) bool { return strings.HasSuffix(strings.TrimSuffix(request.URL.Path, "/"), path) }
	if asksFor(evidence.PathCard) || asksFor(evidence.PathLegacyCard) {
		return nil
	}
	if a.isStorefront() {
		if asksFor(evidence.PathOpenAPI) || asksFor(evidence.PathProducts) || asksFor(evidence.PathMediaKit) {
			return nil
		}
		return errors.New("only the card, OpenAPI document, catalogue and media kit of an AAMP seller are read")
	}
	isMCPStream := request.Header.Get("Accept") == "text/event-stream"
	if isMCPStream || wire.RoleOf(request.Context()) == evidence.RolePlainGet {
		return nil
	}
	return errors.New("that document is not one that is read")
}

// outgoing is a JSON-RPC message, of MCP or A2A, as the allowlist reads it.
type outgoing struct {
	Method string         `json:"method"`
	Result jsontext.Value `json:"result"`
	Params struct {
		Name      string         `json:"name"`
		Arguments jsontext.Value `json:"arguments"`
		Message   struct {
			Parts []outgoingPart `json:"parts"`
		} `json:"message"`
	} `json:"params"`
}

type outgoingPart struct {
	Data struct {
		Skill      string         `json:"skill"`
		Input      jsontext.Value `json:"input"`
		Parameters jsontext.Value `json:"parameters"`
	} `json:"data"`
}

func (a *allowlist) permitMessage(body []byte) error {
	var message outgoing
	if err := json.Unmarshal(body, &message); err != nil {
		return err
	}
	method := message.Method
	parts := message.Params.Message.Parts
	answersPing := method == "" && string(message.Result) == "{}"
	switch {
	case method == evidence.MethodInitialize, method == evidence.MethodInitialized:
		return nil
	case method == evidence.MethodListTools, answersPing:
		return nil
	case a.isStorefront():
		return errors.New("an AAMP seller is only asked for its list of tools")
	case method == evidence.MethodDiscover:
		return nil
	case method == evidence.MethodCallTool:
		return a.permitTask(a.taskOf(message.Params.Name), message.Params.Arguments)
	case (method == evidence.MethodSendV03 || method == evidence.MethodSendV1) && len(parts) == 1:
		data := parts[0].Data
		return errors.Join(a.permitTask(data.Skill, data.Input), a.permitTask(data.Skill, data.Parameters))
	}
	return fmt.Errorf("%q is not a read that may be sent here", method)
}

func (a *allowlist) permitTask(task string, raw jsontext.Value) error {
	allowed, ok := allowedArguments(task)
	if !ok || task == adcp.GetMediaBuys && !a.allowBuys {
		return fmt.Errorf("%q is not one of the reads", task)
	}
	if len(raw) > maxArgumentsBytes {
		return fmt.Errorf("the arguments of %s are too long", task)
	}
	args, err := readArguments(raw)
	switch {
	case err != nil, len(args.without(allowed...).names()) > 0:
		return fmt.Errorf("%s has an argument that is never sent", task)
	case args.BuyingMode != "" && args.BuyingMode != briefMode && args.BuyingMode != wholesaleMode:
		return errors.New("only the brief and wholesale modes read without holding inventory")
	case args.hasNaturalKey() && (task == adcp.GetMediaBuys || !a.allowsNaturalKey(args.Version)):
		return errors.New("naming an account by its brand and operator could open one")
	case task == adcp.ListProducts && args.Account != nil && args.Brand != nil:
		return errors.New("list_products takes an account or a brand, not both")
	}
	return nil
}

// readArguments fails on anything that the type arguments cannot hold. Some sellers
// take all arguments inside one object, so it looks inside that.
func readArguments(raw jsontext.Value) (arguments, error) {
	var args arguments
	if raw == nil {
		return args, nil
	}
	strict := json.RejectUnknownMembers(true)
	err := json.Unmarshal(raw, &args, strict)
	if err == nil {
		return args, nil
	}
	var wrapped map[string]arguments
	if json.Unmarshal(raw, &wrapped, strict) == nil && len(wrapped) == 1 {
		for wrapper, inner := range wrapped {
			if adcp.IsWrapper(wrapper) {
				return inner, nil
			}
		}
	}
	return args, err
}
