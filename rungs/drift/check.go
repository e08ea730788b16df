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
	maxTextBytes  = 300     // of a drift's problem, or its pointer
	// maxRepeatedBytes is the largest member of an envelope that is validated again with each product.
	maxRepeatedBytes = 200
)

// Check validates a record's capabilities and catalogue. It fails only if ctx is cancelled.
func (b *Bundle) Check(ctx context.Context, record *evidence.Record) (*evidence.SchemaCheck, error) {
	seen := observe.Observe(record)
	r := &results{SchemaCheck: evidence.SchemaCheck{Bundle: b.name}, positions: map[driftKey]int{}}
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
	positions map[driftKey]int // of each drift in Drifts, or omitted
}

type driftKey struct{ tool, problem string }

// omitted is the position of a drift that came after the first maxDrifts.
const omitted = -1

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
	causes := validate(schema, pageOfOne(envelope, products[0]))
	if len(causes) > 0 && causes[0].refused { // perhaps for the product's sake, which must not hide the rest
		causes = validate(schema, pageOfOne(envelope, []byte("{}")))
	}
	r.add(page, slices.DeleteFunc(causes, cause.inFirstProduct))

	maps.DeleteFunc(envelope, func(_ string, value json.RawMessage) bool { return len(value) > maxRepeatedBytes })
	for i, product := range products[:min(len(products), observe.MaxProducts)] {
		if ctx.Err() != nil {
			return
		}
		var own []cause
		for _, c := range validate(schema, pageOfOne(envelope, product)) {
			if c.inFirstProduct() || c.refused {
				c.pointer = "/products/" + strconv.Itoa(i) + strings.TrimPrefix(c.pointer, firstProduct)
				own = append(own, c)
			}
		}
		r.add(page, own)
	}
}

// pageOfOne puts one product in place of an envelope's products, and returns that page.
func pageOfOne(envelope map[string]json.RawMessage, product json.RawMessage) string {
	envelope["products"] = slices.Concat([]byte("["), product, []byte("]"))
	text, _ := json.Marshal(envelope) // it was JSON a moment ago
	return string(text)
}

const firstProduct = "/products/0"

func (c cause) inFirstProduct() bool {
	return c.pointer == firstProduct || strings.HasPrefix(c.pointer, firstProduct+"/")
}

// add counts causes, taking those at the same place in different items as one.
func (r *results) add(call *evidence.Call, causes []cause) {
	if !slices.Contains(r.Checked, call.Tool) {
		r.Checked = append(r.Checked, call.Tool)
	}
	for _, found := range causes {
		problem := wording.Clip(generalise(found.pointer)+" "+found.problem, maxTextBytes)
		key := driftKey{call.Tool, problem}
		position, seenBefore := r.positions[key]
		switch {
		case position == omitted:
			continue
		case seenBefore:
			r.Drifts[position].Count++
		case len(r.Drifts) == maxDrifts:
			r.positions[key] = omitted
			r.Omitted++
		default:
			r.positions[key] = len(r.Drifts)
			r.Drifts = append(r.Drifts, evidence.Drift{
				Tool:     call.Tool,
				Problem:  problem,
				Count:    1,
				Exchange: call.Place.In.Number,
				Pointer:  wording.Clip(call.Place.Pointer+found.pointer, maxTextBytes),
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
		problem := fmt.Sprintf("was not validated: it is larger than %d MiB", maxPieceBytes>>20)
		return []cause{{problem: problem, refused: true}}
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
