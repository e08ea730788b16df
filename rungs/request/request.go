// Package request answers whether a buying agent may send one call by itself. It
// only reads the call: nothing here, or above it, ever sends one.
//
// Whatever is not understood needs a person. So the code lists what it knows, and
// never what it fears.
package request

import (
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"

	"rungcheck/probe/adcp"
	"rungcheck/wording"
)

// MaxBytes bounds a request.
const MaxBytes = 1 << 20

const (
	maxDepth = 100
	maxID    = 200 // bytes; a longer id cannot be matched with the seller's
	example  = `{"name": "update_media_buy", "arguments": {…}}`
)

// Request is a call that an agent is about to make.
type Request struct {
	Tool string

	arguments gjson.Result
	// unreadable says why no part of the request can be relied on, if none can.
	unreadable wording.Message
}

// Parse reads a call as MCP gives it. It fails only on text that is no call at all.
func Parse(text string) (*Request, error) {
	if len(text) > MaxBytes {
		return nil, wording.Errorf("it is larger than the limit of %d MiB", MaxBytes>>20)
	}
	depth, err := measure(text)
	if err != nil {
		return nil, wording.Errorf("it is not JSON; write the call as %s", example)
	}
	if depth > maxDepth {
		return nil, wording.Errorf("it is nested more than the limit of %d levels deep", maxDepth)
	}
	call := gjson.Parse(text)
	if !call.IsObject() || call.Get("name").Str == "" {
		return nil, wording.Errorf("it names no tool; write the call as %s", example)
	}
	r := &Request{Tool: wording.Clip(call.Get("name").Str, maxID), arguments: call.Get("arguments")}
	switch {
	case !jsontext.Value(text).IsValid():
		r.unreadable = wording.Say("it has a key twice, or broken text, which servers read in different ways")
	case !r.arguments.IsObject():
		r.unreadable = wording.Say("its arguments are not an object")
	}
	for key := range members(call) {
		if key != "name" && key != "arguments" && key != "_meta" && r.unreadable.IsZero() {
			r.unreadable = wording.Say("it has %q beside its name and arguments", wording.Clip(key, maxID))
		}
	}
	return r, nil
}

// measure checks that text is one JSON value, and returns how deeply it is nested.
func measure(text string) (depth int, err error) {
	lenient := []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}
	if !jsontext.Value(text).IsValid(lenient...) {
		return 0, wording.Errorf("not JSON")
	}
	decoder := jsontext.NewDecoder(strings.NewReader(text), lenient...)
	for {
		if _, err := decoder.ReadToken(); err != nil || decoder.StackDepth() == 0 {
			return depth, err
		}
		depth = max(depth, decoder.StackDepth())
	}
}

// changesABuy reports whether the call changes a live buy, and can be read.
func (r *Request) changesABuy() bool {
	return r.unreadable.IsZero() && slices.Contains(adcp.ChangingTasks(), r.Tool)
}

// Buys reports whether the call makes a new buy, and can be read.
func (r *Request) Buys() bool {
	return r.unreadable.IsZero() && (r.Tool == adcp.CreateMediaBuy || r.Tool == adcp.BuyProducts)
}

// BuyID returns the buy that the call changes, or "".
func (r *Request) BuyID() string {
	if !r.changesABuy() {
		return ""
	}
	return idIn(r.arguments.Get("media_buy_id"))
}

// NeedsSeller reports whether the answer depends on the seller. If not, it is to ask a person.
func (r *Request) NeedsSeller() bool { return r.Buys() || r.BuyID() != "" }

// Buyer says on whose behalf the call is made. What it does not say is empty.
func (r *Request) Buyer() (account, brand, operator string) {
	named := r.arguments.Get("account")
	brand = idIn(r.arguments.Get("brand.domain"))
	if brand == "" {
		brand = idIn(named.Get("brand.domain"))
	}
	return idIn(named.Get("account_id")), brand, idIn(named.Get("operator"))
}

func idIn(value gjson.Result) string {
	if len(value.Str) > maxID {
		return ""
	}
	return value.Str
}
