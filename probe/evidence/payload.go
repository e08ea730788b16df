package evidence

import (
	"github.com/tidwall/gjson"

	"rungcheck/probe/adcp"
	"rungcheck/probe/internal/lenient"
)

// payload is the AdCP answer inside an MCP or A2A result.
type payload struct {
	broken  string       // text that was meant as the payload, but is not JSON
	value   gjson.Result // an object, unless there is none
	pointer string       // from the result to the value
	prose   string       // the text that came with it, or in its place
}

// accept takes a payload as the call's answer, unless it reports a failure.
func (c *Call) accept(p payload) {
	if !p.value.Exists() {
		c.Fault = c.proseFault(p.prose, FaultProse)
		return
	}
	listed := "products"
	if c.Tool == adcp.GetMediaBuys {
		listed = BuysMember
	}
	var data, result, items, protocol, status gjson.Result
	lenient.Pick(p.value, lenient.Fields{
		"data":   &data,
		"result": &result,
		listed:   &items,
		"adcp":   &protocol,
		"status": &status,
	})
	if !items.Exists() && !protocol.Exists() && !isUnfinished(status.Str) {
		if inner, key := nestedAnswer(data, result); inner.Exists() {
			c.Wrapper = p.value
			p.value = inner
			p.pointer += "/" + key
			items = lenient.Get(inner, listed)
		}
	}
	if mayHaveFailed(status.Str, items, protocol) {
		c.Fault = c.payloadFault(p.value, p.pointer)
	}
	if c.Fault == nil {
		c.Result = p.value
		c.Place = c.Place.At(p.pointer, "")
	}
}

// nestedAnswer finds an answer that a seller put inside "data" or "result".
func nestedAnswer(data, result gjson.Result) (answer gjson.Result, key string) {
	answer = data
	key = "data"
	if !data.IsObject() {
		answer = result
		key = "result"
	}
	for _, member := range []string{"products", "adcp", "creatives", BuysMember} {
		if lenient.Get(answer, member).Exists() {
			return answer, key
		}
	}
	return gjson.Result{}, ""
}

// mayHaveFailed reports whether errors in a payload would mean that there is no answer.
// Beside products or buys they do not: they are warnings, or make the list partial.
func mayHaveFailed(status string, items, protocol gjson.Result) bool {
	if lenient.Present(items) {
		return isUnfinished(status)
	}
	return !protocol.Exists() || status != "" && status != "completed"
}

func isUnfinished(status string) bool {
	switch status {
	case "failed", "rejected", "canceled", "unknown", "auth-required", "input-required", "working", "submitted":
		return true
	}
	return false
}
