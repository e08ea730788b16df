package terms

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/shopspring/decimal"
)

// Unit is one of AdCP's units of time.
type Unit string

// The units. A campaign is longer than any number of the others.
const (
	Seconds  Unit = "seconds"
	Minutes  Unit = "minutes"
	Hours    Unit = "hours"
	Days     Unit = "days"
	Campaign Unit = "campaign"
)

// The lengths that are taken for the longer units of a calendar.
const (
	DaysInMonth = 30
	DaysInYear  = 365
)

const (
	secondsPerDay = 24 * 60 * 60
	// maxCount is far longer than any buy, and small enough that periods add up without overflow.
	maxCount = 1e12
)

func (u Unit) seconds() int64 {
	switch u {
	case Seconds:
		return 1
	case Minutes:
		return 60
	case Hours:
		return 60 * 60
	case Days:
		return secondsPerDay
	}
	return 0
}

// Period is a length of time. The zero value is "none was stated", which is not NoTime.
type Period struct {
	count int64
	unit  Unit
}

// NoTime is a stated period of no length, and WholeCampaign one that never ends.
var (
	NoTime        = Period{0, Days}
	WholeCampaign = Period{1, Campaign}
)

// NewPeriod returns a number of units, which must not be negative.
func NewPeriod(count int64, unit Unit) Period {
	if unit == Campaign {
		return WholeCampaign
	}
	return Period{min(count, maxCount), unit}
}

// ParsePeriod reads the two parts of an AdCP duration, such as "14" and "days".
func ParsePeriod(interval string, unit Unit) (Period, bool) {
	count, ok := parseCount(interval)
	if !ok || (unit.seconds() == 0 && unit != Campaign) {
		return Period{}, false
	}
	return NewPeriod(count, unit), true
}

// parseCount reads a whole number from zero, and holds it to maxCount.
func parseCount(text string) (int64, bool) {
	number, ok := ParseNumber(text)
	if !ok || !number.IsInteger() || number.IsNegative() {
		return 0, false
	}
	return decimal.Min(number, decimal.NewFromInt(maxCount)).IntPart(), true
}

// isoPart is one designator of an ISO 8601 duration, and what one of it is worth.
type isoPart struct {
	designator string
	count      int64
	unit       Unit
}

var (
	isoDateParts = []isoPart{{"Y", DaysInYear, Days}, {"M", DaysInMonth, Days}, {"D", 1, Days}}
	isoTimeParts = []isoPart{{"H", 1, Hours}, {"M", 1, Minutes}, {"S", 1, Seconds}}
)

// ParseISO reads an ISO 8601 duration as AdCP writes it: whole numbers, and no
// weeks. "PT" is valid, and gives the zero Period because it states nothing.
func ParseISO(text string) (Period, bool) {
	rest, ok := strings.CutPrefix(text, "P")
	if !ok || rest == "" {
		return Period{}, false
	}
	dateText, timeText, _ := strings.Cut(rest, "T")
	date, dateOK := parseISOParts(dateText, isoDateParts)
	clock, clockOK := parseISOParts(timeText, isoTimeParts)
	if !dateOK || !clockOK {
		return Period{}, false
	}
	return date.Plus(clock), true
}

func parseISOParts(text string, parts []isoPart) (Period, bool) {
	var total Period
	for _, part := range parts {
		digits, rest, found := strings.Cut(text, part.designator)
		if !found {
			continue
		}
		// For a number that is out of range, ParseUint gives the greatest.
		count, err := strconv.ParseUint(digits, 10, 64)
		if errors.Is(err, strconv.ErrSyntax) {
			return Period{}, false
		}
		total = total.Plus(NewPeriod(int64(min(count, maxCount))*part.count, part.unit))
		text = rest
	}
	return total, text == ""
}

// IsZero reports whether no period was stated.
func (p Period) IsZero() bool { return p.unit == "" }

// Count returns the number of units.
func (p Period) Count() int64 { return p.count }

// Unit returns the unit in which the period is counted.
func (p Period) Unit() Unit { return p.unit }

// Seconds returns the period's length. A whole campaign's is the greatest there is.
func (p Period) Seconds() int64 {
	if p.unit == Campaign {
		return math.MaxInt64
	}
	return p.count * p.unit.seconds()
}

// Plus returns the sum, in the finer of the two units.
func (p Period) Plus(other Period) Period {
	switch {
	case p.unit == Campaign || other.unit == Campaign:
		return WholeCampaign
	case other.count == 0 && !p.IsZero():
		return p
	case p.count == 0:
		return other
	}
	unit := p.unit
	if other.unit.seconds() < unit.seconds() {
		unit = other.unit
	}
	return NewPeriod((p.Seconds()+other.Seconds())/unit.seconds(), unit)
}

// Compare orders two periods by length.
func (p Period) Compare(other Period) int { return cmp.Compare(p.Seconds(), other.Seconds()) }

// Equal reports whether both are unstated, or are equally long.
func (p Period) Equal(other Period) bool {
	return p.IsZero() == other.IsZero() && p.Compare(other) == 0
}

// Longer returns the longer of two periods.
func Longer(a, b Period) Period {
	if a.IsZero() || b.Compare(a) > 0 {
		return b
	}
	return a
}

// String writes "14 days", or nothing if no period was stated.
func (p Period) String() string {
	switch {
	case p.IsZero():
		return ""
	case p.unit == Campaign:
		return "the whole campaign"
	case p.count == 1:
		return "1 " + strings.TrimSuffix(string(p.unit), "s")
	}
	return fmt.Sprintf("%d %s", p.count, p.unit)
}

// ISO writes the period as an ISO 8601 duration. That has no form for a whole
// campaign, which is written as its unit.
func (p Period) ISO() string {
	count := strconv.FormatInt(p.count, 10)
	switch p.unit {
	case Days:
		return "P" + count + "D"
	case Hours:
		return "PT" + count + "H"
	case Minutes:
		return "PT" + count + "M"
	case Seconds:
		return "PT" + count + "S"
	}
	return string(p.unit)
}

// MarshalText stores the period in its ISO form.
func (p Period) MarshalText() ([]byte, error) { return []byte(p.ISO()), nil }

// UnmarshalText reads a stored period.
func (p *Period) UnmarshalText(text []byte) error {
	period, ok := ParseISO(string(text))
	switch {
	case Unit(text) == Campaign:
		period = WholeCampaign
	case strings.HasSuffix(string(text), "…"):
		period = NewPeriod(maxCount, Days) // rubric 1 stored only the start of an endless number
	case !ok && len(text) > 0:
		return errDamaged
	}
	*p = period
	return nil
}
