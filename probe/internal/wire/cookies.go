package wire

import (
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"sync"

	"rungcheck/probe/redact"
)

const (
	maxCookiesInReply = 16
	maxCookieHeader   = 8 << 10 // what most servers accept
)

// cookies returns each origin its own cookies, by which a load balancer keeps a
// session on one server. A jar alone would share them between ports and subdomains,
// so each origin has its own. They last only as long as the wire.
type cookies struct {
	mu   sync.Mutex
	jars map[string]*cookiejar.Jar
}

func (c *cookies) keep(address *url.URL, response *http.Response) {
	set := response.Cookies()
	if len(set) == 0 {
		return
	}
	origin := redact.OriginOf(address.String())
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.jars == nil {
		c.jars = map[string]*cookiejar.Jar{}
	}
	if c.jars[origin] == nil {
		c.jars[origin], _ = cookiejar.New(nil) // it never fails
	}
	c.jars[origin].SetCookies(address, set[:min(len(set), maxCookiesInReply)])
}

func (c *cookies) addTo(request *http.Request) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.jars == nil {
		return
	}
	jar := c.jars[redact.OriginOf(request.URL.String())]
	if jar == nil {
		return
	}
	for _, cookie := range jar.Cookies(request.URL) {
		if len(request.Header.Get("Cookie"))+len(cookie.Name)+len(cookie.Value) > maxCookieHeader {
			return
		}
		request.AddCookie(cookie)
	}
}
