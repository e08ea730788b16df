package listing

import "rungcheck/wording"

// GiveLogin is the advice for a user name and password that were pasted into an address.
var GiveLogin = &wording.Phrase{Plain: "use the columns basic_user and basic_password_env"}

// Advice that speaks of a file's lines and columns, which a form does not have.
var (
	WriteAddress = &wording.Phrase{
		Plain: "write it like https://seller.example/mcp, or start the line with # and a space to skip it",
	}
	FlightLength = &wording.Phrase{Plain: "flight_days"}
	OneCurrency  = &wording.Phrase{Plain: "make its cell, its heading and the currency column agree"}
	// HoldsSecret takes the column, and what to write there instead.
	HoldsSecret = &wording.Phrase{
		Plain: "the %s column seems to hold a token or a password, which is not safe in a list; %s",
	}
)

// A Problem is a row, record or file that could not be used.
type Problem struct {
	Line   int    // of a list, from 1; otherwise 0
	Source string // the list's name, for a caller to set when it has read several
	Cause  wording.Message
	Next   wording.Message // what to do about it, unless the cause says
}

// Message gives the line, the cause and the next step in one clause.
func (p Problem) Message() wording.Message {
	message := wording.Join("; ", p.Cause, p.Next)
	if p.Source != "" {
		message = wording.Say("in %s, %s", p.Source, message)
	}
	if p.Line == 0 {
		return message
	}
	return wording.Say("line %d: %s", p.Line, message)
}

func (p Problem) Error() string { return p.Message().String() }
