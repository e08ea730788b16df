package drift

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"

	"rungcheck/probe/adcp"
	"rungcheck/probe/evidence"
	"rungcheck/probe/observe"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

const (
	maxDrifts     = 100
	maxPieceBytes = 2 << 20 // of one product, or of the rest of a reply
)

// Check validates a record's capabilities and catalogue. It fails only if ctx is cancelled.
func (b *Bundle) Check(ctx context.Context, record *evidence.Record) (*evidence.SchemaCheck, error) {
	seen := observe.Observe(record)
	r := &results{SchemaCheck: evidence.SchemaCheck{Bundle: b.name}, known: map[string]int{}}
	if schema := b.schemas[adcp.GetCapabilities]; schema != nil && seen.Capabilities.Read {
		r.add(seen.Capabilities.Reply, validate(schema, seen.Capabilities.Reply.Payload()))
	}
	for _, page := range seen.Catalogue.Pages {
		if schema := b.schemas[page.Tool]; schema != nil {
			r.checkPage(ctx, schema, page)
		}
	}
	return &r.SchemaCheck, ctx.Err()
}

type results struct {
	evidence.SchemaCheck
	known map[string]int // the position of each drift, or -1 past the limit
}

// checkPage validates a page's envelope, and then its products one at a time, so
// that a large page is never held as a tree.
func (r *results) checkPage(ctx context.Context, schema *jsonschema.Schema, page *evidence.Call) {
	var envelope map[string]json.RawMessage
	var products []json.RawMessage
	_ = json.Unmarshal([]byte(page.Payload()), &envelope) // a payload is always an object
	if json.Unmarshal(envelope["products"], &products) != nil || len(products) == 0 {
		r.add(page, validate(schema, page.Payload()))
		return
	}
	holding := func(envelope map[string]json.RawMessage, product json.RawMessage) string {
		envelope["products"] = slices.Concat([]byte("["), product, []byte("]"))
		text, _ := json.Marshal(envelope) // it was JSON a moment ago
		return string(text)
	}
	inProduct := func(c cause) bool { return c.pointer == "/products/0" || strings.HasPrefix(c.pointer, "/products/0/") }
	causes := validate(schema, holding(envelope, products[0]))
	if len(causes) > 0 && causes[0].refused { // perhaps for the product's sake, which must not hide the rest
		causes = validate(schema, holding(envelope, []byte("{}")))
	}
	r.add(page, slices.DeleteFunc(causes, inProduct))

	maps.DeleteFunc(envelope, func(_ string, value json.RawMessage) bool { return len(value) > 200 })
	for i, product := range products[:min(len(products), observe.MaxProducts)] {
		if ctx.Err() != nil {
			return
		}
		causes := slices.DeleteFunc(validate(schema, holding(envelope, product)), func(c cause) bool { return !inProduct(c) && !c.refused })
		for n := range causes {
			causes[n].pointer = "/products/" + strconv.Itoa(i) + strings.TrimPrefix(causes[n].pointer, "/products/0")
		}
		r.add(page, causes)
	}
}

// add counts causes, taking those at the same place in different items as one.
func (r *results) add(c *evidence.Call, causes []cause) {
	if !slices.Contains(r.Checked, c.Tool) {
		r.Checked = append(r.Checked, c.Tool)
	}
	for _, found := range causes {
		problem := wording.Clip(generalise(found.pointer)+" "+found.problem, 300)
		switch at, ok := r.known[c.Tool+problem]; {
		case ok && at >= 0:
			r.Drifts[at].Count++
		case ok:
		case len(r.Drifts) == maxDrifts:
			r.known[c.Tool+problem], r.Omitted = -1, r.Omitted+1
		default:
			r.known[c.Tool+problem] = len(r.Drifts)
			r.Drifts = append(r.Drifts, evidence.Drift{
				Tool: c.Tool, Problem: problem, Count: 1, Exchange: c.Place.In.Number, Pointer: wording.Clip(c.Place.Pointer+found.pointer, 300),
			})
		}
	}
}

// generalise turns /products/3/name into products[].name.
func generalise(pointer string) string {
	var path strings.Builder
	for _, step := range strings.Split(pointer, "/")[1:] {
		if _, err := strconv.Atoi(step); err == nil {
			path.WriteString("[]")
		} else {
			path.WriteString("." + step)
		}
	}
	return cmp.Or(strings.TrimPrefix(path.String(), "."), "the reply")
}

func validate(schema *jsonschema.Schema, text string) []cause {
	if len(text) > maxPieceBytes {
		return []cause{{problem: fmt.Sprintf("was not validated: it is larger than %d MiB", maxPieceBytes>>20), refused: true}}
	}
	var value any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if decoder.Decode(&value) != nil || !boundedNumbers(value) {
		return []cause{{problem: "was not validated: it holds a number that is out of all range", refused: true}}
	}
	failure, invalid := errors.AsType[*jsonschema.ValidationError](schema.Validate(value))
	if !invalid {
		return nil
	}
	return mostSpecific(causesOf(failure))
}

// boundedNumbers keeps from the validator the numbers on which it would panic.
func boundedNumbers(value any) bool {
	switch value := value.(type) {
	case json.Number:
		_, ok := terms.ParseNumber(string(value))
		return ok
	case []any:
		return !slices.ContainsFunc(value, func(item any) bool { return !boundedNumbers(item) })
	case map[string]any:
		return boundedNumbers(slices.Collect(maps.Values(value)))
	}
	return true
}
