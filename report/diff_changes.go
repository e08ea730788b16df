package report

import (
	"fmt"
	"slices"
	"strings"

	"rungcheck/report/internal/page"
	"rungcheck/rungs"
)

// How much is shown without --verbose.
const (
	briefNames   = 3  // of products or sellers that share a change
	briefAlike   = 3  // changes to one term
	briefChanges = 6  // of one seller among many
	briefWorse   = 40 // groups of sellers that got worse
	briefOthers  = 10 // and of each other kind
)

// cutShort returns the first few of a list and how many that leaves out. It never leaves out just one.
func cutShort[T any](all []T, most int, verbose bool) (shown []T, more int) {
	if verbose || len(all) <= most+1 {
		return all, 0
	}
	return all[:most], len(all) - most
}

// gather groups values by a key, in the order in which the keys first come.
func gather[T any](values []T, key func(T) string) (groups [][]T) {
	position := map[string]int{}
	for _, value := range values {
		k := key(value)
		if _, known := position[k]; !known {
			position[k], groups = len(groups), append(groups, nil)
		}
		groups[position[k]] = append(groups[position[k]], value)
	}
	return groups
}

func (v diffView) names(all []string) string {
	shown, more := cutShort(all, briefNames, v.verbose)
	return strings.Join(shown, ", ") + cond(more > 0, fmt.Sprintf(" and %d more", more), "")
}

func changesOf(seller rungs.SellerDiff, kind rungs.ChangeKind) []rungs.Change {
	return slices.DeleteFunc(slices.Clone(seller.Changes), func(change rungs.Change) bool { return change.Kind != kind })
}

// changeLine is a change as it is shown, or a count of several that are not.
type changeLine struct {
	subject, text, note string
	products            []string
}

func describeChange(change rungs.Change) string {
	switch {
	case change.ID != rungs.ChangeProducts:
		return "was " + change.Old + "; now " + change.New + "."
	case change.New == "not "+change.Old:
		return "no longer " + change.Old + "."
	}
	return "newly " + change.New + "."
}

// lines words changes. Many changes to one term, as when each product has a fee of
// its own, are cut to those that touch the most products.
func (v diffView) lines(changes []rungs.Change) (lines []changeLine) {
	for _, alike := range gather(changes, func(change rungs.Change) string { return change.Subject }) {
		slices.SortStableFunc(alike, func(a, b rungs.Change) int { return len(b.Products) - len(a.Products) })
		shown, more := cutShort(alike, briefAlike, v.verbose)
		for _, change := range shown {
			lines = append(lines, changeLine{change.Subject, describeChange(change), change.Note, change.Products})
		}
		if more > 0 {
			rest := changeLine{subject: alike[0].Subject, text: fmt.Sprintf("%d more changes like these; see them with --verbose.", more)}
			for _, change := range alike[len(shown):] {
				rest.products = append(rest.products, change.Products...)
			}
			lines = append(lines, rest)
		}
	}
	return lines
}

func (v diffView) ofOneSeller(kind rungs.ChangeKind) (s page.Section) {
	if len(v.Sellers) == 0 {
		return s
	}
	for _, line := range v.lines(changesOf(v.Sellers[0], kind)) {
		entry := page.Item{Text: strings.TrimSpace(line.subject + ": " + line.text + " " + line.note)}
		if len(line.products) > 0 {
			entry.Details = []page.Pair{{Label: rungs.Count(len(line.products), "product"), Text: v.names(line.products)}}
		}
		s.Items = append(s.Items, entry)
	}
	return s
}

// sellerLabel names a seller, and the buyer where one was given.
func sellerLabel(seller rungs.Seller) string {
	parts := []string{seller.Target}
	for _, part := range [][2]string{{"tenant", seller.Tenant}, {"brand", seller.Brand}, {"operator", seller.Operator}, {"account", seller.Account}} {
		if part[1] != "" {
			parts = append(parts, part[0]+" "+part[1])
		}
	}
	if seller.Name == "" {
		return strings.Join(parts, ", ")
	}
	return seller.Name + " (" + strings.Join(parts, ", ") + ")"
}

// ofManySellers lists the sellers with changes of one kind. Without --verbose, sellers
// with the same changes share an entry.
func (v diffView) ofManySellers(kind rungs.ChangeKind) (s page.Section) {
	sellers := slices.DeleteFunc(slices.Clone(v.Sellers), func(seller rungs.SellerDiff) bool { return !seller.Has(kind) })
	s.Title = ": " + rungs.Count(len(sellers), "seller")
	serial := 0
	groups := gather(sellers, func(seller rungs.SellerDiff) string {
		if serial++; v.verbose {
			return fmt.Sprint(serial)
		}
		var key strings.Builder
		for _, change := range changesOf(seller, kind) {
			fmt.Fprintf(&key, "%q %q %q\n", change.Subject, change.Old, change.New)
		}
		return key.String()
	})
	shown, _ := cutShort(groups, cond(kind == rungs.Worse, briefWorse, briefOthers), v.verbose)
	left := len(sellers)
	for _, group := range shown {
		s.Items, left = append(s.Items, v.sellersItem(group, kind)), left-len(group)
	}
	if left > 0 {
		s.Notes = []string{fmt.Sprintf("%d more sellers with --verbose.", left)}
	}
	return s
}

func (v diffView) sellersItem(group []rungs.SellerDiff, kind rungs.ChangeKind) page.Item {
	labels := make([]string, len(group))
	for i, seller := range group {
		labels[i] = sellerLabel(seller.Seller)
	}
	alone := len(group) == 1
	entry := page.Item{Text: cond(alone, "", rungs.Count(len(group), "seller")+": ") + v.names(labels)}
	lines, more := cutShort(v.lines(changesOf(group[0], kind)), briefChanges, v.verbose)
	for _, line := range lines {
		// Notes and products are each seller's own.
		if alone && len(line.products) > 0 {
			line.text += " On " + rungs.Count(len(line.products), "product") + ": " + v.names(line.products) + "."
		}
		// A long label would leave a terminal no room for the text, so the rule's id is left out.
		label, _, _ := strings.Cut(line.subject, " (")
		entry.Details = append(entry.Details, page.Pair{Label: label, Text: strings.TrimSpace(line.text + " " + cond(alone, line.note, ""))})
	}
	if more > 0 {
		entry.Details = append(entry.Details, page.Pair{Label: "Also", Text: fmt.Sprintf("%d more changes with --verbose.", more)})
	}
	return entry
}
