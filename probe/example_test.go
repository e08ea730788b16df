package probe_test

import (
	"context"
	"fmt"
	"log"

	"rungcheck/fixtures"
	"rungcheck/probe"
)

func ExampleRun() {
	seller, err := fixtures.Serve(fixtures.Full())
	if err != nil {
		log.Fatal(err)
	}
	record, err := probe.Run(context.Background(), probe.Request{URL: seller.URL})
	if seller.Close(); err != nil {
		log.Fatal(err)
	}
	for _, exchange := range record.Exchanges {
		fmt.Println(exchange.Call().Label(), exchange.Status)
	}
	// Output:
	// initialize 200
	// notifications/initialized 202
	// tools/list 200
	// get_adcp_capabilities 200
	// get_products 200
	// DELETE /mcp 200
}
