package wording_test

import (
	"encoding/json"
	"errors"
	"io/fs"
	"testing"

	"rungcheck/wording"
)

var terminal = wording.Reader{wording.Brief: "--brief"}

func TestEachReaderGetsItsOwnWords(t *testing.T) {
	advice := wording.Say("describe the buy with %s", wording.Brief)
	subject := wording.Say("the price")
	for _, test := range []struct {
		message         wording.Message
		plain, terminal string
	}{
		{wording.Message{}, "", ""},
		{wording.Sentence(wording.Message{}), "", ""},
		{wording.Sentence(advice), "Describe the buy with a brief.", "Describe the buy with --brief."},
		{wording.Sentence(wording.Say("%s is hidden", subject)), "The price is hidden.", "The price is hidden."},
		{
			wording.Sentence(wording.Say("%s is listed", "get_products")),
			"get_products is listed.", "get_products is listed.",
		},
		{wording.Sentence(wording.Say("did you mean %s?", "pause")), "Did you mean pause?", "Did you mean pause?"},
		{wording.Verbatim("100% with --brief"), "100% with --brief", "100% with --brief"},
		{
			wording.Join("; ", subject, wording.Message{}, wording.Brief.With()),
			"the price; a brief", "the price; --brief",
		},
	} {
		if got := test.message.String(); got != test.plain {
			t.Errorf("plainly %q, want %q", got, test.plain)
		}
		if got := terminal.Word(test.message); got != test.terminal {
			t.Errorf("in a terminal %q, want %q", got, test.terminal)
		}
	}
}

func TestAWrappedErrorIsWordedLast(t *testing.T) {
	inner := wording.Errorf("%s; try %s", fs.ErrNotExist, wording.Brief)
	err := wording.Errorf("cannot read %s: %s", "a.har", inner)
	if got, want := terminal.Explain(err), "cannot read a.har: file does not exist; try --brief"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if !errors.Is(err, fs.ErrNotExist) {
		t.Error("the cause was lost")
	}
}

func TestAStoredMessageKeepsItsWords(t *testing.T) {
	stored, err := json.Marshal(wording.Sentence(wording.Say("%d%% is left", 25)))
	if err != nil {
		t.Fatal(err)
	}
	var read wording.Message
	if err := json.Unmarshal(stored, &read); err != nil {
		t.Fatal(err)
	}
	if got := read.String(); got != "25% is left." {
		t.Errorf("got %q", got)
	}
}

func TestListNeverLeavesOutJustOne(t *testing.T) {
	words := []string{"a", "b", "c", "d"}
	for length, want := range []string{"", "a", "a and b", "a, b and c", "a, b and 2 more"} {
		if got := wording.List(words[:length], 2); got != want {
			t.Errorf("%d words: got %q, want %q", length, got, want)
		}
	}
}

func TestMessagesAreEqualByTheirFacts(t *testing.T) {
	phrase := &wording.Phrase{Plain: "a fee of %d"}
	different := func() []wording.Message {
		return []wording.Message{
			{},
			wording.Say("a fee of %d", 5),
			wording.Say("a fee of %d", 6),
			wording.Say("a cost of %d", 5),
			wording.Sentence(wording.Say("a fee of %d", 5)),
			phrase.With(5),
			wording.Say("%s", phrase.With(5)),
			wording.Say("%s", phrase.With(6)),
			wording.Say("%s", []string{"pause"}),
		}
	}
	for i, a := range different() {
		for k, b := range different() {
			if a.Equal(b) != (i == k) {
				t.Errorf("message %d equal to message %d: %t", i, k, a.Equal(b))
			}
		}
	}
}
