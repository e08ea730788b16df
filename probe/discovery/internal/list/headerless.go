package list

import (
	"slices"
	"strings"
	"unicode"

	"rungcheck/probe/discovery/internal/address"
	"rungcheck/probe/discovery/listing"
	"rungcheck/probe/redact"
	"rungcheck/table"
	"rungcheck/wording"
)

// guessRecord reads a row that has no header over it. It refuses the list if a cell
// beside the URL could mean more than one thing.
func guessRecord(row table.Row, separator rune) (record, error) {
	parts := partsOf(row)
	urlAt := slices.IndexFunc(parts, func(part string) bool { return strings.Contains(part, "://") })
	if urlAt < 0 {
		urlAt = slices.IndexFunc(parts, address.Is)
	}
	guessed := record{row: table.Row{Line: row.Line}, header: &header{places: map[column][]int{}}}
	if urlAt < 0 {
		guessed.put(urlColumn, strings.Join(row.Texts(), " ")) // to be reported as no URL
		return guessed, nil
	}
	written := parts[urlAt]
	guessed.put(urlColumn, written)
	if !address.Is(written) {
		return guessed, nil
	}
	// An unquoted separator may belong to the query, as in ?regions=US,EU.
	if urlAt < len(parts)-1 && separator != '\t' && strings.Contains(written, "?") &&
		strings.Contains(row.Raw, written+string(separator)+parts[urlAt+1]) {
		return record{}, needsHeader(row.Line)
	}
	for _, part := range slices.Delete(parts, urlAt, urlAt+1) {
		kind := columnByLooks(part)
		if kind == ignored || guessed.header.has(kind) {
			return record{}, needsHeader(row.Line)
		}
		guessed.put(kind, part)
	}
	return guessed, nil
}

func (r *record) put(kind column, text string) {
	r.header.places[kind] = []int{len(r.row.Cells)}
	r.row.Cells = append(r.row.Cells, table.Cell{Text: text})
}

func needsHeader(line int) error {
	return listing.Problem{
		Line:  line,
		Cause: wording.Say("the list has no header, and what stands beside the URL could mean several things"),
		Next:  wording.Say("add a first line that names the columns, such as url, name, token_env, account and budget"),
	}
}

// partsOf returns the cells of a row up to any comment, with each URL on its own.
func partsOf(row table.Row) []string {
	var parts []string
	for _, cell := range row.Cells {
		text, _, commented := strings.Cut(" "+cell.Text, " #")
		parts = append(parts, splitAroundURL(undecorate(table.Trim(text)))...)
		if commented {
			break
		}
	}
	return slices.DeleteFunc(parts, isPlaceholder)
}

// splitAroundURL parts "Acme: https://…" or "[Acme](https://…)" into the URL and the
// text on each side of it.
func splitAroundURL(text string) []string {
	link, bracketed := unwrap(text, "[", ")")
	name, target, isLink := strings.Cut(link, "](")
	if bracketed && isLink {
		return slices.Compact([]string{name, target})
	}
	words := strings.Fields(text)
	urlAt := slices.IndexFunc(words, func(word string) bool { return strings.Contains(word, "://") })
	if urlAt < 0 {
		return []string{text}
	}
	beside := func(words []string) string { return undecorate(strings.Trim(strings.Join(words, " "), " -–—:=")) }
	return []string{beside(words[:urlAt]), undecorate(words[urlAt]), beside(words[urlAt+1:])}
}

// columnByLooks gives the column that a text unmistakably belongs to, if any.
func columnByLooks(text string) column {
	variable := variableName(text)
	switch {
	case listing.ProtocolHint(text) != "":
		return protocolColumn
	case variable != "" && (variable != text || strings.Contains(text, "TOKEN") || strings.HasSuffix(text, "_KEY")):
		return tokenColumn
	case looksLikeName(text):
		return nameColumn
	}
	return ignored
}

// looksLikeName is false of an account, a brand's domain, a file and a token.
func looksLikeName(text string) bool {
	words := strings.Fields(text)
	if len(words) == 0 || strings.EqualFold(words[0], "bearer") || strings.EqualFold(words[0], "basic") {
		return false
	}
	if len(words) == 1 {
		isCapital := func(r rune) bool { return unicode.IsLetter(r) && !unicode.IsLower(r) }
		capitalised := strings.ContainsFunc(text, isCapital)
		if !capitalised || len(text) > 4 && strings.ContainsAny(text, `./\-0123456789`) {
			return false
		}
	}
	return !slices.ContainsFunc(words, func(word string) bool {
		return redact.LooksLikeKey(word) || strings.ContainsAny(word, "_=$") || strings.Contains(word, "://")
	})
}
