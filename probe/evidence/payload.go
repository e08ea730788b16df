package evidence

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// readToolResult finds the AdCP payload in an MCP tool result: structured
// content first, else the first text item that is a JSON object.
func (c *Call) readToolResult(result gjson.Result) {
	var structured, content, isError, resultType gjson.Result
	pick(result, fields{"structuredContent": &structured, "content": &content, "isError": &isError, "resultType": &resultType})

	payload, pointer, prose := structured, "/structuredContent", ""
	if strings.Contains(Clip(structured.Raw, 16), `"result"`) {
		if key, inner := loneMember(structured); key == "result" && inner.Type == gjson.String {
			payload = gjson.Result{} // FastMCP's wrapping of a tool that returns text
		}
	}
	if !payload.IsObject() || isTrue(isError) {
		text, at, err := c.jsonInText(content, &prose)
		if err != nil {
			c.fail(FaultLimit, err.Error())
			return
		}
		if !payload.IsObject() || !get(payload, "adcp_error").Exists() && text.Exists() {
			payload, pointer = text, at
		}
	}
	switch {
	case resultType.Str == "input_required":
		c.fail(FaultPending, "the seller asks for more input before it answers")
	case isTrue(isError):
		if c.Fault = c.payloadFault(payload, pointer); c.Fault == nil {
			c.Fault = c.proseFault(cmp.Or(prose, payload.Raw), FaultFailed)
		}
	case !payload.Exists():
		c.Fault = c.proseFault(prose, FaultProse)
	default:
		c.acceptPayload(payload, pointer)
	}
}

// jsonInText returns the first text item that holds a JSON object, and keeps the
// first that does not as prose.
func (c *Call) jsonInText(content gjson.Result, prose *string) (payload gjson.Result, pointer string, err error) {
	items(content, func(i int, item gjson.Result) bool {
		if len(item.Raw) > MaxTextBytes {
			err = errors.New("its payload is more than 32 MiB of JSON inside a string")
			return false
		}
		text := get(item, "text").Str
		parsed, parseErr := parseJSON(text)
		switch {
		case errors.Is(parseErr, errTooDeep):
			err = parseErr
		case parsed.IsObject():
			payload, pointer, c.Decoded = parsed, "/content/"+strconv.Itoa(i)+"/text#", len(text)
		case *prose == "":
			*prose = Clip(text, maxDetail)
		}
		return err == nil && !payload.Exists()
	})
	return payload, pointer, err
}

// readTask finds the AdCP payload in an A2A task or message, of 0.3 or 1.0.
func (c *Call) readTask(result gjson.Result) {
	pointer := ""
	if key, inner := loneMember(result); key == "task" || key == "message" {
		result, pointer = inner, "/"+key
	}
	var status, artifacts, parts gjson.Result
	pick(result, fields{"status": &status, "artifacts": &artifacts, "parts": &parts})
	state := strings.TrimPrefix(strings.ToLower(get(status, "state").Str), "task_state_")
	state = strings.ReplaceAll(state, "_", "-")

	var payload gjson.Result
	prose := ""
	for _, source := range []struct {
		parts gjson.Result
		at    string
	}{
		{get(first(artifacts), "parts"), "/artifacts/0/parts/"},
		{get(status, "message", "parts"), "/status/message/parts/"},
		{parts, "/parts/"},
	} {
		at := ""
		items(source.parts, func(i int, part gjson.Result) bool {
			if data := get(part, "data"); data.IsObject() {
				payload, at = data, source.at+strconv.Itoa(i)+"/data"
			} else if prose == "" {
				prose = Clip(get(part, "text").Str, maxDetail)
			}
			return true
		})
		if payload.Exists() {
			pointer += at
			break
		}
	}

	finished := state == "" || state == "completed"
	switch key, _ := loneMember(payload); {
	case !finished:
		if c.Fault = c.payloadFault(payload, pointer); c.Fault == nil {
			c.Fault = c.statusFault(state, prose)
		}
	case !payload.Exists():
		c.Fault = c.proseFault(prose, FaultProse)
	case key == "response":
		c.fail(FaultMalformed, `the payload is wrapped in "response", which AdCP forbids`)
	default:
		c.acceptPayload(payload, pointer)
	}
}

// acceptPayload takes a payload as the answer, unless it reports a failure.
func (c *Call) acceptPayload(payload gjson.Result, pointer string) {
	var data, result, products, adcp, status gjson.Result
	pick(payload, fields{"data": &data, "result": &result, "products": &products, "adcp": &adcp, "status": &status})
	inner, key := data, "/data"
	if !data.IsObject() {
		inner, key = result, "/result"
	}
	if inner.IsObject() && !products.Exists() && !adcp.Exists() && !isUnfinished(status.Str) {
		if list := get(inner, "products"); list.Exists() || get(inner, "adcp").Exists() || get(inner, "creatives").Exists() {
			c.wrapper, payload, pointer, products = payload, inner, pointer+key, list
		}
	}
	// Beside products, errors are warnings.
	if unfinished := status.Str != "" && status.Str != "completed"; unfinished || !present(products) && !adcp.Exists() {
		if c.Fault = c.payloadFault(payload, pointer); c.Fault != nil {
			return
		}
	}
	c.answer, c.Place = payload, c.Place.At(pointer, "")
}

// payloadFault returns the failure that a payload reports, if any.
func (c *Call) payloadFault(payload gjson.Result, pointer string) *Fault {
	var adcpError, list, plain, status, message, reason gjson.Result
	pick(payload, fields{"adcp_error": &adcpError, "errors": &list, "error": &plain, "status": &status, "message": &message, "reason": &reason})
	var fault *Fault
	switch {
	case adcpError.IsObject():
		fault, pointer = c.adcpFault(adcpError), pointer+"/adcp_error"
	case first(list).IsObject():
		fault, pointer = c.adcpFault(first(list)), pointer+"/errors/0"
	case plain.IsObject():
		fault, pointer = c.adcpFault(plain), pointer+"/error"
	case plain.Str != "":
		fault, pointer = c.proseFault(plain.Str+" "+message.Str, FaultFailed), pointer+"/error"
	case isUnfinished(status.Str):
		fault, pointer = c.statusFault(status.Str, cmp.Or(reason.Str, message.Str)), pointer+"/status"
	default:
		return nil
	}
	fault.Place.Pointer += pointer
	return fault
}

func isUnfinished(status string) bool {
	switch status {
	case "failed", "rejected", "canceled", "unknown", "auth-required", "input-required", "working", "submitted":
		return true
	}
	return false
}

// statusFault explains a task that did not complete.
func (c *Call) statusFault(status, detail string) *Fault {
	message := strings.TrimSuffix("the request is "+status+": "+detail, ": ")
	switch status {
	case "auth-required":
		return c.newFault(FaultCredentials, message)
	case "input-required", "working", "submitted":
		return c.newFault(FaultPending, message)
	}
	return c.proseFault(message, FaultFailed)
}
