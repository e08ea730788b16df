// Package redact keeps secrets out of text and addresses.
package redact

import (
	"cmp"
	"encoding/base64"
	"html"
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// Redactor removes known secrets from text, however a seller escapes them. The
// zero value is ready, and safe for concurrent use.
type Redactor struct {
	mu      sync.RWMutex
	secrets []secret             // longest first
	headers []string             // further headers whose values are never shown
	keys    map[hiddenKey]string // the keys in addresses, as written there
	// ownSegments are the parts of the probed addresses' paths that are no secret.
	ownSegments []string
}

// hiddenKey is how a key from an address appears, and whose it is.
type hiddenKey struct{ origin, placeholder string }

// Add registers secrets.
func (r *Redactor) Add(secrets ...string) {
	for _, text := range secrets {
		r.add(secret{text: text, placeholder: Redacted, ambiguous: couldBeTerm(text)})
	}
}

// addGuessed registers values that only their shape marks as secrets.
func (r *Redactor) addGuessed(values ...string) {
	for _, text := range values {
		r.add(secret{text: text, placeholder: Redacted, ambiguous: couldBeTerm(text), guessed: true})
	}
}

// AddURL registers the secrets in an address. Wherever a seller repeats one, it gets
// the placeholder that it has in the address, so that Restore can put it back.
func (r *Redactor) AddURL(address string) {
	r.rememberPath(URL(address))
	for _, key := range keysIn(address) {
		text := unescape(key.written)
		// A guess that is made of words may be a seller's name, and so be part of its product ids.
		wordy := key.guessed && !looksRandom(text)
		added := r.add(secret{
			text:        text,
			placeholder: key.placeholder,
			ambiguous:   wordy || couldBeTerm(text),
			guessed:     key.guessed,
		})
		r.remember(OriginOf(address), added)
		r.remember(OriginOf(address), []secret{{text: key.written, placeholder: key.placeholder}})
	}
}

// AddIssued registers a secret that a seller issued, such as a session id. It leaves a
// fingerprint, so that a cursor that holds it still leads to its page in the record.
func (r *Redactor) AddIssued(text string) {
	if len(text) < shortestMixed {
		return // it only numbers the seller's sessions
	}
	issued := secret{placeholder: placeholderFor("", text), ambiguous: !looksRandom(text), literal: true}
	for _, form := range slices.Compact([]string{url.QueryEscape(text), text, strings.ReplaceAll(text, "/", `\/`)}) {
		issued.text = form
		r.add(issued)
	}
}

func (r *Redactor) rememberPath(address string) {
	const maxSegments = 64 // another tool's recording may have any number of addresses
	address, _, _ = strings.Cut(address, "?")
	r.mu.Lock()
	defer r.mu.Unlock()
	for segment := range strings.SplitSeq(address, "/") {
		if len(r.ownSegments) < maxSegments && !slices.Contains(r.ownSegments, segment) {
			r.ownSegments = append(r.ownSegments, segment)
		}
	}
}

func (r *Redactor) remember(origin string, secrets []secret) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.keys == nil {
		r.keys = map[hiddenKey]string{}
	}
	for _, s := range secrets {
		if s.placeholder != Redacted {
			r.keys[hiddenKey{origin, s.placeholder}] = s.text
		}
	}
}

// add registers a secret in each of its forms, and returns those.
func (r *Redactor) add(s secret) []secret {
	if withoutInvisible(s.text) == "" || IsPlaceholder(s.text) {
		return nil
	}
	var forms []secret
	for _, text := range spellings(s.text) {
		form := s
		form.text = text
		form.ambiguous = s.ambiguous || len(text) < shortestKey
		forms = append(forms, form)
	}
	for _, text := range base64Forms(s.text) {
		form := secret{text: text, placeholder: Redacted, literal: s.literal, ambiguous: len(text) < shortestKey}
		if s.placeholder != Redacted && len(s.text) >= shortestUnguessable {
			form.placeholder = placeholderFor(s.placeholder, text)
		}
		forms = append(forms, form)
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, form := range forms {
		r.insert(form)
	}
	return forms
}

// insert keeps the longest secrets first, so that none is cut in two by a shorter one.
func (r *Redactor) insert(s secret) {
	at, known := slices.BinarySearchFunc(r.secrets, s, func(a, b secret) int {
		return cmp.Or(cmp.Compare(len(b.text), len(a.text)), cmp.Compare(a.text, b.text))
	})
	if known {
		r.secrets[at].guessed = r.secrets[at].guessed && s.guessed
		r.secrets[at].ordinary = r.secrets[at].ordinary && s.ordinary
		r.secrets[at].ambiguous = r.secrets[at].ambiguous && s.ambiguous
		return
	}
	r.secrets = slices.Insert(r.secrets, at, s)
}

// spellings returns the forms in which a seller may repeat a secret. One that was
// pasted with invisible characters often comes back without them.
func spellings(text string) []string {
	list := []string{text, html.EscapeString(text)}
	for _, cleaned := range []string{withoutInvisible(text), onlyVisibleASCII(text)} {
		if cleaned != text && cleaned != "" {
			list = append(list, cleaned, html.EscapeString(cleaned))
		}
	}
	return list
}

func withoutInvisible(text string) string {
	return strings.TrimSpace(strings.Map(func(char rune) rune {
		if unicode.IsPrint(char) && !unicode.In(char, unicode.Variation_Selector) {
			return char
		}
		return -1
	}, text))
}

func onlyVisibleASCII(text string) string {
	return strings.Map(func(char rune) rune {
		if char > ' ' && char <= '~' {
			return char
		}
		return -1
	}, text)
}

// base64Forms returns what a secret becomes inside longer base64, where it falls at
// one of three offsets. Characters that its neighbours have a share in are left off.
func base64Forms(text string) []string {
	text = withoutInvisible(text)
	var list []string
	if len(text) < shortestKey { // so little of it is free of its neighbours
		list = append(list, base64.RawStdEncoding.EncodeToString([]byte(text)))
	}
	for offset := range 3 {
		padded := append(make([]byte, offset), text...)
		first := (offset*8 + 5) / 6
		end := len(padded) * 8 / 6
		list = append(list,
			base64.RawStdEncoding.EncodeToString(padded)[first:end],
			base64.RawURLEncoding.EncodeToString(padded)[first:end])
	}
	return slices.DeleteFunc(list, func(form string) bool { return len(form) < min(shortestInWord, len(text)+1) })
}

// Text returns valid UTF-8 with every secret replaced.
func (r *Redactor) Text(text string) string {
	return r.clean(text, func(s search, text string) string { return s.inText(text, place{}) })
}

// Label is Text for a name or a value that must be read as it is. A secret that could be
// part of it by chance is replaced only if it is the whole of it.
func (r *Redactor) Label(text string) string {
	return r.clean(text, func(s search, text string) string {
		if s.ordinary || s.ambiguous && text != s.text {
			return text
		}
		return s.replaceIn(text, nil)
	})
}

// clean replaces every secret, and leaves to byPlace those that may have to stay in some places.
func (r *Redactor) clean(text string, byPlace func(search, string) string) string {
	r.mu.RLock()
	defer r.mu.RUnlock()
	if len(r.secrets) > 0 {
		disguised := hasEscapedAlphanumeric(text)
		for _, s := range r.secrets {
			switch {
			case !s.literal && !disguised && !strings.Contains(text, longestAlphanumericRun(s.text)):
			case s.ambiguous, s.guessed:
				text = byPlace(search{s, r.ownSegments}, text)
			default:
				text = s.replaceIn(text, nil)
			}
			text = s.replaceCutShortIn(text)
		}
	}
	if !utf8.ValidString(text) {
		text = strings.ToValidUTF8(text, "?")
	}
	return text
}

// URL returns the address without its own secrets, or any that are registered.
func (r *Redactor) URL(address string) string { return r.Text(URL(address)) }

// ProductID returns a product's id as it stands in a reply that has been redacted.
func (r *Redactor) ProductID(id string) string {
	return r.clean(id, func(s search, id string) string { return s.inValue(id, place{member: productIDMember}) })
}

// Restore puts the keys from an origin's own address back into a link or a cursor that
// was read from the record, and is about to be sent to that origin.
func (r *Redactor) Restore(origin, text string) string {
	r.mu.RLock()
	defer r.mu.RUnlock()
	if len(r.keys) == 0 {
		return text
	}
	return replacePlaceholders(text, func(placeholder string) string {
		return cmp.Or(r.keys[hiddenKey{origin, placeholder}], placeholder)
	})
}
