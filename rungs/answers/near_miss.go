package answers

import (
	"slices"
	"strings"

	"github.com/xrash/smetrics"
)

// nearest returns the id of the product that an unknown name was probably meant for, if any.
func (c *catalogue) nearest(item string) string {
	spelling := spell(item)
	isSlip := isSlipWithinWords
	if c.whole {
		isSlip = isSlipAnywhere
	}
	for _, known := range c.spellings {
		if isClose(spelling, known.spelling) && isSlip(spelling, known.spelling) {
			return known.id
		}
	}
	// In a sample, ctv_sport may well exist beside ctv_sport_plus. "Live sport" is no id, though.
	looksLikeID := !strings.Contains(item, " ") && strings.Contains(spelling, "_")
	if looksLikeID && !c.whole {
		return ""
	}
	for _, known := range c.spellings {
		if hasWords(known.spelling, spelling) || hasWords(spelling, known.spelling) && !looksLikeID {
			return known.id
		}
	}
	return c.sharingWords(spelling, looksLikeID)
}

// maxWords is the most words in a name that is compared word by word.
const maxWords = 8

// sharingWords returns the product that a description such as "sports package" speaks of.
// Ids have words such as ctv in common, so an id must share all of its own.
func (c *catalogue) sharingWords(spelling string, looksLikeID bool) (id string) {
	words := strings.SplitN(spelling, "_", maxWords)
	needed := len(words)
	if !looksLikeID {
		words = slices.DeleteFunc(words, func(word string) bool { return len(word) < shortestTypo })
		needed = 1
	}
	for _, known := range c.spellings {
		shared := 0
		for _, word := range words {
			if hasWordOrPlural(known.spelling, strings.TrimSuffix(word, "s")) {
				shared++
			}
		}
		if shared >= needed {
			id = known.id
			needed = shared + 1
		}
	}
	return id
}

func hasWordOrPlural(spelling, singular string) bool {
	return strings.Contains(spelling, singular) && (hasWords(spelling, singular) || hasWords(spelling, singular+"s"))
}

// hasWords reports whether a spelling holds another as whole words.
func hasWords(whole, part string) bool {
	return part != "" && strings.Contains(whole, part) && strings.Contains("_"+whole+"_", "_"+part+"_")
}

const (
	maxSlipEdits   = 2
	longWord       = 7   // from this length, two edits are still a slip
	shortestTypo   = 4   // below this length, another letter makes another word: us and uk
	longestCompare = 200 // bounds the cost of comparing two names
)

// isClose is a quick test that rules out most names.
func isClose(a, b string) bool {
	if max(len(a), len(b)) > longestCompare || max(len(a)-len(b), len(b)-len(a)) > maxSlipEdits {
		return false
	}
	return lettersApart(a, b) <= 2*maxSlipEdits
}

// lettersApart counts the bytes that one text has and the other lacks, in any order.
func lettersApart(a, b string) (apart int) {
	var surplus [256]int16
	for i := range len(a) {
		surplus[a[i]]++
	}
	for i := range len(b) {
		surplus[b[i]]--
		if surplus[b[i]] < 0 {
			apart++
		}
	}
	return 2*apart + len(a) - len(b)
}

// edits counts the slips between two texts. Two letters that changed places are one.
func edits(a, b string) int {
	count := smetrics.WagnerFischer(a, b, 1, 1, 1)
	if count == 2 && lettersApart(a, b) == 0 {
		return 1
	}
	return count
}

// isSlipAnywhere is the test for a whole catalogue, where the name can be no other product.
func isSlipAnywhere(a, b string) bool {
	if len(b) >= longWord {
		return edits(a, b) <= maxSlipEdits
	}
	return edits(a, b) <= 1
}

// isSlipWithinWords is the test for a sample. There, a name with another number or another
// word in it is plainly another product: ctv_q2 beside ctv_q1, or audio_west beside audio_east.
func isSlipWithinWords(a, b string) bool {
	if strings.ReplaceAll(a, "_", "") == strings.ReplaceAll(b, "_", "") {
		return true
	}
	return slices.EqualFunc(strings.Split(a, "_"), strings.Split(b, "_"), func(typed, known string) bool {
		switch {
		case typed == known:
			return true
		case digitsOf(typed) != digitsOf(known):
			return false
		case len(typed) == len(known) && len(known) < shortestTypo:
			return lettersApart(typed, known) == 0
		}
		return isSlipAnywhere(typed, known)
	})
}

func digitsOf(text string) string {
	return strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text)
}
