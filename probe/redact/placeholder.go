package redact

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
)

// Redacted stands where a secret was. In an address, a fingerprint may follow it.
const Redacted = "REDACTED"

// A fingerprint lets anyone test a guess at the value, so a value that is short enough
// to guess gets one that a great many guesses share. Lengths are in hexadecimal digits.
const (
	fingerprintLength      = 8
	shortFingerprintLength = 2
	shortestUnguessable    = 12
)

// placeholderFor returns what stands for a value in an address. The host is part of the
// fingerprint, so that one key cannot be followed from seller to seller.
func placeholderFor(host, value string) string {
	sum := sha256.Sum256([]byte("rungcheck address\x00" + host + "\x00" + value))
	length := fingerprintLength
	if len(value) < shortestUnguessable {
		length = shortFingerprintLength
	}
	return Redacted + "-" + hex.EncodeToString(sum[:])[:length]
}

// IsPlaceholder reports whether text is just what stands for one secret.
func IsPlaceholder(text string) bool {
	return text != "" && leadingPlaceholder(text) == text
}

// IsVague reports whether text is a placeholder that many values share.
func IsVague(text string) bool {
	return IsPlaceholder(text) && len(text) < len(Redacted+"-")+fingerprintLength
}

// Unrecoverable reports whether text lost a secret that Restore cannot put back.
func Unrecoverable(text string) bool {
	found := false
	replacePlaceholders(text, func(placeholder string) string {
		found = found || placeholder == Redacted
		return placeholder
	})
	return found
}

// CouldStandFor reports whether a redacted text is the other, with anything in the place of each secret.
func CouldStandFor(redacted, text string) bool {
	bare := replacePlaceholders(redacted, func(string) string { return Redacted })
	kept := strings.Split(bare, Redacted)
	rest, found := strings.CutPrefix(text, kept[0])
	if len(kept) == 1 || !found {
		return redacted == text
	}
	last := len(kept) - 1
	for _, part := range kept[1:last] {
		_, rest, found = strings.Cut(rest, part)
		if !found {
			return false
		}
	}
	return strings.HasSuffix(rest, kept[last])
}

// leadingPlaceholder returns the placeholder that text starts with, if any.
func leadingPlaceholder(text string) string {
	if !strings.HasPrefix(text, Redacted) {
		return ""
	}
	rest, hasHyphen := strings.CutPrefix(text[len(Redacted):], "-")
	digits := len(rest) - len(strings.TrimLeft(rest, "0123456789abcdef"))
	for _, length := range []int{fingerprintLength, shortFingerprintLength} {
		if hasHyphen && digits >= length {
			return Redacted + "-" + rest[:length]
		}
	}
	return Redacted
}

// isInPlaceholder reports whether a stretch of text lies in what stands for another secret.
func isInPlaceholder(text string, start, end int) bool {
	for at := max(0, end-len(Redacted+"-")-fingerprintLength); at <= start; at++ {
		if at+len(leadingPlaceholder(text[at:])) >= end {
			return true
		}
	}
	return false
}

func replacePlaceholders(text string, replace func(placeholder string) string) string {
	var out strings.Builder
	for {
		at := strings.Index(text, Redacted)
		if at < 0 {
			return out.String() + text
		}
		placeholder := leadingPlaceholder(text[at:])
		out.WriteString(text[:at])
		out.WriteString(replace(placeholder))
		text = text[at+len(placeholder):]
	}
}
