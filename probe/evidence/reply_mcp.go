package evidence

import (
	"cmp"
	"errors"
	"strings"

	"github.com/tidwall/gjson"

	"rungcheck/probe/internal/lenient"
	"rungcheck/wording"
)

// maxTextBytes bounds a payload that comes as JSON inside a string.
const maxTextBytes = 32 << 20

// readToolResult finds the AdCP payload in an MCP tool result: structured
// content first, else the first text item that is a JSON object.
func (c *Call) readToolResult(result gjson.Result) {
	var structured, content, isError, resultType, nextCursor gjson.Result
	lenient.Pick(result, lenient.Fields{
		"structuredContent": &structured,
		"content":           &content,
		"isError":           &isError,
		"resultType":        &resultType,
		"nextCursor":        &nextCursor,
	})
	c.nextCursor = nextCursor.Str

	found := payload{pointer: "/structuredContent"}
	if structured.IsObject() && !wrapsText(structured) {
		found.value = structured
	}
	if !found.value.Exists() || lenient.IsTrue(isError) {
		inText, err := c.payloadInText(content)
		if err != nil {
			c.fail(FaultLimit, "%s", err)
			return
		}
		found.prose = inText.prose
		found.broken = inText.broken
		// Of a failure, the text often says more than structured content without an error.
		if inText.value.Exists() && !lenient.Get(found.value, "adcp_error").Exists() {
			found = inText
		}
	}

	switch {
	case resultType.Str == "input_required":
		c.fail(FaultPending, "the seller asks for more input before it answers")
	case lenient.IsTrue(isError):
		c.Fault = c.payloadFault(found.value, found.pointer)
		if c.Fault == nil {
			c.Fault = c.proseFault(cmp.Or(found.prose, found.value.Raw), FaultFailed)
		}
	case !found.value.Exists() && found.broken != "":
		c.failAsInvalidJSON(found.broken)
	default:
		c.accept(found)
	}
}

// wrapsText recognises {"result": "…"}, which FastMCP makes of a tool that returns text.
func wrapsText(structured gjson.Result) bool {
	// Looking at the start first spares a pass over every large catalogue.
	if !strings.Contains(wording.Clip(structured.Raw, 16), `"result"`) {
		return false
	}
	key, inner := lenient.LoneMember(structured)
	return key == "result" && inner.Type == gjson.String
}

// payloadInText returns the first text item that holds a JSON object, with the first
// that does not as its prose.
func (c *Call) payloadInText(content gjson.Result) (found payload, err error) {
	lenient.Items(content, func(i int, item gjson.Result) bool {
		if len(item.Raw) > maxTextBytes {
			err = wording.Errorf("its payload is more than %d MiB of JSON inside a string", maxTextBytes>>20)
			return false
		}
		text := lenient.Get(item, "text").Str
		parsed, parseErr := lenient.Parse(text)
		if parseErr != nil && startsAsObject(text) {
			found.broken = text
		}
		switch {
		case errors.Is(parseErr, lenient.ErrTooDeep):
			err = parseErr
		case parsed.IsObject():
			found.value = parsed
			found.pointer = "/content" + lenient.Index(i) + "/text#"
			c.Decoded = len(text)
		case found.prose == "":
			found.prose = wording.Clip(text, maxDetail)
		}
		return err == nil && !found.value.Exists()
	})
	return found, err
}
