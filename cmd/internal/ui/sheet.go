package ui

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"time"

	"rungcheck/probe"
	"rungcheck/probe/redact"
	"rungcheck/rungs"
	"rungcheck/rungs/answers"
)

// sheet is the answers for one seller, as they were typed. Every check of that
// seller from one browser shares it.
type sheet struct {
	owner  string
	key    string
	access string // that of the checks which share it

	mu   sync.Mutex
	file *answers.File // replaced, never changed
	at   int64         // when it was typed, in Unix milliseconds
}

func (h *sheet) read() (*answers.File, int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.file, h.at
}

// write keeps answers unless later ones have overtaken them. A time of 0 means now.
func (h *sheet) write(file *answers.File, at int64) (kept bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if at == 0 {
		at = max(time.Now().UnixMilli(), h.at+1)
	}
	if at < h.at {
		return false
	}
	h.file = file
	h.at = at
	return true
}

// accessOf tells apart the secrets that sellers at one address are reached with, and is ""
// if there are none. It is keyed with the browser's cookie, which the page cannot read,
// so it outlasts a restart and gives the page nothing to test a guess against.
func accessOf(owner string, request probe.Request) string {
	c := request.Credentials
	keyedAddress := ""
	if redact.HasKey(request.URL) {
		keyedAddress = request.URL
	} else if !c.Secret() {
		return ""
	}
	mac := hmac.New(sha256.New, []byte(owner))
	fmt.Fprintf(mac, "%q%q%q%q%q", keyedAddress, c.Token, c.Username, c.Password, c.Header)
	if c.OAuth != nil {
		fmt.Fprintf(mac, "%q%q", c.OAuth.TokenURL, c.OAuth.ClientID)
	}
	return hex.EncodeToString(mac.Sum(nil)[:8])
}

// A sheet's key is the seller's address and tenant, then accessMark and its access if it
// has one, then fileMark and the file if it came from one.
const (
	accessMark = "/"
	fileMark   = " "
)

func (h *sheet) isFromFile() bool { return strings.Contains(h.key, fileMark) }

// newSheet returns a blank sheet for a row's seller. Sellers that share an address differ by
// their tenant or their secrets. A file does not say which secrets, so its sheet is its own.
func newSheet(from *store, owner string, row *row, card *rungs.Scorecard) *sheet {
	who := card.Seller()
	address := url.QueryEscape(who.Address + "#" + who.Tenant)
	fresh := &sheet{owner: owner, key: address, access: row.access, file: &answers.File{}}
	if row.access != "" {
		fresh.key += accessMark + row.access
	} else if !card.SeenAs.Anonymous || strings.Contains(address, redact.Redacted) {
		fresh.key += fileMark + card.EvidenceSHA256
	}

	// "Check again" goes on from a file's answers, or from those typed without credentials.
	earlierKey := row.form.Get("sheet")
	beforeFile, file, fromFile := strings.Cut(earlierKey, fileMark)
	earlierAddress, _, _ := strings.Cut(beforeFile, accessMark)
	if earlierAddress != address {
		return fresh
	}
	if fromFile {
		fresh.key += fileMark + file
	}
	earlier := from.unclaimed(owner, earlierKey)
	if earlier != nil {
		fresh.file, fresh.at = earlier.read()
	}
	return fresh
}
