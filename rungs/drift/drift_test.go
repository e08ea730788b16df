package drift

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/google/go-cmp/cmp"

	"rungcheck/probe/evidence"
)

// The official bundles are used in the tests with the build tag "official".
var smallBundle = fstest.MapFS{
	"index.json": {Data: []byte(`{"adcp_version":"3.1.0"}`)},
	"media-buy/get-products-response.json": {Data: []byte(`{
		"$id":"/schemas/3.1.0/media-buy/get-products-response.json",
		"required":["status"],
		"properties":{"products":{"items":{"$ref":"https://spec.example/schemas/3.1.0/core/product.json"}}}}`)},
	"core/product.json": {Data: []byte(`{"properties":{"wait":{"pattern":"^P(?!$)(\\d+D)?$"},"price":{"oneOf":[
		{"required":["rate"],"properties":{"model":{"const":"cpm"}}},
		{"required":["fee","per"],"properties":{"model":{"const":"flat"}}}]}}}`)},
}

func problems(t *testing.T, products string) (found map[string]int) {
	t.Helper()
	bundle, err := Open(smallBundle)
	if err != nil {
		t.Fatal(err)
	}
	record := &evidence.Record{}
	record.Add(&evidence.Exchange{
		Method:      http.MethodPost,
		Status:      http.StatusOK,
		RequestBody: `{"id":1,"method":"tools/call","params":{"name":"get_products"}}`,
		Body:        `{"id":1,"result":{"structuredContent":{"products":[` + products + `]}}}`,
	})
	check, err := bundle.Check(t.Context(), record)
	if err != nil {
		t.Fatal(err)
	}
	found = map[string]int{}
	for _, drift := range check.Drifts {
		found[drift.Problem] = drift.Count
	}
	return found
}

func TestEachDriftIsReportedOnceAtItsCause(t *testing.T) {
	got := problems(t, `{"price":{"model":"flat","per":1}},{"price":{"model":"flat","per":2}},
		{"price":{"model":"barter"}},{"wait":"P"},{"wait":"P2D"},{"x":1e9999999}`)
	want := map[string]int{
		"the reply lacks status":                                                   1,
		"products[].price lacks fee":                                               2,
		"products[].price matches none of the forms that are allowed":              1,
		"products[].wait length must be >= 2":                                      1,
		"products[] was not validated: it holds a number that is out of all range": 1,
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestNothingOutsideTheBundleIsRead(t *testing.T) {
	schema := []byte(`{"$ref":"file:///etc/hostname"}`)
	_, err := Open(fstest.MapFS{"media-buy/get-products-response.json": {Data: schema}})
	if err == nil || !strings.Contains(err.Error(), "is not in the bundle") {
		t.Errorf("got %v", err)
	}
}

func FuzzCheck(f *testing.F) {
	f.Add(`{"price":{"model":"cpm"},"wait":"P1D"}`)
	f.Add(`1e9999999`)
	f.Fuzz(func(t *testing.T, product string) {
		nesting := strings.Count(product, "[") + strings.Count(product, "{")
		if !json.Valid([]byte(product)) || nesting >= 100 {
			return
		}
		if problems(t, product)["the reply lacks status"] != 1 {
			t.Errorf("%s hides the reply's own drift", product)
		}
	})
}
