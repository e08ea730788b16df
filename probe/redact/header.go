package redact

import (
	"encoding/base64"
	"net/http"
	"slices"
	"strings"
)

// AddHeader hides a request header, unless it only names a tenant. Replies are searched
// for its value.
func (r *Redactor) AddHeader(name, value string) {
	if IsPlainName(name) {
		return
	}
	r.hideHeader(http.CanonicalHeaderKey(name))
	scheme, credential, _ := strings.Cut(value, " ")
	switch {
	case strings.EqualFold(scheme, "basic"):
		pair, _ := base64.StdEncoding.DecodeString(credential)
		_, password, _ := strings.Cut(string(pair), ":")
		r.Add(credential, password)
	case strings.EqualFold(name, "Authorization") && credential != "":
		r.Add(credential)
		if len(credential) < shortestKey {
			r.Add(base64.RawStdEncoding.EncodeToString([]byte(value))) // too little of it shows in there
		}
	case IsSecretName(name):
		r.Add(value)
	default:
		if couldBeKey(value, shortestKey) {
			r.addGuessed(value)
		} else {
			r.add(secret{text: value, placeholder: Redacted, ambiguous: true, guessed: true, ordinary: true})
		}
		r.addGuessed(KeysInHeader(value)...)
		return
	}
	r.Add(KeysInHeader(value)...)
}

func (r *Redactor) hideHeader(name string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if !slices.Contains(r.headers, name) {
		r.headers = append(r.headers, name)
	}
}

// KeysInHeader returns the parts of a header's value that look like keys, as in a cookie.
func KeysInHeader(value string) []string {
	parts := strings.FieldsFunc(value, func(char rune) bool { return strings.ContainsRune(` ;,="`, char) })
	return slices.DeleteFunc(parts, func(part string) bool { return !couldBeKey(part, shortestKey) })
}

// Header returns a copy of the header without its secrets.
func (r *Redactor) Header(header http.Header) http.Header {
	clean := make(http.Header, len(header))
	for name, values := range header {
		cleanName := r.Label(name)
		for _, value := range values {
			clean[cleanName] = append(clean[cleanName], r.headerValue(name, value))
		}
	}
	return clean
}

func (r *Redactor) headerValue(name, value string) string {
	switch name {
	case "Location", "Content-Location", "Referer", ":path":
		return r.URL(value)
	case "Link", "Refresh":
		return r.Text(URLsIn(value))
	}
	if IsSecretName(name) || r.hidesHeader(name) {
		return Redacted
	}
	if isScoredHeader(name) {
		return r.Label(value)
	}
	return r.Text(value)
}

// IsEmpty reports whether nothing has been registered.
func (r *Redactor) IsEmpty() bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return len(r.secrets) == 0 && len(r.headers) == 0
}

func (r *Redactor) hidesHeader(name string) bool {
	r.mu.RLock()
	defer r.mu.RUnlock()
	return slices.Contains(r.headers, name)
}
