package rungs

import "testing"

func TestWordsThatTakeAFieldBack(t *testing.T) {
	for _, description := range []string{
		"Not yet honored.",
		"Accepted for compatibility but NOT yet honoured by this seller.",
		"Currently unsupported.",
		"This flag has no effect.",
		"Ignored.",
		"Reserved for future use.",
		"It isn't currently enforced.",
		"The server doesn’t support this yet.",
		"Start on hold (no-op).",
		"**Not** implemented.",
		"Not yet honored; buys go live when they are created.",
		"When true, the buy starts paused (not yet implemented).",
		"If provided, it is ignored.",
		"Ignored even if true.",
		"Ignored until further notice.",
		"Accepted, and does nothing.",
		"No longer supported.",
		"Holding a new buy is NOT yet honored—it delivers as if this were false.",
		"Not yet honored, the buy goes live when it is created.",
		"Ignored until the next release.",
		"Accepted when sent, but unused.",
		"Deprecated; do not use.",
		"We do not check this.",
		"TODO: implement.",
		"Accepted for compatibility only.",
		"Silently dropped.",
		"For information only; last write wins.",
		"Will be supported in Q3.",
		"Currently disabled.",
	} {
		if disclaimerIn([]string{"Holds the buy.", description}) == "" {
			t.Errorf("%q is taken at its word", description)
		}
	}
}

func TestAConditionTakesNothingBack(t *testing.T) {
	for _, description := range []string{
		"Ignored when the start time has passed.",
		"Has no effect if the buy is already paused.",
		"When a proposal is given, this is ignored.",
		"Not supported for non-guaranteed products.",
		"Ignored unless the account is governed.",
		"Unknown values are ignored.",
		"If true, delivery is not enabled until the buy is resumed.",
		"Inventory stays reserved for the buyer.",
		"Unused budget is returned.",
		"Pausing has no effect on billing.",
		"Ignored, unless the account is governed.",
		"When true, the buy does not deliver.",
		"The seller refuses the change if it does not match.",
		"If omitted, last write wins.",
		"Without it, the last write wins.",
		"Omit it and last write wins.",
		"Do not use with a proposal.",
		"If true, delivery is disabled.",
		"Only one plan may be named.",
		"Deprecated. Newer buyers need not send it.",
	} {
		if quoted := disclaimerIn([]string{description}); quoted != "" {
			t.Errorf("%q is taken for a disclaimer", quoted)
		}
	}
}
