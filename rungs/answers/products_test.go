package answers

import (
	"fmt"
	"strings"
	"testing"
)

// withException gives a mild general policy, and a harsh one for some products.
func withException(products string) string {
	return "cancellation:\n- {notice: 1 day, fee: none, " + sourced + "}\n" +
		"- notice: 60 days\n  fee: full_commitment\n  source: IO\n  date: 2027-01-05\n  products: " + products
}

// harshFor lists the products that have the harsh policy, and those that have none.
func harshFor(checked *Checked) (harsh, none string) {
	for _, product := range sample.Products {
		policy := checked.For(product.ID).Policy
		if policy == nil {
			none += " " + product.ID
		} else if policy.Fee.WholeBudget() {
			harsh += " " + product.ID
		}
	}
	return strings.TrimSpace(harsh), strings.TrimSpace(none)
}

func TestAProductIsMatchedWhenThatIsUnambiguous(t *testing.T) {
	for typed, want := range map[string]string{
		"ctv_sport":                 "ctv_sport",
		"CTV_Sport":                 "ctv_sport",
		"“ctv_sport”":               "ctv_sport",
		"[‘ctv_sport’, CTV-US]":     "ctv_sport ctv_us",
		"live sport":                "ctv_sport",
		"News, weather and traffic": "ctv_news",
		"[Live Sport, News, weather and traffic]": "ctv_sport ctv_news",
		`["News, weather and traffic"]`:           "ctv_news",
	} {
		checked := check(t, sample, withException(typed))
		harsh, none := harshFor(checked)
		if harsh != want || none != "" || len(checked.Problems) > 0 {
			t.Errorf("%s is for %q, want %q\n%s", typed, harsh, want, notesOf(checked))
		}
	}
}

func TestANearMissIsRefusedAndNeverFallsToTheGeneralTerm(t *testing.T) {
	const everyID = "ctv_sport ctv_news ctv_us audio_east takeover_q1"
	for _, test := range []struct{ typed, says, meant string }{
		{"ctv_sports", "did you mean ctv_sport?", "ctv_sport"},
		{"ctv_sprot", "did you mean ctv_sport?", "ctv_sport"},
		{"cvt_sport", "did you mean ctv_sport?", "ctv_sport"},
		{"ctvsport", "did you mean ctv_sport?", "ctv_sport"},
		{"Live Sports", "did you mean ctv_sport?", "ctv_sport"},
		{"sport", "did you mean ctv_sport?", "ctv_sport"},
		{"Live Sport (ctv_sport)", "did you mean ctv_sport?", "ctv_sport"},
		{"sports", "did you mean ctv_sport?", "ctv_sport"},
		{"Sport package", "did you mean ctv_sport?", "ctv_sport"},
		{"live sports inventory", "did you mean ctv_sport?", "ctv_sport"},
		{"the takeovers", "did you mean takeover_q1?", "takeover_q1"},
		{"ctv_*", "does not say which products", everyID},
		{"TBD", "does not say which products", everyID},
		{"run of network", "fits several products (ctv_us and audio_east)", "ctv_us audio_east"},
		{"all except ctv_us, ctv_news", "write all by itself", "ctv_news ctv_us"},
		{"all, ctv_us", "write all by itself", "ctv_us"},
	} {
		checked := check(t, sample, withException(test.typed))
		harsh, none := harshFor(checked)
		if harsh != "" || none != test.meant || !strings.Contains(fmt.Sprint(checked.Err()), test.says) {
			t.Errorf("%s is for %q, leaves %q with no terms, and gives %v", test.typed, harsh, none, checked.Err())
		}
	}
}

func TestAnotherProductIsNoMistakeInASample(t *testing.T) {
	whole := sample
	whole.WholeCatalogue = true
	for id, nearInWhole := range map[string]bool{
		"takeover_q2": true, "ctv_uk": true, "audio_west": true, "ctv_sport_plus": false, "podcasts": false,
		"sports_ctv": true,
	} {
		checked := check(t, sample, withException(id))
		kept := checked.For(id).Policy.Fee.WholeBudget()
		if checked.Err() != nil || !kept || checked.Problems[0].Code != UnknownProduct {
			t.Errorf("%s gives %s", id, notesOf(checked))
		}
		err := check(t, whole, withException(id)).Err()
		if (err != nil) != nearInWhole {
			t.Errorf("in a whole catalogue, %s gives %v", id, err)
		}
	}
}

func TestAllMeansEveryProduct(t *testing.T) {
	for _, all := range []string{"all", "[All]", "All products", `"*"`, "“all”", "everything else", "the rest"} {
		checked := check(t, sample, "cancellation: {notice: 1 day, fee: none, "+sourced+", products: "+all+"}")
		if checked.For("ctv_us").Policy == nil || len(checked.Problems) > 0 {
			t.Errorf("%s gives %s", all, notesOf(checked))
		}
	}
}

func BenchmarkUnknownProductsInALargeCatalogue(b *testing.B) {
	var context Context
	for i := range 25_000 {
		context.Products = append(context.Products, Product{fmt.Sprintf("ctv_%05d", i), fmt.Sprintf("Package %d", i)})
	}
	file, err := Parse(head + withException("ctv_30001, ctv_30002, ctv_30003, ctv_00007"))
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		Check(file, context)
	}
}
