package list

import (
	"slices"
	"strings"
	"unicode"

	"github.com/shopspring/decimal"

	"rungcheck/probe/discovery/listing"
)

// totals tells a plan's total and subtotal rows from its lines. Taking a line for a total
// would hide its money, so a row in doubt counts as one only if it adds up.
type totals struct {
	all        runningSum
	byCurrency map[string]*runningSum
	lastSeller string
	largest    listing.StatedTotal
}

// A runningSum finds the lines just above that add up to an amount.
type runningSum struct {
	sum     decimal.Decimal
	lines   int
	linesAt map[string]int // how many lines came before each earlier sum
}

func (s *runningSum) add(amount decimal.Decimal) {
	if s.linesAt == nil {
		s.linesAt = map[string]int{}
	}
	s.linesAt[inCents(s.sum)] = s.lines
	s.sum = s.sum.Add(amount)
	s.lines++
}

// linesSummedBy returns how many of the last lines add up to an amount, or 0.
func (s *runningSum) linesSummedBy(amount decimal.Decimal) int {
	before, found := s.linesAt[inCents(s.sum.Sub(amount))]
	if !found {
		return 0
	}
	return s.lines - before
}

func inCents(amount decimal.Decimal) string { return amount.StringFixed(2) }

func (t *totals) add(line listing.PlanLine) {
	t.lastSeller = line.Name
	if !line.Buy.Budget.Valid {
		return
	}
	if t.byCurrency == nil {
		t.byCurrency = map[string]*runningSum{}
	}
	if t.byCurrency[line.Buy.Currency] == nil {
		t.byCurrency[line.Buy.Currency] = &runningSum{}
	}
	t.byCurrency[line.Buy.Currency].add(line.Buy.Budget.Decimal)
	t.all.add(line.Buy.Budget.Decimal)
}

// addStated notes the amount in a row that is no line.
func (t *totals) addStated(line int, buy listing.Buy) {
	if buy.Budget.Valid && buy.Budget.Decimal.GreaterThan(t.largest.Total) {
		t.largest = listing.StatedTotal{Line: line, Total: buy.Budget.Decimal}
	}
}

// overstated returns a total that the lines fall short of, or nil. Each line may have been
// rounded to a whole unit, and a total of several currencies may have been converted.
func (t *totals) overstated() *listing.StatedTotal {
	rounding := decimal.NewFromInt(int64(t.all.lines))
	if len(t.byCurrency) > 1 || t.largest.Total.LessThanOrEqual(t.all.sum.Add(rounding)) {
		return nil
	}
	stated := t.largest
	stated.Sum = t.all.sum
	return &stated
}

func (t *totals) linesSummedBy(buy listing.Buy) int {
	if !buy.Budget.Valid {
		return 0
	}
	lines := t.all.linesSummedBy(buy.Budget.Decimal)
	if same := t.byCurrency[buy.Currency]; same != nil {
		lines = max(lines, same.linesSummedBy(buy.Budget.Decimal))
	}
	return lines
}

func (t *totals) isTotal(r record, buy listing.Buy) bool {
	summed := t.linesSummedBy(buy)
	label := t.labelOf(r)
	switch {
	case r.hasAddress() && r.cell(urlColumn).Merged: // a subtotal within a seller's merged cells
		return label == certainLabel && summed > 0
	case r.hasAddress():
		return false
	case label == certainLabel:
		return true
	case label != noLabel && r.text(budgetColumn) == "":
		return r.text(productsColumn) == ""
	case label == likelyLabel:
		return summed > 0
	case label == possibleLabel:
		return summed > 1
	}
	return summed > 1 && r.hasOnlyAmount()
}

// A totalLabel is how surely a row's words call it a total.
type totalLabel int

const (
	noLabel       totalLabel = iota
	possibleLabel            // "Total video", but also a seller called Total Media
	likelyLabel              // "Video total"
	certainLabel             // "Grand total", "Video subtotal", or the last seller's name and "total"
)

func (t *totals) labelOf(r record) totalLabel {
	best := noLabel
	for place, cell := range r.row.Cells {
		kind := r.header.columnAt(place)
		if cell.Merged || kind == briefColumn || len(cell.Text) > maxHeadingBytes {
			continue
		}
		label := t.labelIn(cell.Text)
		// Beside another seller's name or a product, "Total" may be only a remark.
		name := r.text(nameColumn)
		besideSeller := kind != nameColumn && name != "" && !strings.EqualFold(name, t.lastSeller)
		besideProduct := kind != nameColumn && kind != productsColumn && r.text(productsColumn) != ""
		isProductID := kind == productsColumn && strings.Contains(cell.Text, "_")
		if besideSeller || besideProduct || isProductID {
			label = min(label, possibleLabel)
		}
		best = max(best, label)
	}
	return best
}

func (t *totals) labelIn(text string) totalLabel {
	words := wordsOf(text)
	if !slices.ContainsFunc(words, isTotalWord) {
		return noLabel
	}
	if slices.Contains(words, "subtotal") {
		return certainLabel
	}
	var units moneyHeading
	rest := units.takeUnits(strings.Join(words, " "))
	rest = slices.DeleteFunc(rest, func(word string) bool {
		fillers := []string{"grand", "sub", "for", "net", "gross", "budget", "cost", "spend", "plan", "campaign"}
		return isTotalWord(word) || slices.Contains(fillers, word)
	})
	switch {
	case len(rest) == 0 || slices.Equal(rest, wordsOf(t.lastSeller)):
		return certainLabel
	case isTotalWord(words[len(words)-1]):
		return likelyLabel
	}
	return possibleLabel
}

func wordsOf(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
}

func isTotalWord(word string) bool {
	switch word {
	case "total", "totals", "subtotal", "subtotals", "sum", "summe", "gesamt", "zwischensumme", "totaal", "totale":
		return true
	}
	return false
}
