package report

import (
	"encoding/csv"
	"io"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"rungcheck/rungs"
)

// defuse keeps clean text from being read as a formula, by an apostrophe before the
// sign that would start one. In much of the world a spreadsheet splits a line at its
// semicolons, so a cell may start after one of those too.
func defuse(text string) string {
	var safe strings.Builder
	copied, atStart := 0, true
	for i, char := range text {
		if atStart && strings.ContainsRune("=+-@＝＋－＠", char) {
			safe.WriteString(text[copied:i] + "'")
			copied = i
		}
		atStart = char == ';' || atStart && (char == '"' || unicode.IsSpace(char))
	}
	if safe.Len() == 0 {
		return text
	}
	return safe.String() + text[copied:]
}

// sheet is CSV whose cells are all plain text on one line.
type sheet struct{ *csv.Writer }

func (s sheet) row(parts ...[]string) error {
	row := slices.Concat(parts...)
	for i, text := range row {
		row[i] = defuse(Clean(text))
	}
	return s.Write(row)
}

func (s sheet) flush() error {
	s.Flush()
	return s.Error()
}

func csvRung(rung rungs.Rung) string { return cond(rung == 0, "", rungLabel(rung)) }

// csvProvenance ends every row, so that a row still makes sense when it is copied elsewhere.
func csvProvenance(card *rungs.Scorecard) (head, row []string) {
	return []string{"scope", "partial", "verdict", "seen_as", "observed_at", "evidence_sha256"}, []string{
		string(card.Scope), strconv.FormatBool(card.Partial), card.Verdict, card.SeenAs.Summary, card.ObservedAt.UTC().Format(time.RFC3339), card.EvidenceSHA256,
	}
}

// writeProductsCSV writes one row a product, or one row for a seller that has none.
func writeProductsCSV(w io.Writer, card *rungs.Scorecard) error {
	out, terms := sheet{csv.NewWriter(w)}, make([][]string, len(card.Groups))
	for i, group := range card.Groups {
		terms[i] = csvTerms(group)
	}
	seller := []string{card.Target, card.Name, string(card.Status), csvRung(card.Ceiling)}
	productHead := strings.Fields("product_id product_name ceiling possible documented")
	termsHead := strings.Fields("delivery_type gates_unmet gates_unknown changes cancelling " +
		"notice_interval notice_unit fee_type fee_rate fee_amount fee_currency " +
		"undo_basis undo_currency spent_unnoticed leave_with_notice leave_without_notice")
	endHead, end := csvProvenance(card)
	_ = out.row(strings.Fields("target seller status seller_ceiling"), productHead, termsHead, endHead) // flush reports it
	for _, p := range card.Products {
		_ = out.row(seller, []string{p.ID, p.Name, csvRung(p.Ceiling), csvRung(p.Possible), csvRung(p.Documented)}, terms[p.Group], end)
	}
	if len(card.Products) == 0 {
		_ = out.row(seller, make([]string, len(productHead)+len(termsHead)), end)
	}
	return out.flush()
}

func csvTerms(group *rungs.Group) []string {
	gates := map[rungs.Outcome][]string{}
	for _, finding := range group.Checks {
		gates[finding.Outcome] = append(gates[finding.Outcome], finding.ID)
	}
	policy, undo := make([]string, 6), make([]string, 5)
	if p := group.Policy; p != nil {
		policy = []string{p.NoticeInterval, p.NoticeUnit, p.Fee, p.Rate, p.Amount, p.Currency}
	}
	amount := func(exact *string) string { return *cond(exact == nil, new("unknown"), exact) }
	if u := group.Undo; u != nil {
		undo = []string{u.Basis, u.Currency, u.SpentUnnoticed, amount(u.WithNotice), amount(u.WithoutNotice)}
	}
	return slices.Concat([]string{
		group.DeliveryType, strings.Join(gates[rungs.Unmet], " "), strings.Join(gates[rungs.Unknown], " "),
		describeChanges(group.Standing, true), describeCancelling(group.Standing),
	}, policy, undo)
}

// SummaryCSV writes one row a seller, as each arrives.
type SummaryCSV struct{ out sheet }

// NewSummaryCSV starts a summary with its header. Call Flush after the last seller.
func NewSummaryCSV(w io.Writer) *SummaryCSV {
	s := &SummaryCSV{sheet{csv.NewWriter(w)}}
	head, _ := csvSummary(&rungs.Scorecard{})
	_ = s.out.row(head) // Flush reports it
	return s
}

// Add writes a seller's row.
func (s *SummaryCSV) Add(card *rungs.Scorecard) error {
	_, row := csvSummary(card)
	return s.out.row(row)
}

// Flush writes what is buffered, and reports any failure so far.
func (s *SummaryCSV) Flush() error { return s.out.flush() }

func csvSummary(card *rungs.Scorecard) (head, row []string) {
	add := func(name, value string) { head, row = append(head, name), append(row, value) }
	add("target", card.Target)
	add("seller", card.Name)
	add("status", string(card.Status))
	add("ceiling", csvRung(card.Ceiling))
	add("best", csvRung(card.Best))
	add("possible", csvRung(card.Possible))
	add("documented", csvRung(card.Documented))
	add("gates_met", strconv.Itoa(card.GatesMet()))
	add("capped_by", strings.Join(card.CappedBy, " "))
	for _, name := range []string{"readOnlyHint", "allowed_actions", "cancellation_policy", "plan_id", "revision", "paused"} {
		add(name, string(fieldNamed(card, name).Outcome))
	}
	add("worst_cancellation", card.WorstTerm())
	add("products", strconv.Itoa(len(card.Products)))
	add("endpoint", card.Endpoint)
	add("protocol", string(card.Protocol))
	endHead, end := csvProvenance(card)
	return append(head, endHead...), append(row, end...)
}

func compareCSV(w io.Writer, ranked []rankedCard) error {
	out := sheet{csv.NewWriter(w)}
	head, _ := csvSummary(&rungs.Scorecard{})
	_ = out.row([]string{"rank"}, head) // flush reports it
	for _, r := range ranked {
		_, row := csvSummary(r.Card)
		_ = out.row([]string{strconv.Itoa(r.Rank)}, row)
	}
	return out.flush()
}
