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
	"slices"
	"strings"
	"sync"

	"rungcheck/cmd/internal/files"
	"rungcheck/wording"
)

const (
	keyParameter = "key"
	keyLength    = 26 // the least that rand.Text gives
)

// Gate keeps out the computer's other accounts, to which loopback is open too. It lets a request in
// if the system says that the connection is the user's own, or if the request carries the page's key.
type Gate struct {
	// Address is the one to give the user. It has the key if the system cannot say whose a connection is.
	Address string

	home    string // the address without the key
	cookie  string // its name has the port, since a browser keeps one set of cookies for all ports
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
		cookie:  fmt.Sprintf("rungcheck-%d", listener.Addr().(*net.TCPAddr).Port),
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

func (g *Gate) addressWith(key string) string { return g.home + "?" + keyParameter + "=" + key }

// lastingKey reads the key, or makes one. It outlasts a run, so that an open tab goes on saving after a restart.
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
	path := filepath.Join(filepath.Dir(g.keyFile), g.cookie+".html")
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

func (g *Gate) admits(r *http.Request) bool {
	if slices.ContainsFunc(r.CookiesNamed(g.cookie), func(c *http.Cookie) bool { return g.isKey(c.Value) }) {
		return true
	}
	isOwn, asked := r.Context().Value(usersOwnKey{}).(func() bool)
	return !g.needsKey() && asked && isOwn()
}

func (g *Gate) isKey(given string) bool {
	if given == "" {
		return false
	}
	key, err := g.key()
	return err == nil && subtle.ConstantTimeCompare([]byte(given), []byte(key)) == 1
}

func (g *Gate) hasKeyInAddress(r *http.Request) bool {
	return r.Method == http.MethodGet && g.isKey(r.URL.Query().Get(keyParameter))
}

// swapKeyForCookie takes the key out of the address bar, from where it would be copied and printed.
func (g *Gate) swapKeyForCookie(w http.ResponseWriter, r *http.Request) {
	http.SetCookie(w, &http.Cookie{
		Name:     g.cookie,
		Value:    r.URL.Query().Get(keyParameter),
		Path:     "/",
		HttpOnly: true,
		SameSite: http.SameSiteLaxMode, // a strict one is not sent after a redirect that began in a file
	})
	http.Redirect(w, r, "/", http.StatusSeeOther)
}

func (g *Gate) turnAway(w http.ResponseWriter, r *http.Request) {
	if !g.needsKey() {
		g.advised.Do(g.adviseKey)
	}
	if fromScript(r) {
		reply(w, http.StatusForbidden, outcome{
			Message: "Keep this tab open. In another tab, open the whole address that rungcheck printed.",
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
