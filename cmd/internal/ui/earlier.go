package ui

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"rungcheck/cmd/internal/plandir"
	"rungcheck/cmd/internal/planner"
	"rungcheck/probe/auth"
	"rungcheck/probe/discovery"
	"rungcheck/probe/identity"
	"rungcheck/typed"
)

// browserCopy is one seller's answers as release 0.1.0 left them in a browser's storage.
type browserCopy struct {
	key    string
	seller identity.Seller
	// apart says that only credentials, or the file that it came from, told it from others at its address.
	apart bool
	form  url.Values // the call's, with the buy
}

// readBrowserCopy reads a key of the form "answers ADDRESS#TENANT/CREDENTIALS FILE", in which the
// address and the tenant are escaped together, and the last two parts may be missing.
func readBrowserCopy(key, values string) (browserCopy, bool) {
	rest := strings.TrimPrefix(key, "answers ")
	rest, _, fromFile := strings.Cut(rest, " ")
	escaped, _, hadCredentials := strings.Cut(rest, "/")
	named, keyErr := url.QueryUnescape(escaped)
	address, tenant, _ := strings.Cut(named, "#")
	form, formErr := url.ParseQuery(values)
	found := browserCopy{
		key:    key,
		seller: identity.New(address, tenant, ""),
		apart:  fromFile || hadCredentials,
		form:   form,
	}
	isWhole := cmp.Or(keyErr, formErr, discovery.CheckCell(urlColumn, address)) == nil
	return found, isWhole && newForm(readAnswers(form, found.seller)).FilledIn()
}

// broughtOver tells the script what became of the copies that it sent.
type broughtOver struct {
	Taken []string `json:"taken"` // the keys of those that are now in the folder
	Left  []string `json:"left"`  // the addresses of those whose seller is not in the plan
}

// bringOver takes the copies of sellers that are in the plan and, if asked, adds the others' sellers.
func (s *Server) bringOver(w http.ResponseWriter, r *http.Request) error {
	s.opening.Lock() // two tabs may both try
	defer s.opening.Unlock()
	var copies []browserCopy
	for key := range r.PostForm {
		if found, ok := readBrowserCopy(key, r.PostForm.Get(key)); ok {
			copies = append(copies, found)
		}
	}
	slices.SortFunc(copies, func(a, b browserCopy) int { return strings.Compare(a.key, b.key) })
	var result broughtOver
	for _, found := range copies {
		id, err := s.lineOfCopy(found, copies)
		if err == nil && id == "" && r.PostForm.Has("all") {
			id, err = s.addLineOfCopy(found)
		}
		if err != nil {
			return err
		}
		if id == "" {
			result.Left = append(result.Left, say(describeSeller(found.seller)))
			continue
		}
		if err := s.takeCopy(id, found); err != nil {
			return err
		}
		result.Taken = append(result.Taken, found.key)
	}
	reply(w, http.StatusOK, result)
	return nil
}

// lineOfCopy returns the id of the line that a copy surely belongs to, or "".
func (s *Server) lineOfCopy(found browserCopy, all []browserCopy) (string, error) {
	loaded, err := s.load()
	if err != nil {
		return "", err
	}
	sellers := slices.DeleteFunc(slices.Clone(loaded.Sellers), func(seller *planner.Seller) bool {
		return !identity.New(seller.URL, seller.Tenant, "").Compare(found.seller).Agrees()
	})
	hasRival := slices.ContainsFunc(all, func(other browserCopy) bool {
		return other.key != found.key && other.seller == found.seller
	})
	mayBeANeighbours := found.apart && found.seller.Tenant == ""
	if len(sellers) != 1 || hasRival || mayBeANeighbours {
		return "", nil
	}
	l, err := s.loadLine(sellers[0].LineIDs[0])
	if err != nil {
		return "", err
	}
	if written, err := l.answersFile(); err != nil || written.text != "" {
		return "", nil // it has answers of its own, so these get a line of their own
	}
	return l.ID, nil
}

func (s *Server) addLineOfCopy(found browserCopy) (id string, err error) {
	err = s.updatePlan(func(m *plandir.Manifest) {
		cells := discovery.Cells{urlColumn: found.seller.Address}
		setCell(cells, tenantColumn, found.seller.Tenant)
		hasNeighbour := slices.ContainsFunc(m.Lines, func(stored plandir.Line) bool {
			return identityOf(stored.Cells) == found.seller
		})
		id = m.AddLine(cells)
		if found.apart || hasNeighbour {
			setCredentials(cells, auth.Spec{Token: ownSecret("TOKEN", id)})
		}
	})
	return id, err
}

// takeCopy saves the answers, and gives the line the buy unless it has one.
func (s *Server) takeCopy(id string, found browserCopy) error {
	l, err := s.loadLine(id)
	if err != nil {
		return err
	}
	written, err := l.answersFile()
	if err != nil {
		return err
	}
	if _, err := written.replace(writeAnswers(readAnswers(found.form, found.seller))); err != nil {
		return err
	}
	return s.updatePlan(func(m *plandir.Manifest) {
		stored := m.Line(id)
		if stored != nil && len(sellerCells(stored.Cells)) == len(stored.Cells) {
			setBuy(stored.Cells, found.form)
		}
		// This setting is the whole plan's, so it is taken only if it moves no other line's cost.
		days, err := readDays(tidy(found.form.Get("unnoticed")))
		if err == nil && len(m.Lines) == 1 && m.UnnoticedDays == nil {
			m.UnnoticedDays = days
		}
	})
}

func setBuy(cells discovery.Cells, form url.Values) {
	setCell(cells, budgetColumn, tidy(form.Get("budget")))
	setCell(cells, productsColumn, tidy(form.Get("products")))
	setCell(cells, daysColumn, tidy(form.Get("flight")))
	if elapsed, _ := strconv.Atoi(tidy(form.Get("elapsed"))); elapsed > 0 {
		start := time.Now().UTC().Truncate(typed.Day).AddDate(0, 0, -elapsed)
		cells[startColumn] = start.Format(time.DateOnly)
	}
}
