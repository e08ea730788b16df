package rungs_test

import (
	"context"
	"fmt"
	"log"

	"rungcheck/fixtures"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/rungs"
)

func ExampleScore() {
	seller, err := fixtures.Serve(fixtures.Full().Without("revision"))
	if err != nil {
		log.Fatal(err)
	}
	record, err := probe.Run(context.Background(), probe.Request{URL: seller.URL})
	if seller.Close(); err != nil {
		log.Fatal(err)
	}
	card, err := rungs.Score(record, evidence.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(card.Ceiling, card.CappedBy)
	// Output: 2 [revision]
}
