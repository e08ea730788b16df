package ui

import (
	"cmp"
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
)

// sheet is the answers for one seller, as they were typed. Every check of that
// seller from one browser shares it.
type sheet struct {
	owner, key string
	access     string // that of the checks which share it

	mu     sync.Mutex
	values url.Values // replaced, never changed
	at     int64      // when they were typed, in Unix milliseconds
}

func (h *sheet) read() (url.Values, int64) {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.values, h.at
}

// write keeps answers unless later ones have overtaken them. A time of 0 means now.
func (h *sheet) write(answers *rungs.Answers, at int64) (kept bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if at = cmp.Or(at, max(time.Now().UnixMilli(), h.at+1)); at < h.at {
		return false
	}
	h.values, h.at = encodeAnswers(answers), at
	return true
}

// accessOf tells apart the secrets that sellers at one address are reached with, and is ""
// if there are none. It is keyed with the browser's cookie, which the page cannot read,
// so it outlasts a restart and gives the page nothing to test a guess against.
func accessOf(owner string, request probe.Request) string {
	c := request.Credentials
	key := ""
	if new(redact.Redactor).AddURL(request.URL) {
		key = request.URL
	} else if !c.Secret() {
		return ""
	}
	mac := hmac.New(sha256.New, []byte(owner))
	fmt.Fprintf(mac, "%q%q%q%q%q", key, c.Token, c.Username, c.Password, c.Header)
	if c.OAuth != nil {
		fmt.Fprintf(mac, "%q%q", c.OAuth.TokenURL, c.OAuth.ClientID)
	}
	return hex.EncodeToString(mac.Sum(nil)[:8])
}

// apartMark starts the part of a sheet's key that only a file gives.
const apartMark = " "

// newSheet returns a blank sheet for a row's seller. Sellers that share an address differ by
// their tenant or their secrets. A file does not say which secrets, so its sheet is its own.
func newSheet(from *store, owner string, row *row, card *rungs.Scorecard) *sheet {
	address := url.QueryEscape(redact.CanonicalURL(card.Target) + "#" + card.SeenAs.Tenant)
	fresh := &sheet{owner: owner, key: address, access: row.access}
	if row.access != "" {
		fresh.key += "/" + row.access
	} else if !card.SeenAs.Anonymous || strings.Contains(address, redact.Redacted) {
		fresh.key += apartMark + card.EvidenceSHA256
	}

	// "Check again" goes on from a file's answers, or from those typed without credentials.
	earlier := row.form.Get("sheet")
	whose, file, fromFile := strings.Cut(earlier, apartMark)
	if whose, _, _ = strings.Cut(whose, "/"); whose != address {
		return fresh
	}
	if fromFile {
		fresh.key += apartMark + file
	}
	if h := from.unclaimed(owner, earlier); h != nil {
		fresh.values, fresh.at = h.read()
	}
	return fresh
}
