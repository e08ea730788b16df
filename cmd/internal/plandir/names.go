package plandir

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// maxNameRunes keeps a path short enough for Windows, and a name within 255 bytes.
const maxNameRunes = 50

// safeName makes a seller's name into one that every file system takes as a plain name:
// "Müller TV / Nord" becomes "müller-tv-nord".
func safeName(name string) string {
	name = strings.ToLower(norm.NFC.String(name))
	words := strings.FieldsFunc(name, func(char rune) bool { return !isNameChar(char) })
	letters := []rune(strings.Join(words, "-"))
	safe := strings.Trim(string(letters[:min(len(letters), maxNameRunes)]), "-")
	if isDevice(safe) {
		return safe + "-seller"
	}
	return cmp.Or(safe, "seller")
}

func isNameChar(char rune) bool { return unicode.In(char, unicode.Letter, unicode.Digit, unicode.Mark) }

// isDevice is true of the names that Windows keeps for itself.
func isDevice(name string) bool {
	withoutNumber := strings.TrimRight(name, "0123456789")
	isPort := len(name) == len("com1") && (withoutNumber == "com" || withoutNumber == "lpt")
	return isPort || slices.Contains([]string{"con", "prn", "aux", "nul"}, name)
}

func isSafeName(name string) bool {
	return filepath.IsLocal(name) && name != "." && !strings.ContainsAny(name, `/\`)
}

// foldName is the same for names that some file system takes for one.
func foldName(name string) string { return cases.Fold().String(norm.NFD.String(name)) }

// freeName returns a name for a seller's folder that no other seller, and no file, has.
func (f *Folder) freeName(m *Manifest, name string) string {
	taken := map[string]bool{}
	for _, entry := range m.Sellers {
		taken[foldName(entry.Folder)] = true
	}
	present, _ := os.ReadDir(filepath.Join(f.Dir, sellersFolder)) // there may be none yet
	for _, entry := range present {
		taken[foldName(entry.Name())] = true
	}
	free := safeName(name)
	for n := 2; taken[foldName(free)]; n++ {
		free = fmt.Sprintf("%s-%d", safeName(name), n)
	}
	return free
}
