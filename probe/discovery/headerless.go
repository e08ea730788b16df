package discovery

import (
	"slices"
	"strings"
	"unicode"
)

// guessFields reads a row that has no header over it. It reports false if a
// cell beside the URL could mean more than one thing.
func guessFields(r row, separator rune) (f fields, ok bool) {
	var cells []string
	for _, cell := range r.cells {
		cell, _, comment := strings.Cut(" "+cell, " #")
		cells = append(cells, splitAroundURL(undecorate(trim(cell)))...)
		if comment {
			break
		}
	}
	cells = slices.DeleteFunc(cells, isPlaceholder)
	at := slices.IndexFunc(cells, func(cell string) bool { return strings.Contains(cell, "://") })
	if at < 0 {
		at = slices.IndexFunc(cells, isURL)
	}
	if at < 0 {
		f[urlColumn] = r.raw // to be reported as no URL
		return f, true
	}
	address := cells[at]
	f[urlColumn] = address
	if !isURL(address) {
		return f, true
	}
	// An unquoted separator may belong to the query, as in ?regions=US,EU.
	if at < len(cells)-1 && separator != '\t' && strings.Contains(address, "?") &&
		strings.Contains(r.raw, address+string(separator)+cells[at+1]) {
		return f, false
	}
	for _, cell := range slices.Delete(cells, at, at+1) {
		kind := unmistakable(cell)
		if kind == ignored || f[kind] != "" {
			return f, false
		}
		f[kind] = cell
	}
	return f, true
}

// splitAroundURL parts "Acme: https://…" or "[Acme](https://…)" into the URL
// and the text on each side of it.
func splitAroundURL(cell string) []string {
	if link, ok := unwrap(cell, "[", ")"); ok {
		if name, address, ok := strings.Cut(link, "]("); ok {
			if name == address {
				return []string{address}
			}
			return []string{name, address}
		}
	}
	words := strings.Fields(cell)
	at := slices.IndexFunc(words, func(word string) bool { return strings.Contains(word, "://") })
	if at < 0 {
		return []string{cell}
	}
	beside := func(words []string) string { return undecorate(strings.Trim(strings.Join(words, " "), " -–—:=")) }
	return []string{beside(words[:at]), undecorate(words[at]), beside(words[at+1:])}
}

// unmistakable gives the column that cell belongs to on its looks alone.
func unmistakable(cell string) column {
	if protocolHint(cell) != "" {
		return protocolColumn
	}
	if name := variableName(cell); name != "" &&
		(name != cell || strings.Contains(name, "TOKEN") || strings.HasSuffix(name, "_KEY")) {
		return tokenColumn
	}
	// An account, a brand's domain, a file or a token must not pass for a name.
	words := strings.Fields(cell)
	capitalised := strings.ContainsFunc(cell, func(r rune) bool { return unicode.IsLetter(r) && !unicode.IsLower(r) })
	if len(words) == 0 || strings.EqualFold(words[0], "bearer") || strings.EqualFold(words[0], "basic") ||
		len(words) == 1 && (!capitalised || len(cell) > 4 && strings.ContainsAny(cell, "./\\-0123456789")) {
		return ignored
	}
	if slices.ContainsFunc(words, func(word string) bool {
		return looksRandom(word, 8) || strings.ContainsAny(word, "_=$") || strings.Contains(word, "://")
	}) {
		return ignored
	}
	return nameColumn
}
