package sweep

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"

	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/vet"
	"rungcheck/probe/evidence"
	"rungcheck/rungs"
	"rungcheck/version"
)

const stampKeyFile = ".rungcheck.key"

// stamp says what a saved result was made from, so that a resumed sweep keeps it only
// if a fresh sweep would ask the same.
type stamp struct {
	Row string `json:"row"` // the key of the job as the user gave it
	MAC string `json:"mac"` // of all that the job asks
}

// stamper makes stamps. A job holds secrets, so its digest is keyed, and the key is
// removed when the sweep finishes: no guess at a password can then be tested against it.
type stamper struct {
	path         string
	key          []byte
	inputsDigest string
}

// openStamper reads the folder's key, or makes one.
func openStamper(dir, inputsDigest string) (stamper, error) {
	s := stamper{path: filepath.Join(dir, stampKeyFile), inputsDigest: inputsDigest}
	var err error
	s.key, err = files.Read(s.path, io.ReadAll)
	if !errors.Is(err, fs.ErrNotExist) {
		return s, err
	}
	s.key = []byte(rand.Text())
	return s, files.Write(s.path, func(w io.Writer) error {
		_, err := w.Write(s.key)
		return err
	})
}

// stamp covers the whole job, so that a new setting needs no change here. The time
// allowed counts only for a result that more time might have changed.
func (s stamper) stamp(job vet.Job, countTimeout bool) stamp {
	if !job.Listing.HasLastingKey() {
		return stamp{} // a later run could not find its row, and so asks again
	}
	timeout := ""
	if countTimeout {
		timeout = job.Request.Timeout.String()
	}
	mac := hmac.New(sha256.New, s.key)
	fmt.Fprintf(mac, "%q %q %q\n", version.Tool(), s.inputsDigest, timeout)
	err := job.WriteAsked(mac)
	if err != nil {
		return stamp{Row: job.Key()} // which fits no job
	}
	return stamp{Row: job.Key(), MAC: hex.EncodeToString(mac.Sum(nil)[:16])}
}

// fits reports whether a result with this stamp is one that the job would give.
func (s stamper) fits(saved stamp, job vet.Job) bool {
	return saved.MAC != "" && (saved == s.stamp(job, false) || saved == s.stamp(job, true))
}

// cutShort reports whether a probe may have ended as it did for lack of time.
func cutShort(outcome vet.Outcome) bool {
	failed := func(exchange *evidence.Exchange) bool { return exchange.Failure != nil }
	card := outcome.Card
	return card.Status != rungs.Scored || card.Partial || slices.ContainsFunc(outcome.Record.Exchanges, failed)
}
