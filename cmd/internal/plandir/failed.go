package plandir

import (
	"errors"
	"io/fs"
	"os"

	"rungcheck/cmd/internal/files"
)

// failedFile is in a seller's folder for as long as its evidence is from before a check that failed.
const failedFile = "check-failed.txt"

// CheckFailed reports whether a check gave no evidence, after the one that did.
func (s Files) CheckFailed() bool { return files.HasContent(s.Path(failedFile)) }

// MarkCheckFailed notes that a check gave no evidence. It does not say why, since that may name a secret's place.
func (s Files) MarkCheckFailed() error {
	const text = "The last check of this seller could not be made. Its evidence is from an earlier one.\n"
	return files.WriteUnsynced(s.Path(failedFile), writeText(text))
}

// ClearCheckFailed notes that the evidence is that of the last check.
func (s Files) ClearCheckFailed() error {
	err := os.Remove(s.Path(failedFile))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return files.CannotWrite(s.Path(failedFile), err)
}
