package rungs

import (
	"fmt"
	"testing"

	"rungcheck/fixtures"
)

// BenchmarkScoreDistinctTerms scores catalogues in which no two products have the same terms.
func BenchmarkScoreDistinctTerms(b *testing.B) {
	for _, count := range []int{5_000, 25_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			tr := without().withBudget("90000", "USD")
			tr.seller.Products = make([]object, count)
			for i := range count {
				policy := fixtures.Policy(1+i, percent(0.25))
				tr.seller.Products[i] = with(fixtures.FullProduct(fmt.Sprint("p", i), "Video"), policyField, policy)
			}
			record := tr.record()
			b.ReportAllocs()
			for b.Loop() {
				if card, err := Score(record, tr.options); err != nil || len(card.Groups) != count {
					b.Fatal(err)
				}
			}
		})
	}
}
