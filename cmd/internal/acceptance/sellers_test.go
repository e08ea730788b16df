package acceptance

import (
	"io"
	"net/http"
	"slices"

	"rungcheck/fixtures"
)

// These helpers bend the fixture sellers.

func of(s *seller) trial { return trial{seller: s} }

func full(change func(*seller)) *seller { return fixtures.Full().With(change) }

// product returns the full seller with a change to its one product.
func product(field string, value any) *seller {
	return full(func(s *seller) { s.Products[0][field] = value })
}

// theAction returns the full seller with another entry in place of decrease_budget.
func theAction(entry object) *seller {
	return product("allowed_actions",
		[]object{fixtures.Action("pause", "self_serve"), fixtures.Action("cancel", "self_serve"), entry})
}

func with(entry object, key string, value any) object {
	entry[key] = value
	return entry
}

// answer is a seller's own way of answering a call. It returns false to leave the call to the seller.
type answer = func(http.ResponseWriter, *call) bool

// answering is a trial of the full seller, with one answer of its own.
func answering(name string, reply answer) trial { return of(on(fixtures.Full(), name, reply)) }

func catalogueIs(reply answer) trial { return answering("get_products", reply) }

// lockCatalogue leaves only the tools and capabilities open to a caller without the token.
func lockCatalogue(s *seller) {
	s.Token = token
	s.OpenTools = true
}

// on makes a seller answer a JSON-RPC method or a tool in its own way, or with no name, every request.
func on(s *seller, name string, reply answer) *seller {
	earlier := s.Intercept
	s.Intercept = func(w http.ResponseWriter, c *call) bool {
		matches := name == "" || c.RPC == name || c.Tool == name
		if matches && reply(w, c) {
			return true
		}
		return earlier != nil && earlier(w, c)
	}
	return s
}

func result(value any) answer {
	return func(w http.ResponseWriter, c *call) bool {
		fixtures.WriteJSON(w, http.StatusOK, c.Result(value))
		return true
	}
}

func payload(value object) answer {
	return result(fixtures.Structured(value))
}

func status(code int, body string, header ...string) answer {
	return func(w http.ResponseWriter, _ *call) bool {
		for pair := range slices.Chunk(header, 2) {
			w.Header().Set(pair[0], pair[1])
		}
		w.WriteHeader(code)
		_, _ = io.WriteString(w, body)
		return true
	}
}

// when applies an answer only to the calls that meet a condition.
func when(condition func(*call) bool, reply answer) answer {
	return func(w http.ResponseWriter, c *call) bool { return condition(c) && reply(w, c) }
}

func firstTime(c *call) bool { return c.Earlier == 0 }

func sends(argument string) func(*call) bool {
	return func(c *call) bool { return c.Arguments[argument] != nil }
}

func hang(_ http.ResponseWriter, c *call) bool {
	<-c.Context().Done()
	return true
}

func oneProduct() []object { return fixtures.Full().Products }

var rung4 = want{"ceiling": 4, "partial": false}

func over(transport fixtures.Transport) *seller {
	return full(func(s *seller) { s.Transport = transport })
}

func at(path string, s *seller) trial { return trial{seller: s, path: &path} }

func atPath(path string) func(*call) bool { return func(c *call) bool { return c.URL.Path == path } }

func laterTime(c *call) bool { return c.Earlier > 0 }

func twoPages() *seller {
	return full(func(s *seller) {
		s.Products = append(s.Products, fixtures.BareProduct("bare", "Bare"))
		s.PageSize = 1
	})
}

func isGet(c *call) bool { return c.Method == http.MethodGet }

// onlyACard serves an A2A card that names an address, and nothing else.
func onlyACard(address string) *seller {
	s := on(over(fixtures.A2A10), "", status(404, ""))
	return on(s, "", when(isGet, status(200, string(fixtures.Encode(s.Card(address))))))
}

// streamed answers get_products with events before the reply, and then holds the stream open.
func streamed(before string) *seller {
	return on(fixtures.Full(), "get_products", func(w http.ResponseWriter, c *call) bool {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, before)
		fixtures.WriteEvent(w, "message",
			fixtures.Encode(c.Result(fixtures.Structured(object{"products": oneProduct()}))))
		return hang(w, c)
	})
}

func compact() *seller {
	return full(func(s *seller) {
		s.Without("get_products", "create_media_buy", "update_media_buy").Release = "3.2"
		s.Tools = append(s.Tools,
			fixtures.NewTool("list_products", true, "cursor", "max_results"), fixtures.NewTool("buy_products", false,
				"paused", "governance_context"),
			fixtures.NewTool("control_media_buy", false, "*revision", "paused"))
	})
}
