package discovery_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"

	"rungcheck/probe/discovery"
)

func ExampleRead() {
	result, err := discovery.Read(strings.NewReader(`Seller;Agent URL;Token variable
Acme;acme.example/mcp;ACME_TOKEN
Acme again;https://ACME.example/mcp/;ACME_TOKEN
Beta;to follow;
`))
	if err != nil {
		fmt.Println(err)
		return
	}
	for _, seller := range result.Sellers {
		fmt.Println(seller.Name, seller.URL, seller.TokenEnv)
	}
	fmt.Println(result.Duplicates, "duplicate")
	for _, problem := range result.Problems {
		fmt.Println(problem)
	}
	// Output:
	// Acme https://acme.example/mcp ACME_TOKEN
	// 1 duplicate
	// line 4: the seller's URL is not a web address; write it like https://seller.example/mcp, or start the line with # and a space to skip it
}

func ExampleResolvePublisher() {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /.well-known/adagents.json", func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, `{"authoritative_location": "http://`+r.Host+`/hosted.json"}`)
	})
	mux.HandleFunc("GET /hosted.json", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `{"authorized_agents": [
			{"url": "https://sales.example/mcp", "authorization_type": "property_tags", "property_tags": ["news"]}]}`)
	})
	publisher := httptest.NewServer(mux)
	defer publisher.Close()

	result, err := discovery.ResolvePublisher(context.Background(), publisher.Client().Transport, publisher.URL)
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Println(result.Sellers[0].URL, "sells for", result.Sellers[0].Publisher)
	// Output: https://sales.example/mcp sells for 127.0.0.1
}
