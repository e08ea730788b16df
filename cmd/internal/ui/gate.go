package ui

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"rungcheck/cmd/internal/files"
	"rungcheck/wording"
)

const keyLength = 26 // the least that rand.Text gives

// Gate keeps out the computer's other accounts, to which loopback is open too. It lets a request in
// if the system says that the connection is the user's own, or if its path begins with the page's key.
// A cookie would not do for the key, since a browser sends one to every port of the computer.
type Gate struct {
	// Address is the one to give the user. It has the key if the system cannot say whose a connection is.
	Address string

	home    string // the address without the key
	port    int
	keyFile string
	key     func() (string, error) // read or made when it is first needed
	tell    func(wording.Message)
	advised sync.Once
}

// NewGate returns the gate for a listener. Tell speaks to the person who started the page.
func NewGate(listener net.Listener, getenv func(string) string, tell func(wording.Message)) (*Gate, error) {
	home := "http://" + listener.Addr().String() + "/"
	g := &Gate{
		Address: home,
		home:    home,
		port:    listener.Addr().(*net.TCPAddr).Port,
		keyFile: filepath.Join(files.OwnFolder(getenv), "page-key"),
		tell:    tell,
	}
	g.key = sync.OnceValues(func() (string, error) { return lastingKey(g.keyFile) })
	if systemKnowsOwners(listener) {
		return g, nil
	}
	key, err := g.key()
	if err != nil {
		return nil, err
	}
	g.Address = g.addressWith(key)
	return g, nil
}

// needsKey reports whether the key is the only way in.
func (g *Gate) needsKey() bool { return g.Address != g.home }

func (g *Gate) addressWith(key string) string { return g.home + key + "/" }

// lastingKey reads the key, or makes one. It outlasts a run, so that open tabs and bookmarks go on working.
func lastingKey(path string) (string, error) {
	if !filepath.IsAbs(path) {
		return "", wording.Errorf("the page needs a key, and there is no data folder to keep it in; " +
			"set HOME or, on Windows, LOCALAPPDATA")
	}
	saved, _ := os.ReadFile(path) // one that is missing or damaged is replaced
	key := strings.TrimSpace(string(saved))
	if len(key) >= keyLength && url.QueryEscape(key) == key {
		return key, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return "", files.CannotWrite(path, err)
	}
	key = rand.Text()
	return key, files.Write(path, func(w io.Writer) error {
		_, err := fmt.Fprintln(w, key)
		return err
	})
}

// BrowserAddress returns the address to start a browser with. Other accounts can read a program's
// arguments, so the key goes by way of a file that only the user can read. Remove deletes that file.
func (g *Gate) BrowserAddress() (address string, remove func(), err error) {
	if !g.needsKey() {
		return g.home, func() {}, nil
	}
	path := filepath.Join(filepath.Dir(g.keyFile), fmt.Sprintf("rungcheck-%d.html", g.port))
	err = files.Write(path, func(w io.Writer) error {
		_, err := io.WriteString(w, part("forward", g.Address))
		return err
	})
	// A path on Windows does not start with a slash.
	file := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(path), "/")}
	return file.String(), func() { _ = os.Remove(path) }, err
}

type usersOwnKey struct{}

// noteOwner lets a connection's requests ask whose it is. The system is asked once.
func noteOwner(ctx context.Context, connection net.Conn) context.Context {
	return context.WithValue(ctx, usersOwnKey{}, sync.OnceValue(func() bool { return isUsersOwn(connection) }))
}

// admit passes on the requests that may come in, without the key.
func (g *Gate) admit(w http.ResponseWriter, r *http.Request, page http.Handler) {
	first, _, hasSlash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	hasKey := g.isKey(first)
	switch {
	case hasKey && hasSlash:
		http.StripPrefix("/"+first, page).ServeHTTP(w, r)
	case hasKey: // relative links need the slash
		http.Redirect(w, r, "/"+first+"/", http.StatusSeeOther)
	case g.knowsAsUser(r):
		page.ServeHTTP(w, r)
	default:
		g.turnAway(w, r)
	}
}

func (g *Gate) knowsAsUser(r *http.Request) bool {
	isOwn, asked := r.Context().Value(usersOwnKey{}).(func() bool)
	return !g.needsKey() && asked && isOwn()
}

func (g *Gate) isKey(given string) bool {
	if len(given) < keyLength { // so that the page's own paths do not have a key made
		return false
	}
	key, err := g.key()
	return err == nil && subtle.ConstantTimeCompare([]byte(given), []byte(key)) == 1
}

func (g *Gate) turnAway(w http.ResponseWriter, r *http.Request) {
	if !g.needsKey() {
		g.advised.Do(g.adviseKey)
	}
	if fromScript(r) {
		reply(w, http.StatusForbidden, outcome{
			Message: "This tab no longer has the page's key. Copy what you typed, " +
				"then open the whole address that rungcheck printed.",
		})
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(http.StatusForbidden)
	_, _ = io.WriteString(w, part("locked", nil))
}

// adviseKey is for a user whose own browser the system does not know, as when it is outside a virtual
// machine. Anyone can bring this message about, so it does not hold the key.
func (g *Gate) adviseKey() {
	advice := wording.Say("if that was you, open %s with the text of %s in the place of KEY",
		g.addressWith("KEY"), g.keyFile)
	if _, err := g.key(); err != nil {
		advice = wording.Of(err)
	}
	g.tell(wording.Say("a visitor was turned away, because this computer does not show it as you; %s", advice))
}
