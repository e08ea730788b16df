package exhibit

import (
	"archive/zip"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"rungcheck/plaintext"
	"rungcheck/wording"
)

// An exhibit that was unpacked and zipped again may be inside a folder, and have entries
// for its directories and the files that a desktop leaves there. It holds nothing else.

const (
	appleFolder       = "__MACOSX/" // it mirrors the other entries, with their attributes
	applePrefix       = "._"
	maxClutterBytes   = 1 << 20
	maxDirectoryBytes = 2 // an empty stream, once it is deflated
	maxShownNameBytes = 80
)

// isDesktopFile reports whether macOS or Windows leaves a file of this name in a folder.
func isDesktopFile(name string) bool {
	return name == ".DS_Store" || name == "Thumbs.db" || name == "desktop.ini"
}

// entryPath returns an entry's name with the separators and the start that most tools write.
func entryPath(file *zip.File) string {
	return strings.TrimPrefix(strings.ReplaceAll(file.Name, `\`, "/"), "./")
}

// folderOf returns the folder of the first member, with its final slash, or "" if it is in none.
func folderOf(entries []*zip.File) string {
	for _, file := range entries {
		full := entryPath(file)
		folder, name := path.Split(full)
		isLocal := fs.ValidPath(strings.ToValidUTF8(full, "?")) // an old tool may use its own code page
		if sizeLimit(name) > 0 && isLocal && !strings.HasPrefix(folder, appleFolder) {
			return folder
		}
	}
	return ""
}

// addMember takes an entry as a member, or notes why it is none.
func (a *archive) addMember(file *zip.File, folder string) error {
	name, inFolder := strings.CutPrefix(entryPath(file), folder)
	limit := sizeLimit(name)
	switch {
	case isClutter(file, folder):
	case limit == 0 || !inFolder:
		a.fault("%q is no part of an exhibit", wording.Clip(file.Name, maxShownNameBytes))
	case a.files[name] != nil:
		a.fault("%s is there twice, so programs may differ on which they show", name)
	case !file.Mode().IsRegular():
		a.fault("%s is not a plain file", name)
	case file.UncompressedSize64 > uint64(limit):
		return wording.Errorf("its %s unpacks to more than the limit of %s, so rungcheck did not make it; "+
			"ask for the original", name, plaintext.Size(limit))
	default:
		a.files[name] = file
	}
	return nil
}

// isClutter reports whether an entry is one that zipping the exhibit's folder adds.
func isClutter(file *zip.File, folder string) bool {
	directory, name := path.Split(strings.TrimPrefix(entryPath(file), appleFolder))
	if !strings.HasPrefix(folder, directory) {
		return false
	}
	if name == "" {
		isEmpty := file.UncompressedSize64 == 0 && file.CompressedSize64 <= maxDirectoryBytes
		return isEmpty && file.Mode()&fs.ModeSymlink == 0
	}
	described, isAttributes := strings.CutPrefix(name, applePrefix)
	describesOurs := sizeLimit(described) > 0 || slices.Contains(strings.Split(folder, "/"), described)
	known := isDesktopFile(described) || (isAttributes && describesOurs)
	return known && file.Mode().IsRegular() && file.UncompressedSize64 <= maxClutterBytes && unpacks(file)
}

// unpacks reports whether an entry's data is one sound stream, with nothing hidden after it.
func unpacks(file *zip.File) bool {
	content, err := file.Open()
	if err != nil {
		return false
	}
	defer content.Close()
	_, err = io.Copy(io.Discard, content)
	return err == nil
}
