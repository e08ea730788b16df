package report_test

import (
	"log"
	"os"

	"rungcheck/report"
	"rungcheck/rungs"
)

func ExampleFormat_Write() {
	card := &rungs.Scorecard{
		Name:    "Acme <TV>",
		Target:  "https://sales.example/mcp",
		Verdict: "Not scored.",
		SeenAs:  rungs.SeenAs{Summary: "an anonymous caller"},
	}
	format, err := report.ChooseFormat("markdown", "")
	if err == nil {
		err = format.Write(os.Stdout, card, report.Options{})
	}
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// # Acme &lt;TV\>
	//
	// **Not scored.**
	//
	// - **Endpoint:** `https://sales.example/mcp`
	// - **Seen:** 0001-01-01 00:00 UTC, as an anonymous caller
}
