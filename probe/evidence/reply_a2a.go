package evidence

import (
	"strings"

	"github.com/tidwall/gjson"

	"rungcheck/probe/internal/lenient"
	"rungcheck/wording"
)

// readTask finds the AdCP payload in an A2A task or message, of 0.3 or 1.0.
func (c *Call) readTask(result gjson.Result) {
	pointer := ""
	if key, inner := lenient.LoneMember(result); key == "task" || key == "message" {
		result = inner
		pointer = "/" + key
	}
	var status, artifacts, parts gjson.Result
	lenient.Pick(result, lenient.Fields{"status": &status, "artifacts": &artifacts, "parts": &parts})

	found := payload{pointer: pointer}
	found.searchParts(lenient.Get(lenient.First(artifacts), "parts"), pointer+"/artifacts/0/parts")
	found.searchParts(lenient.Get(status, "message", "parts"), pointer+"/status/message/parts")
	found.searchParts(parts, pointer+"/parts")

	state := taskState(status)
	loneKey, _ := lenient.LoneMember(found.value)
	switch {
	case state != "" && state != "completed":
		c.Fault = c.payloadFault(found.value, found.pointer)
		if c.Fault == nil {
			c.Fault = c.statusFault(state, found.prose)
		}
	case loneKey == "response":
		c.fail(FaultMalformed, `the payload is wrapped in "response", which AdCP forbids`)
	default:
		c.accept(found)
	}
}

// taskState spells 1.0's TASK_STATE_AUTH_REQUIRED as 0.3's auth-required.
func taskState(status gjson.Result) string {
	state := strings.ToLower(lenient.Name(lenient.Get(status, "state")))
	return strings.ReplaceAll(strings.TrimPrefix(state, "task_state_"), "_", "-")
}

// searchParts takes the last part that holds data, unless an earlier list had one.
func (p *payload) searchParts(parts gjson.Result, pointer string) {
	if p.value.Exists() {
		return
	}
	lenient.Items(parts, func(i int, part gjson.Result) bool {
		if data := lenient.Get(part, "data"); data.IsObject() {
			p.value = data
			p.pointer = pointer + lenient.Index(i) + "/data"
		} else if p.prose == "" {
			p.prose = wording.Clip(lenient.Get(part, "text").Str, maxDetail)
		}
		return true
	})
}
