package read

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
)

func TestACatalogueReadsEachListAsItIsReadAlone(t *testing.T) {
	entries := []string{
		`{"action":"pause","modes":["self_serve"]}`,
		`{"action":"cancel","modes":["self_serve"]}`,
		`{"action":"cancel","modes":["requires_approval"],"sla":{"completion_max":"PT4H"}}`,
		`{"action":"increase_budget","modes":["self_serve"],"constraints":{"kind":"budget","max_delta_percent":5}}`,
		`{"action":"decrease_budget","modes":["self_serve"],"constraints":{"kind":"budget","max_delta_percent":"5"}}`,
		`{"action":"resume","modes":["at_once"]}`,
		`{"action":"resume","modes":["self_serve"],"SLA":{}}`,
		`{"action":"resume","modes":["self_serve"],"ext":1e9999999}`,
		`{"action":"resume"}`, `null`, `[]`, `"pause"`,
	}
	var tooMany []string
	for i := range 101 {
		tooMany = append(tooMany, fmt.Sprintf(`{"action":"a%d","modes":["self_serve"]}`, i))
	}
	lists := []string{
		``, `{}`, `7`, entries[0],
		"[" + strings.Join(tooMany, ",") + "]",
		"[" + entries[0] + strings.Repeat(" ", MaxFieldBytes) + "]",
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		chosen := make([]string, random.IntN(4))
		for i := range chosen {
			chosen[i] = entries[random.IntN(len(entries))]
		}
		lists = append(lists, "["+strings.Join(chosen, ", ")+"]")
	}

	catalogue := NewCatalogue()
	for _, list := range lists {
		want, wantPresence := Actions(list)
		got, presence := catalogue.Actions(list)
		if !reflect.DeepEqual(got, want) || !reflect.DeepEqual(presence, wantPresence) {
			t.Fatalf("%.300s gives %v and %v, want %v and %v", list, got, presence, want, wantPresence)
		}
	}
}
