package evidence

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"rungcheck/probe/internal/lenient"
	"rungcheck/wording"
)

// readToolResult finds the AdCP payload in an MCP tool result: structured
// content first, else the first text item that is a JSON object.
func (c *Call) readToolResult(result gjson.Result) {
	var structured, content, isError, resultType gjson.Result
	lenient.Pick(result, lenient.Fields{"structuredContent": &structured, "content": &content, "isError": &isError, "resultType": &resultType})

	payload, pointer, prose := structured, "/structuredContent", ""
	if strings.Contains(wording.Clip(structured.Raw, 16), `"result"`) {
		if key, inner := lenient.LoneMember(structured); key == "result" && inner.Type == gjson.String {
			payload = gjson.Result{} // FastMCP's wrapping of a tool that returns text
		}
	}
	if !payload.IsObject() || lenient.IsTrue(isError) {
		text, at, err := c.jsonInText(content, &prose)
		if err != nil {
			c.fail(FaultLimit, err.Error())
			return
		}
		if !payload.IsObject() || !lenient.Get(payload, "adcp_error").Exists() && text.Exists() {
			payload, pointer = text, at
		}
	}
	switch {
	case resultType.Str == "input_required":
		c.fail(FaultPending, "the seller asks for more input before it answers")
	case lenient.IsTrue(isError):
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
// First that does not as prose.
func (c *Call) jsonInText(content gjson.Result, prose *string) (payload gjson.Result, pointer string, err error) {
	lenient.Items(content, func(i int, item gjson.Result) bool {
		if len(item.Raw) > MaxTextBytes {
			err = errors.New("its payload is more than 32 MiB of JSON inside a string")
			return false
		}
		text := lenient.Get(item, "text").Str
		parsed, parseErr := lenient.Parse(text)
		switch {
		case errors.Is(parseErr, lenient.ErrTooDeep):
			err = parseErr
		case parsed.IsObject():
			payload, pointer, c.Decoded = parsed, "/content/"+strconv.Itoa(i)+"/text#", len(text)
		case *prose == "":
			*prose = wording.Clip(text, maxDetail)
		}
		return err == nil && !payload.Exists()
	})
	return payload, pointer, err
}

// readTask finds the AdCP payload in an A2A task or message, of 0.3 or 1.0.
func (c *Call) readTask(result gjson.Result) {
	pointer := ""
	if key, inner := lenient.LoneMember(result); key == "task" || key == "message" {
		result, pointer = inner, "/"+key
	}
	var status, artifacts, parts gjson.Result
	lenient.Pick(result, lenient.Fields{"status": &status, "artifacts": &artifacts, "parts": &parts})
	state := strings.TrimPrefix(strings.ToLower(lenient.Get(status, "state").Str), "task_state_")
	state = strings.ReplaceAll(state, "_", "-")

	var payload gjson.Result
	prose := ""
	for _, source := range []struct {
		parts gjson.Result
		at    string
	}{
		{lenient.Get(lenient.First(artifacts), "parts"), "/artifacts/0/parts/"},
		{lenient.Get(status, "message", "parts"), "/status/message/parts/"},
		{parts, "/parts/"},
	} {
		at := ""
		lenient.Items(source.parts, func(i int, part gjson.Result) bool {
			if data := lenient.Get(part, "data"); data.IsObject() {
				payload, at = data, source.at+strconv.Itoa(i)+"/data"
			} else if prose == "" {
				prose = wording.Clip(lenient.Get(part, "text").Str, maxDetail)
			}
			return true
		})
		if payload.Exists() {
			pointer += at
			break
		}
	}

	finished := state == "" || state == "completed"
	switch key, _ := lenient.LoneMember(payload); {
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
	lenient.Pick(payload, lenient.Fields{"data": &data, "result": &result, "products": &products, "adcp": &adcp, "status": &status})
	inner, key := data, "/data"
	if !data.IsObject() {
		inner, key = result, "/result"
	}
	if inner.IsObject() && !products.Exists() && !adcp.Exists() && !isUnfinished(status.Str) {
		if list := lenient.Get(inner, "products"); list.Exists() || lenient.Get(inner, "adcp").Exists() || lenient.Get(inner, "creatives").Exists() {
			c.Wrapper, payload, pointer, products = payload, inner, pointer+key, list
		}
	}
	// Beside products, errors are warnings.
	if unfinished := status.Str != "" && status.Str != "completed"; unfinished || !lenient.Present(products) && !adcp.Exists() {
		if c.Fault = c.payloadFault(payload, pointer); c.Fault != nil {
			return
		}
	}
	c.Result, c.Place = payload, c.Place.At(pointer, "")
}

// payloadFault returns the failure that a payload reports, if any.
func (c *Call) payloadFault(payload gjson.Result, pointer string) *Fault {
	var adcpError, list, plain, status, message, reason gjson.Result
	lenient.Pick(payload, lenient.Fields{"adcp_error": &adcpError, "errors": &list, "error": &plain, "status": &status, "message": &message, "reason": &reason})
	var fault *Fault
	switch {
	case adcpError.IsObject():
		fault, pointer = c.adcpFault(adcpError), pointer+"/adcp_error"
	case lenient.First(list).IsObject():
		fault, pointer = c.adcpFault(lenient.First(list)), pointer+"/errors/0"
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
		return c.NewFault(FaultCredentials, message)
	case "input-required", "working", "submitted":
		return c.NewFault(FaultPending, message)
	}
	return c.proseFault(message, FaultFailed)
}

// MaxTextBytes bounds a payload that comes as JSON inside a string.
const MaxTextBytes = 32 << 20
