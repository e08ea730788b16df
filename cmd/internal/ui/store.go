package ui

import (
	"crypto/rand"
	"net/http"
	"slices"
	"strconv"
	"sync"
)

// What is kept in memory. Past a limit, what was used longest ago goes first.
const (
	maxRuns          = 30
	maxEvidenceBytes = 256 << 20
	maxSheets        = 500
)

// store holds the runs, and the answers, which outlive them.
type store struct {
	mu     sync.Mutex
	runs   []*run   // the most recently used last
	sheets []*sheet // likewise
}

const ownerCookie = "rungcheck"

// ownerOf names the browser behind a request, so that another user of this computer
// is shown neither its list of runs nor its answers.
func ownerOf(w http.ResponseWriter, r *http.Request) string {
	cookie, err := r.Cookie(ownerCookie)
	if err == nil && cookie.Value != "" {
		return cookie.Value
	}
	owner := rand.Text()
	http.SetCookie(w, &http.Cookie{
		Name:     ownerCookie,
		Value:    owner,
		Path:     "/",
		MaxAge:   365 * 24 * 60 * 60,
		HttpOnly: true,
		SameSite: http.SameSiteStrictMode,
	})
	return owner
}

// touch finds an item, and moves it to the end.
func touch[T any](items []*T, is func(*T) bool) *T {
	i := slices.IndexFunc(items, is)
	if i < 0 {
		return nil
	}
	item := items[i]
	copy(items[i:], items[i+1:])
	items[len(items)-1] = item
	return item
}

func (s *store) add(r *run) {
	s.mu.Lock()
	s.runs = append(s.runs, r)
	s.mu.Unlock()
	s.trim(r)
}

// trim drops old runs until the limits hold, but never the one that just grew.
func (s *store) trim(keep *run) {
	s.mu.Lock()
	defer s.mu.Unlock()
	touch(s.runs, func(r *run) bool { return r == keep })
	var held int64
	for _, r := range s.runs {
		held += r.bytes.Load()
	}
	for len(s.runs) > maxRuns || held > maxEvidenceBytes && len(s.runs) > 1 {
		held -= s.runs[0].bytes.Load()
		s.runs[0].stop()
		s.runs = slices.Delete(s.runs, 0, 1)
	}
}

func (s *store) find(id string) *run {
	s.mu.Lock()
	defer s.mu.Unlock()
	return touch(s.runs, func(r *run) bool { return r.id == id })
}

// recent returns a browser's runs, the newest first.
func (s *store) recent(owner string) []*run {
	s.mu.Lock()
	defer s.mu.Unlock()
	runs := slices.DeleteFunc(slices.Clone(s.runs), func(r *run) bool { return r.owner != owner })
	slices.SortFunc(runs, func(a, b *run) int { return b.Started.Compare(a.Started) })
	return runs
}

// unclaimed returns the answers under a key, if no credentials say whose they are.
func (s *store) unclaimed(owner, key string) *sheet {
	s.mu.Lock()
	defer s.mu.Unlock()
	return touch(s.sheets, func(h *sheet) bool { return h.owner == owner && h.key == key && h.access == "" })
}

// sheet returns the answers that a browser keeps under a key, and makes them if they are new.
func (s *store) sheet(fresh *sheet) *sheet {
	s.mu.Lock()
	defer s.mu.Unlock()
	known := touch(s.sheets, func(h *sheet) bool { return h.owner == fresh.owner && h.key == fresh.key })
	if known != nil {
		return known
	}
	s.sheets = append(s.sheets, fresh)
	s.sheets = slices.Delete(s.sheets, 0, max(0, len(s.sheets)-maxSheets))
	return fresh
}

func (s *Server) withRun(handle func(http.ResponseWriter, *http.Request, *run)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		found := s.store.find(r.PathValue("run"))
		if found == nil {
			showGone(w, r)
			return
		}
		handle(w, r, found)
	}
}

// withSeller serves a seller that has a scorecard.
func (s *Server) withSeller(handle func(http.ResponseWriter, *http.Request, *seller)) http.HandlerFunc {
	return s.withRun(func(w http.ResponseWriter, r *http.Request, found *run) {
		n, _ := strconv.Atoi(r.PathValue("seller"))
		if n < 1 || n > len(found.Rows()) || found.Rows()[n-1].Seller() == nil {
			showGone(w, r)
			return
		}
		handle(w, r, found.Rows()[n-1].Seller())
	})
}
