package ui

import (
	"context"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"rungcheck/cmd/internal/demo"
	"rungcheck/probe"
	"rungcheck/probe/evidence"
	"rungcheck/rungs"
	"rungcheck/typed"
	"rungcheck/wording"
)

const (
	maxStartBytes = 256 << 10
	demoBudget    = "50,000 USD"
)

// startPage is the first step, blank or refilled.
type startPage struct {
	Form    url.Values // never holds a secret
	Mistake *mistake
	Failed  *failure
	Recent  []*run
}

// failure is why a seller could not be scored.
type failure struct {
	Seller     *seller
	Detail     string
	Next       string
	Needs      string // the part of the form that can put it right
	LockedDemo bool
}

type demoChoice struct {
	Name    string
	Company string
	About   string
}

// Demos lists the bundled sellers.
func (startPage) Demos() (demos []demoChoice) {
	for _, bundled := range demo.Sellers() {
		about := wording.Capitalise(bundled.About) + "."
		demos = append(demos, demoChoice{Name: bundled.Name, Company: bundled.Company(), About: about})
	}
	return demos
}

// Rungs lists the ladder, from the top.
func (startPage) Rungs() (ladder []rungs.Rung) {
	for rung := rungs.Top; rung > 0; rung-- {
		ladder = append(ladder, rung)
	}
	return ladder
}

// Opens reports whether a folded part of the form has something to show.
func (p startPage) Opens(fields ...string) bool {
	return slices.ContainsFunc(fields, func(field string) bool {
		needed := p.Failed != nil && p.Failed.Needs == field
		return needed || p.isMistaken(field) || p.Form.Get(field) != ""
	})
}

func (p startPage) isMistaken(field string) bool { return p.Mistake != nil && p.Mistake.Field == field }

// Field describes one control of the start form, for the template.
func (p startPage) Field(name, label, hint string) control {
	c := control{
		Name:     name,
		Label:    label,
		Hint:     hint,
		Value:    p.Form.Get(name),
		Secret:   slices.Contains(secretFields, name),
		Prose:    name == "sellers",
		Invalid:  p.isMistaken(name),
		Messages: name + ".messages",
	}
	if c.Invalid {
		c.Mistake = p.Mistake.Message
	}
	return c
}

func (s *Server) showStart(w http.ResponseWriter, r *http.Request) {
	s.renderStart(w, r, http.StatusOK, startPage{})
}

func (s *Server) renderStart(w http.ResponseWriter, r *http.Request, status int, page startPage) {
	page.Recent = s.store.recent(ownerOf(w, r))
	render(w, status, "start", frame{Title: "Check a seller", Step: stepChoose}, page)
}

// refuse reports a mistake: to the page's script, which leaves the form as it is, or else in a refilled form.
func (s *Server) refuse(w http.ResponseWriter, r *http.Request, form url.Values, m *mistake) {
	if fromScript(r) {
		reply(w, http.StatusUnprocessableEntity, m)
		return
	}
	s.renderStart(w, r, http.StatusUnprocessableEntity, startPage{Form: form, Mistake: m})
}

// showAgain refills the start form for one seller, under the reason why it was not scored, if it was not.
func (s *Server) showAgain(w http.ResponseWriter, r *http.Request, found *seller) {
	page := startPage{Form: maps.Clone(found.form)}
	buy := found.assess().buy
	page.Form.Set("budget", buy.Budget)
	page.Form.Set("products", buy.Products)
	page.Form.Set("sheet", found.sheet.key)
	if found.published.Problem != nil {
		page.Failed = s.failureOf(found)
	}
	s.renderStart(w, r, http.StatusOK, page)
}

// remedies names the control that can put a fault right.
var remedies = map[evidence.FaultKind]string{
	evidence.FaultCredentials: "token",
	evidence.FaultOAuth:       "token",
	evidence.FaultAccount:     "brand",
	evidence.FaultTimeout:     "timeout",
	evidence.FaultRateLimit:   "timeout",
}

func (s *Server) failureOf(found *seller) *failure {
	s.demosMu.Lock()
	defer s.demosMu.Unlock()
	problem := found.published.Problem
	return &failure{
		Seller:     found,
		Detail:     say(problem.Detail),
		Next:       say(problem.Next),
		Needs:      remedies[problem.Reason],
		LockedDemo: s.demos["locked"].URL == found.published.Target,
	}
}

func (s *Server) startRun(w http.ResponseWriter, r *http.Request) {
	r.Body = http.MaxBytesReader(w, r.Body, maxStartBytes)
	err := r.ParseForm()
	if err != nil {
		s.refuse(w, r, nil, wrong("sellers", "the form could not be read, or holds more than 256 KiB; "+
			"paste fewer addresses, or shorten the brief"))
		return
	}
	form := r.PostForm
	if form.Has("demo") {
		err = s.fillInDemos(form)
		if err != nil {
			s.refuse(w, r, nil, mistakeIn("sellers", err))
			return
		}
	}
	jobs, refused := startForm(form).jobs(s.Defaults)
	kept := withoutSecrets(form)
	if refused != nil {
		s.refuse(w, r, kept, refused)
		return
	}
	ctx, stop := context.WithCancel(s.ctx)
	started := newRun(ownerOf(w, r), stop)
	for _, job := range jobs {
		started.addJob(job, kept, nil)
	}
	s.store.add(started)
	go s.probeAll(ctx, started, jobs)
	select {
	case <-started.done:
	case <-time.After(quickRun):
	}
	goTo(w, r, started.Path())
}

// fillInDemos fills in the form as a user would for the demo sellers that it names.
func (s *Server) fillInDemos(form url.Values) error {
	var addresses []string
	for _, name := range typed.List(form.Get("demo")) {
		request, err := s.demo(name)
		if err != nil {
			return err
		}
		addresses = append(addresses, request.URL)
		form.Set("governance", request.Governance)
	}
	form.Set("sellers", strings.Join(addresses, "\n"))
	form.Set("budget", demoBudget)
	if form.Has("unlock") {
		form.Set("token", demo.Token)
	}
	return nil
}

// demo starts a bundled seller once, so that its address, and with it its answers, stay the same.
func (s *Server) demo(name string) (probe.Request, error) {
	s.demosMu.Lock()
	defer s.demosMu.Unlock()
	name = strings.ToLower(name)
	request, running := s.demos[name]
	if running {
		return request, nil
	}
	request, stop, err := demo.Start(name)
	if err == nil {
		s.demos[name] = request
		context.AfterFunc(s.ctx, stop)
	}
	return request, err
}
