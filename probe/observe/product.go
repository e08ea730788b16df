package observe

import (
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"rungcheck/probe/evidence"
	"rungcheck/probe/internal/lenient"
	"rungcheck/wording"
)

// The fields of a product that the ladder rests on.
const (
	fieldActions  = "allowed_actions"
	fieldPolicy   = "cancellation_policy"
	fieldDelivery = "delivery_type"
)

const maxCurrencies = 20

// Product is the part of a product that the ladder reads.
type Product struct {
	ID, Name     string
	DeliveryType string
	Expires      string         // as the seller wrote it
	Actions      string         // allowed_actions as JSON text; empty when absent
	Policy       string         // cancellation_policy, likewise
	Misspelt     []Misspelling  // keys that stand in the place of an absent field
	Place        evidence.Place // Shows is the whole product

	pricing gjson.Result
}

// Misspelling is a key that seems meant for a field, but that no buying agent will read.
type Misspelling struct {
	Key   string // as the seller wrote it, such as cancellationPolicy
	Field string
	Place evidence.Place
}

// Currencies lists the currencies in which the product is priced.
func (p *Product) Currencies() []string {
	var codes []string
	add := func(_ int, option gjson.Result) bool {
		code := strings.ToUpper(lenient.Name(lenient.Get(option, "currency")))
		if code != "" && !slices.Contains(codes, code) {
			codes = append(codes, code)
		}
		return len(codes) < maxCurrencies
	}
	add(0, p.pricing) // AAMP has one price, and AdCP a list
	lenient.Items(p.pricing, add)
	return codes
}

// Price is one of a product's pricing options. What it does not give is empty.
type Price struct {
	Currency string
	MinSpend string // for one package
}

// Price finds a pricing option by its id.
func (p *Product) Price(optionID string) (price Price, found bool) {
	lenient.Items(p.pricing, func(_ int, option gjson.Result) bool {
		found = idOf(lenient.Get(option, "pricing_option_id")) == optionID
		if found {
			price = Price{Currency: currencyOf(option), MinSpend: idOf(lenient.Get(option, "min_spend_per_package"))}
		}
		return !found
	})
	return price, found
}

// Priced reports whether the product came with any pricing.
func (p *Product) Priced() bool { return lenient.Present(p.pricing) }

func readProduct(item gjson.Result, place evidence.Place) Product {
	p := Product{Place: place}
	lenient.Members(item, func(key string, value gjson.Result) {
		switch key {
		case "product_id":
			p.ID = idOf(value)
		case "name":
			p.Name = lenient.Name(value)
		case "expires_at":
			p.Expires = value.Str
		case fieldDelivery:
			p.DeliveryType = strings.ToLower(lenient.Name(value))
		case fieldActions:
			p.Actions = rawIfPresent(value)
		case fieldPolicy:
			p.Policy = rawIfPresent(value)
		case "pricing_options", "base_price":
			p.pricing = value
		default:
			p.noteMisspelling(key, value)
		}
	})
	p.Misspelt = slices.DeleteFunc(p.Misspelt, func(m Misspelling) bool { return *p.field(m.Field) != "" })
	return p
}

func idOf(value gjson.Result) string {
	if value.Type == gjson.Number {
		return wording.Clip(value.Raw, lenient.MaxName)
	}
	return lenient.Name(value)
}

func rawIfPresent(value gjson.Result) string {
	if !lenient.Present(value) {
		return ""
	}
	return value.Raw
}

// field returns where one of the ladder's fields is kept.
func (p *Product) field(name string) *string {
	switch name {
	case fieldActions:
		return &p.Actions
	case fieldPolicy:
		return &p.Policy
	default:
		return &p.DeliveryType
	}
}

func (p *Product) noteMisspelling(key string, value gjson.Result) {
	field := fieldMeantBy(key)
	if field == "" || !lenient.Present(value) {
		return
	}
	if !slices.ContainsFunc(p.Misspelt, func(m Misspelling) bool { return m.Field == field }) {
		place := p.Place.At(lenient.Step(key), value.Raw)
		p.Misspelt = append(p.Misspelt, Misspelling{Key: key, Field: field, Place: place})
	}
}

// fieldMeantBy recognises a field in another case, number or spelling.
func fieldMeantBy(key string) string {
	const longestSpelling = 24
	// Most keys are ruled out by their first letter, without being copied.
	if key == "" || len(key) > longestSpelling || !strings.ContainsAny(key[:1], "aAcCdD") {
		return ""
	}
	switch lenient.Fold(key) {
	case "allowedactions", "allowedaction", "allowactions", "alowedactions":
		return fieldActions
	case "cancellationpolicy", "cancellationpolicies", "cancelationpolicy", "cancelpolicy":
		return fieldPolicy
	case "deliverytype":
		return fieldDelivery
	}
	return ""
}
