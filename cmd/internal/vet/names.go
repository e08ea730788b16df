package vet

import (
	"cmp"
	"strings"

	"rungcheck/probe"
	"rungcheck/probe/discovery"
	"rungcheck/probe/identity"
	"rungcheck/probe/redact"
	"rungcheck/rungs"
	"rungcheck/wording"
)

const (
	maxNameBytes     = 200
	maxFileHostBytes = 60
)

// ListedName is what a listing calls its seller, if anything. People paste the address
// into the name's column too, secrets and all, so addresses in it are redacted.
func ListedName(listing discovery.Listing) string {
	words := strings.Split(listing.Name, " ")
	for i, word := range words {
		if mayBeAddress(word) {
			words[i] = redact.URL(word)
		}
	}
	return wording.Clip(strings.Join(words, " "), maxNameBytes)
}

// mayBeAddress is true of a word with a host in it, and a path, a query or a password.
func mayBeAddress(word string) bool {
	hostEnd := strings.IndexAny(word, "/?")
	if hostEnd < 0 {
		return strings.Contains(word, ":") && strings.Contains(word, "@")
	}
	host := word[:hostEnd]
	return strings.ContainsAny(host, ".:") || strings.Contains(host, "localhost") || strings.Contains(word, "=")
}

// NamedCard returns the scorecard under the listing's name, if it has one. Many agents
// call themselves after the software that they run.
func (o Outcome) NamedCard() *rungs.Scorecard {
	named := *o.Card
	named.Name = cmp.Or(ListedName(o.Job.Listing), o.Card.Name)
	return &named
}

// FileName is a name for the seller's files, without an extension, that no other job has.
func (j Job) FileName() string {
	host, _ := j.Host()
	host = strings.Map(fileNameChar, host)
	host = host[:min(len(host), maxFileHostBytes)]
	return strings.TrimLeft(host+"-"+j.Key(), "-")
}

func fileNameChar(char rune) rune {
	if char >= 'a' && char <= 'z' || char >= '0' && char <= '9' {
		return char
	}
	return '-'
}

// Host names the machine behind the job's address. On loopback each port is a host of its own.
func (j Job) Host() (name string, loopback bool) {
	u, err := probe.ParseURL(j.Request.URL)
	if err != nil {
		return "", false
	}
	if identity.IsLoopback(u.Hostname()) {
		return u.Host, true
	}
	return strings.TrimSuffix(strings.ToLower(u.Hostname()), "."), false
}

// Origin returns the origin of an address as people type it, or "" if it is not one.
func Origin(address string) string {
	u, err := probe.ParseURL(address)
	if err != nil {
		return ""
	}
	return redact.OriginOf(u.String())
}
