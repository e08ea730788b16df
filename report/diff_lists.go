package report

import (
	"fmt"
	"slices"

	"rungcheck/report/internal/page"
	"rungcheck/rungs/diff"
	"rungcheck/rungs/terms"
	"rungcheck/wording"
)

// How much a terminal shows. Changes and sellers come with money and the worst first,
// so it is the least pressing that are cut.
const (
	briefNames   = 3  // of products or sellers that share a change
	briefAlike   = 3  // changes to one term, at a seller by itself
	briefChanges = 6  // of one seller among many
	briefWorse   = 40 // sellers, or groups of them, that got worse
	briefOthers  = 10 // and of each other kind
)

// splitAfter returns the first few of a list, and the rest. It never leaves just one over.
func splitAfter[T any](all []T, most int) (first, rest []T) {
	if len(all) <= most+1 {
		return all, nil
	}
	return all[:most], all[most:]
}

// names lists products or sellers: all of them, or the first few in a terminal.
func (v diffView) names(all []string, most int) string {
	if v.whole {
		most = len(all)
	}
	return wording.List(all, most)
}

func (v diffView) more(count int, noun string) string {
	return v.options.sentence("%s with %s", wording.Count(count, "more "+noun), wording.SeeMore)
}

func changesOfKind(seller diff.SellerDiff, kind diff.Kind) []diff.Change {
	return slices.DeleteFunc(slices.Clone(seller.Changes), func(change diff.Change) bool { return change.Kind != kind })
}

// splitAlike keeps the first few changes to each term apart from the rest, so that a
// fee that differs on every product does not crowd out everything else.
func splitAlike(changes []diff.Change, most int) (first, rest []diff.Change) {
	type subject struct {
		topic        diff.Topic
		aspect       terms.Aspect
		action, rule string
	}
	seen := map[subject]int{}
	for _, change := range changes {
		term := subject{change.Topic, change.Aspect, change.Action, change.Rule}
		seen[term]++
		if seen[term] <= most {
			first = append(first, change)
		} else {
			rest = append(rest, change)
		}
	}
	return first, rest
}

// changeSections lists the changes of one kind at a seller by itself.
func (v diffView) changeSections(kind diff.Kind) []page.Section {
	first, rest := splitAlike(changesOfKind(v.Sellers[0], kind), briefAlike)
	s := kindSection(kind)
	s.Items = v.changeItems(first)
	if v.whole {
		return v.withRest(s, v.changeItems(rest), "change")
	}
	if len(rest) > 0 {
		s.Notes = []string{v.more(len(rest), "change")}
	}
	return []page.Section{s}
}

// withRest adds the less pressing items to a section, folded away where the format can.
func (v diffView) withRest(s page.Section, rest []page.Item, noun string) []page.Section {
	if !v.folds {
		s.Items = append(s.Items, rest...)
		return []page.Section{s}
	}
	return []page.Section{s, {Items: rest, Fold: wording.Count(len(rest), "more "+noun)}}
}

func (v diffView) changeItems(changes []diff.Change) []page.Item {
	items := make([]page.Item, len(changes))
	for i, change := range changes {
		items[i].Text = v.describe(change)
		if count := len(change.Products); count > 0 {
			products := page.Pair{Label: wording.Count(count, "product"), Text: v.names(change.Products, briefNames)}
			items[i].Details = []page.Pair{products}
		}
	}
	return items
}

// describe words a change, and in a terminal cuts short a value that is a list of names.
func (v diffView) describe(change diff.Change) string {
	shorten := func(value diff.Value) diff.Value {
		if names, ok := value.(diff.Names); ok {
			return diff.Names{v.names(names, briefNames)}
		}
		return value
	}
	change.Old = shorten(change.Old)
	change.New = shorten(change.New)
	return DescribeChange(change)
}

// sellerLabel names a seller, with the buyer where one was given.
func sellerLabel(seller diff.Seller) string {
	if seller.Name == "" {
		return sellerAddress(seller)
	}
	return seller.Name + " (" + sellerAddress(seller) + ")"
}

func sellerAddress(seller diff.Seller) string {
	if buyer := describeBuyer(seller.Identity); buyer != "" {
		return seller.Target + ", " + buyer
	}
	return seller.Target
}

func sellerLabels(sellers []diff.Seller) []string {
	labels := make([]string, len(sellers))
	for i, seller := range sellers {
		labels[i] = sellerLabel(seller)
	}
	return labels
}

// sellerSections lists the sellers with changes of one kind.
func (v diffView) sellerSections(kind diff.Kind) []page.Section {
	lacksKind := func(seller diff.SellerDiff) bool { return !seller.Has(kind) }
	sellers := slices.DeleteFunc(slices.Clone(v.Sellers), lacksKind)
	s := kindSection(kind)
	s.Title += ": " + wording.Count(len(sellers), "seller")
	most := briefOthers
	if kind == diff.Worse {
		most = briefWorse
	}
	if v.whole {
		items := make([]page.Item, len(sellers))
		for i, seller := range sellers {
			items[i] = v.sellerItem(seller, kind)
		}
		first, rest := splitAfter(items, most)
		s.Items = first
		return v.withRest(s, rest, "seller")
	}

	namesEach := briefNames
	if len(sellers) <= most {
		namesEach = most
	}
	shown, _ := splitAfter(groupAlike(sellers, kind), most)
	left := len(sellers)
	for _, group := range shown {
		s.Items = append(s.Items, v.groupItem(group, kind, namesEach))
		left -= len(group)
	}
	if left > 0 {
		s.Notes = []string{v.more(left, "seller")}
	}
	return []page.Section{s}
}

// groupAlike puts together the sellers whose changes of one kind are the same.
func groupAlike(sellers []diff.SellerDiff, kind diff.Kind) [][]diff.SellerDiff {
	var groups [][]diff.SellerDiff
	positions := map[string]int{}
	for _, seller := range sellers {
		var key []byte
		if kind == diff.Worse && seller.Fell() < 0 { // the entry of a seller that rose gives its rungs
			key = fmt.Append(key, seller.Old.Ceiling, seller.New.Ceiling)
		}
		for _, change := range changesOfKind(seller, kind) {
			fingerprint := change.Fingerprint()
			key = append(key, fingerprint[:]...)
		}
		position, known := positions[string(key)]
		if !known {
			position = len(groups)
			positions[string(key)] = position
			groups = append(groups, nil)
		}
		groups[position] = append(groups[position], seller)
	}
	return groups
}

func (v diffView) sellerItem(seller diff.SellerDiff, kind diff.Kind) page.Item {
	describe := func(change diff.Change) string {
		if len(change.Products) == 0 {
			return v.describe(change)
		}
		return fmt.Sprintf("%s On %s.", v.describe(change), v.names(change.Products, briefNames))
	}
	return page.Item{Title: sellerLabel(seller.Seller), Details: v.sellerDetails(seller, kind, describe)}
}

// groupItem gives the changes that sellers share. Products and notes are each seller's own.
func (v diffView) groupItem(group []diff.SellerDiff, kind diff.Kind, mostNames int) page.Item {
	if len(group) == 1 {
		return v.sellerItem(group[0], kind)
	}
	labels := make([]string, len(group))
	for i, seller := range group {
		labels[i] = sellerLabel(seller.Seller)
	}
	return page.Item{
		Text:    wording.Count(len(group), "seller") + ": " + v.names(labels, mostNames),
		Details: v.sellerDetails(group[0], kind, changeSentence),
	}
}

func (v diffView) sellerDetails(seller diff.SellerDiff, kind diff.Kind, describe func(diff.Change) string) []page.Pair {
	changes := changesOfKind(seller, kind)
	shown := changes
	if !v.whole && len(changes) > briefChanges {
		first, _ := splitAlike(changes, 1)
		shown = leadingChanges(first)
	}
	details := page.Pair{Label: "Changes"}
	for _, change := range shown {
		details.Bullets = append(details.Bullets, describe(change))
	}
	if hidden := len(changes) - len(shown); hidden > 0 {
		details.Bullets = append(details.Bullets, v.more(hidden, "change"))
	}
	if kind != diff.Worse || seller.Fell() >= 0 {
		return []page.Pair{details}
	}
	why := "It is listed here for these terms, although " + ceilingClause(*seller.Old, *seller.New)
	return []page.Pair{{Label: "Why", Text: why + "."}, details}
}

// leadingChanges returns the first few changes, and any others that concern money.
func leadingChanges(changes []diff.Change) []diff.Change {
	var leading []diff.Change
	for i, change := range changes {
		if i < briefChanges || change.ConcernsMoney() {
			leading = append(leading, change)
		}
	}
	return leading
}
