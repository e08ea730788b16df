package answers

import (
	"strings"

	"rungcheck/pattern"
)

// This file judges the few values that are free text. In doubt, a term earns nothing.

var (
	placeholder = pattern.AnyCase(
		`^[^\pL\pN]*(|tb[acd]|to ?do|n/?a|none given|unknown|not sure|unsure|maybe|pending|varies|` +
			`(it )?depends|later|x+)[\s.!?]*$`)
	hedge = pattern.AnyCase(
		`\b(about|approx\w*|around|roughly|usually|typically|generally|reasonable|case.by.case|tb[cd]|` +
			`depends|discretion)\b|[~?]`)
	noExpiry = pattern.AnyCase(`^([-–—]*|n/?a|none|no|never|no (expiry|end)( date)?|open[ -]ended|indefinite(ly)?)\.?$`)
	noWait   = pattern.AnyCase(
		`^([-–—]*|n/?a|none|no (notice|wait)|immediate(ly)?|instant(ly)?|at once|real[ -]time)\.?$`)
	noNotice = pattern.AnyCase(
		`^(0|none|nil|(no|without) notice|immediate(ly)?|(at )?any ?time)( needed| required)?\.?$`)
)

// doesNotApply reports whether a text is one of the ways in which people leave an optional time blank.
func doesNotApply(key Key, text string) bool {
	if key == KeyExpires {
		return noExpiry().MatchString(text)
	}
	return noWait().MatchString(text)
}

// isPlaceholder reports whether a text is blank, or only stands in for an answer.
func isPlaceholder(text string) bool { return placeholder().MatchString(text) }

// isVague reports whether a value is a placeholder, or does not commit the seller.
func isVague(text string) bool { return isPlaceholder(text) || hedge().MatchString(text) }

func hasDigit(text string) bool { return strings.ContainsAny(text, "0123456789") }

const documentWords = `e-?mail\w*|letter|contract|order|io|msa|sow|clause|schedule|addendum|pdf|signed|rate card|` +
	`message|slack|writing|written|document\w*|confirmation|paperwork`

var (
	// numbered is a reference such as "No. 4711", whose first word is no denial.
	numbered = pattern.AnyCase(`^\W*no(\. *[a-z-]{0,5} ?|[ :#]*[a-z-]{0,5})\d`)
	// denial says that there is no document, or none yet.
	denial = pattern.AnyCase(`^\W*(none|no|nothing|not|never|tb[acd]|to (be|come)|pending|a?waiting)\b|` +
		`\b(no|not|nothing|never|without|awaiting|waiting for|(will|to) (send|put it|confirm))\b` +
		`( (yet|been|put|in|by|an?|any|it))* (` + documentWords + `)\b|` +
		`n[’']t( (yet|been|put|in|it))* (writing|written)\b|` +
		`\b(unwritten|undocumented|unconfirmed|off the record|to follow|(only said|said only|verbal(ly)? only))\b|` +
		`\b(` + documentWords + `) (pending|to come|tb[acd]|promised|awaited|requested|expected|coming)\W*$`)
	// unsettled says that the document is still to come, or does not bind the seller.
	unsettled = pattern.AnyCase(`(\b(will|going to|promised to|yet to)|[’']ll) (be )?` +
		`(send|sent|e-?mail|write|confirm|follow|sign|put|forward|get back)|` +
		`\b(draft|unsigned|non-?binding|subject to contract|assum\w+|guess\w*|unanswered|` +
		`no (reply|response|answer))\b`)
	conversation = pattern.AnyCase(
		`\b(verbal\w*|oral\w*|spoken|said|told|(tele)?phone\w*|calls?|zoom|meeting|conversation|` +
			`in person|handshake|word of mouth|notes|says?|spoke|mentioned|discuss\w+|heard|voice ?mail|google meet|` +
			`webex|facetime|huddle|webinar|lunch|dinner|coffee|drinks|face.to.face|from memory)\b`)
	document = pattern.AnyCase(`\b(` + documentWords + `)\b`)
)

// deniesWriting reports whether a source says that there is no document.
func deniesWriting(source string) bool {
	return isPlaceholder(source) || denial().MatchString(numbered().ReplaceAllString(source, "0"))
}

// soundsUnsettled reports whether a source names a document that is awaited, or is only a draft.
func soundsUnsettled(source string) bool {
	return unsettled().MatchString(source)
}

// soundsSpoken reports whether a source names a conversation and no document.
func soundsSpoken(source string) bool {
	return conversation().MatchString(source) && !document().MatchString(source)
}

var (
	// capUpTo is a bound in spite of its first words, as in "no cap above 5 a day".
	capUpTo = pattern.AnyCase(`\bno (\w+ )?caps? (above|over|below|under)\b`)
	noBound = pattern.AnyCase(
		`\b((no|without( an?y?)?) (\w+ )?(limits?|caps?|max(imum)?|ceiling|bounds?|restrictions?)|` +
			`un(limited|capped|restricted|bounded)|not (yet|given|agreed|limited|capped)|to be|any (amount|number)|` +
			`as (often|many|much) as)\b`)
	// turnaround is how long the seller takes, which bounds no change.
	turnaround = pattern.AnyCase(
		`\b(review|approv|respon|repl|answer|process|confirm|turnaround|sla\b|done\b|actioned\b)\w*` +
			`[^,;.\d]{0,30}\d+ ?(\w+ )?(minute|min|hour|hr|h|day|week)s?\b|` +
			`\d+[ -]?(\w+ )?(minute|hour|hr|h|day|week)s?[’']? (review|approval|response|turnaround|sla)\b`)
	// noCeiling is a least number of changes, or a bare time to wait. Neither holds a change back.
	noCeiling = pattern.AnyCase(`\b(at least|min(imum)?( of)?|no (less|fewer) than) ` +
		`\d+ ?(\w+ )?(a|per|times|x)( an?| per)? \w+|` +
		`^\W*((with)?in|after|takes) \d+ ?(\w+ )?(minute|hour|hr|day|week)s?\W*$`)
	numberedBound = pattern.AnyCase(
		`(\b(up to|at most|at least|no (more|less|fewer) than|max\w*|min\w*|within|between|under|` +
			`below|cap\w*)\b|[≤<±])\D{0,30}\d|\d ?(%|(percent|per|a|times|x|minutes?|hours?|days?|weeks?)\b)`)
)

// statesBound reports whether a limit in words bounds a change with a number.
func statesBound(limit string) bool {
	limit = capUpTo().ReplaceAllString(limit, "up to")
	if noBound().MatchString(limit) {
		return false
	}
	limit = noCeiling().ReplaceAllString(limit, "")
	return numberedBound().MatchString(turnaround().ReplaceAllString(limit, ""))
}
