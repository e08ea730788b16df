package probe

import (
	"errors"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
)

// arguments is every argument that can ever be sent. What has no field here, such
// as "refine" or "fields", can be neither built nor let through.
type arguments struct {
	Major          int         `json:"adcp_major_version,omitzero"`
	Version        string      `json:"adcp_version,omitzero"`
	IdempotencyKey string      `json:"idempotency_key,omitzero"`
	BuyingMode     string      `json:"buying_mode,omitzero"`
	Brief          string      `json:"brief,omitzero"`
	TimeBudget     *timeBudget `json:"time_budget,omitzero"`
	Pagination     *pagination `json:"pagination,omitzero"`
	Cursor         string      `json:"cursor,omitzero"`
	MaxResults     int         `json:"max_results,omitzero"`
	Brand          *brand      `json:"brand,omitzero"`
	BrandManifest  *manifest   `json:"brand_manifest,omitzero"`
	Account        *account    `json:"account,omitzero"`
	Protocols      []string    `json:"protocols,omitzero"`
}

type timeBudget struct {
	Interval int    `json:"interval"`
	Unit     string `json:"unit"`
}

type pagination struct {
	MaxResults int    `json:"max_results,omitzero"`
	Cursor     string `json:"cursor,omitzero"`
}

type brand struct {
	Domain string `json:"domain"`
}

type manifest struct {
	Name string `json:"name"`
	URL  string `json:"url"`
}

type account struct {
	ID       string `json:"account_id,omitzero"`
	Brand    *brand `json:"brand,omitzero"`
	Operator string `json:"operator,omitzero"`
}

// allowedTasks names each task that may be called, and its arguments.
var allowedTasks = map[string][]string{
	adcp.GetCapabilities: {"protocols"},
	adcp.GetProducts: {
		"adcp_major_version", "adcp_version", "idempotency_key", "buying_mode", "brief", "time_budget", "pagination",
		"brand", "brand_manifest", "account",
	},
	adcp.ListProducts:  {"adcp_major_version", "adcp_version", "cursor", "max_results", "brand", "account"},
	adcp.ListAccounts:  {"adcp_major_version", "adcp_version"},
	adcp.ListCreatives: {},
}

// keep clears the arguments for which wanted is false, and returns the names of the rest.
func (a *arguments) keep(wanted func(name string) bool) (kept []string) {
	for field, value := range reflect.ValueOf(a).Elem().Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if !value.IsZero() && wanted(name) {
			kept = append(kept, name)
		} else {
			value.SetZero()
		}
	}
	return kept
}

func (a arguments) names() []string { return a.keep(func(string) bool { return true }) }

// outgoing is a JSON-RPC message as the allowlist reads it.
type outgoing struct {
	ID     jsontext.Value `json:"id"`
	Method string         `json:"method"`
	Result jsontext.Value `json:"result"`
	Params struct {
		Name      string         `json:"name"`
		Arguments jsontext.Value `json:"arguments"`
		Message   struct {
			Parts []struct {
				Data struct {
					Skill      string         `json:"skill"`
					Input      jsontext.Value `json:"input"`
					Parameters jsontext.Value `json:"parameters"`
				} `json:"data"`
			} `json:"parts"`
		} `json:"message"`
	} `json:"params"`
}

// permit is the one place that decides whether a request may leave. It judges the
// bytes that would be sent, whoever built them. At an AAMP seller no task is ever
// called, because there even an anonymous call can write.
func permit(request *http.Request, body []byte, storefront bool) (message outgoing, err error) {
	switch request.Method {
	case http.MethodGet:
		err = permitGet(request, storefront)
	case http.MethodDelete:
		if request.Header.Get("Mcp-Session-Id") == "" {
			err = errors.New("DELETE only ends our own MCP session")
		}
	case http.MethodPost:
		if err = json.Unmarshal(body, &message); err == nil {
			err = permitMessage(message, storefront)
		}
	default:
		err = fmt.Errorf("%s is not a read", request.Method)
	}
	if err != nil {
		return message, &failure{evidence.FaultNotAllowed, "rungcheck's allowlist stopped the request: " + err.Error()}
	}
	return message, nil
}

func permitGet(request *http.Request, storefront bool) error {
	endsWith := func(path string) bool { return strings.HasSuffix(strings.TrimSuffix(request.URL.Path, "/"), path) }
	switch {
	case slices.ContainsFunc(evidence.CardPaths, endsWith):
	case storefront && slices.ContainsFunc(evidence.StorefrontPaths, endsWith):
	case storefront:
		return errors.New("only the card, OpenAPI document, catalogue and media kit of an AAMP seller are read")
	case request.Header.Get("Accept") == "text/event-stream": // an MCP stream
	case slotOf(request.Context()).role == evidence.RolePlainGet:
	default:
		return errors.New("that document is not one that is read")
	}
	return nil
}

func permitMessage(message outgoing, storefront bool) error {
	switch params := message.Params; message.Method {
	case evidence.MethodInitialize, evidence.MethodInitialized, evidence.MethodListTools:
		return nil
	case "":
		if string(message.Result) == "{}" { // the answer to a ping
			return nil
		}
	case evidence.MethodDiscover:
		if !storefront {
			return nil
		}
	case evidence.MethodCallTool:
		if !storefront {
			return permitTask(params.Name, params.Arguments)
		}
	case evidence.MethodSendV03, evidence.MethodSendV1:
		if parts := params.Message.Parts; !storefront && len(parts) == 1 {
			data := parts[0].Data
			return errors.Join(permitTask(data.Skill, data.Input), permitTask(data.Skill, data.Parameters))
		}
	}
	return fmt.Errorf("%q is not a read that may be sent here", message.Method)
}

func permitTask(task string, raw jsontext.Value) error {
	allowed, ok := allowedTasks[task]
	if !ok {
		return fmt.Errorf("%q is not one of the reads", task)
	}
	if len(raw) <= len("{}") && (raw == nil || raw.Kind() == '{') {
		return nil
	}
	var args arguments
	err := json.Unmarshal(raw, &args, json.RejectUnknownMembers(true))
	// Some sellers take all arguments inside one object.
	var wrapped map[string]arguments
	if err != nil && json.Unmarshal(raw, &wrapped, json.RejectUnknownMembers(true)) == nil && len(wrapped) == 1 {
		for wrapper, inner := range wrapped {
			if adcp.IsWrapper(wrapper) {
				args, err = inner, nil
			}
		}
	}
	switch {
	case err != nil, slices.ContainsFunc(args.names(), func(name string) bool { return !slices.Contains(allowed, name) }):
		return fmt.Errorf("%s has an argument that is never sent", task)
	case !slices.Contains([]string{"", "brief", "wholesale"}, args.BuyingMode):
		return errors.New("only the brief and wholesale modes read without holding inventory")
	case len(raw) > 4*maxArgument:
		return fmt.Errorf("the arguments of %s are too long", task)
	}
	return nil
}
