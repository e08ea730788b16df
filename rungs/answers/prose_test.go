package answers

import "testing"

func TestWhichSourcesAreDocuments(t *testing.T) {
	isDocument := func(source string) bool {
		return !deniesWriting(source) && !soundsUnsettled(source) && !soundsSpoken(source)
	}
	for _, source := range []string{
		"No. 4711 insertion order", "No 4711", "No. IO-4711", "Insertion order no. 12", "Email after the call",
		"Master agreement", "November rate card", "Notice of terms", "契約書",
		"Contract, not the order form's annex 2",
		"Verbal offer, confirmed by email", "Email from Will Smith", "The contract says so", "Call-off contract 12",
	} {
		if !isDocument(source) {
			t.Errorf("%q does not count", source)
		}
	}
	for _, source := range []string{
		"", "—", "TBD - waiting for legal", "Not in writing", "not yet", "None", "No source", "No", "Nothing written",
		"Verbal", "verbal agreement", "Phone call with Sam", "Said on the call", "Call notes", "Call, email to follow",
		"Sam, but not in writing", "Sam won’t put it in writing", "Sam will send an email", "Email pending",
		"Call on 12 January, no email yet", "Unwritten", "will email", "Sam will send the contract", "They’ll confirm",
		"Draft IO (unsigned)", "Asked, no reply", "Assumed", "Voicemail", "Google Meet", "Lunch", "Email requested",
	} {
		if isDocument(source) {
			t.Errorf("%q counts", source)
		}
	}
}

func TestWhichWordsAreALimit(t *testing.T) {
	for limit, want := range map[string]bool{
		"at most 2 a week":                         true,
		"no more than 3 changes":                   true,
		"±20%":                                     true,
		"up to 3 a week, reviewed within 2 days":   true,
		"no frequency cap above 5 a day":           true,
		"no cap, reviewed within 2 days":           false,
		"uncapped; 24 hours":                       false,
		"no upper limit, 1 day":                    false,
		"reviewed within 2 days":                   false,
		"approved within 2 business days":          false,
		"48 hour turnaround":                       false,
		"as often as you like, at 1 hour’s notice": false,
		"at least 2 a week":                        false,
		"minimum 3 times a day":                    false,
		"within 2 days":                            false,
		"at least 2 days between changes":          true,
		"at least 1 a week, at most 5":             true,
		"within 20% of the plan":                   true,
		"see clause 4":                             false,
	} {
		if statesBound(limit) != want {
			t.Errorf("statesBound(%q) is not %v", limit, want)
		}
	}
}
