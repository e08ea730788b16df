package list

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/http/httpguts"

	"rungcheck/probe/auth"
	"rungcheck/probe/discovery/listing"
	"rungcheck/probe/redact"
	"rungcheck/table"
	"rungcheck/wording"
)

// readCredentials reads where a seller's secrets are kept. A list is passed around, so
// one that holds a secret itself is refused, and no error repeats a cell.
func (r record) readCredentials(seller *listing.Listing) error {
	for _, setting := range auth.Settings() {
		for _, place := range r.header.places[column(setting)] {
			cell := r.row.At(place)
			if isPlaceholder(cell.Text) {
				continue
			}
			if err := readSetting(&seller.Auth, setting, cell); err != nil {
				return err
			}
		}
	}
	seller.TokenEnv = seller.Auth.Token.Env
	return nil
}

var errHidden = errors.New("a hidden row or column says which secret to send, or where; " +
	"unhide it and check it, or remove it")

// hidesSecret reports whether a line names a secret, and its reader cannot see which, or where it goes.
func (r record) hidesSecret() bool {
	if !slices.ContainsFunc(r.row.Cells, func(cell table.Cell) bool { return cell.Hidden }) {
		return false
	}
	named := false
	hidden := r.cell(urlColumn).Hidden || r.cell(column(auth.OAuthTokenURL)).Hidden
	for _, setting := range auth.Settings() {
		for _, place := range r.header.places[column(setting)] {
			cell := r.row.At(place)
			var spec auth.Spec
			if !isPlaceholder(cell.Text) && readSetting(&spec, setting, cell) == nil && len(spec.Secrets()) > 0 {
				named = true
				hidden = hidden || cell.Hidden
			}
		}
	}
	return named && hidden
}

func readSetting(spec *auth.Spec, setting auth.Setting, cell table.Cell) (err error) {
	value := cell.Text
	switch {
	case setting == auth.ExtraHeader:
		return readHeaders(spec, value)
	case namesVariable(setting):
		value = variableName(value)
		if value == "" {
			return holdsSecret(setting,
				"put it in an environment variable and write that variable's name here, as ACME_TOKEN or $acme_token")
		}
	case namesFile(setting):
		if !looksLikePath(value) {
			return holdsSecret(setting, "put it in a file and write that file's path here, such as secrets/acme.txt")
		}
	case setting == auth.BasicUser:
		if strings.Contains(value, ":") {
			return holdsSecret(setting, "write only the name here, and use the column basic_password_env")
		}
		value, err = readID(cell, column(setting))
	case setting == auth.OAuthClientID:
		value, err = readID(cell, column(setting))
	case setting == auth.OAuthTokenURL:
		value, err = readAddress(cell, "the OAuth token URL")
	}
	if err != nil {
		return err
	}
	return set(spec, setting, value)
}

func namesVariable(setting auth.Setting) bool {
	return setting == auth.TokenEnv || setting == auth.BasicPasswordEnv || setting == auth.OAuthSecretEnv
}

func namesFile(setting auth.Setting) bool {
	files := []auth.Setting{
		auth.TokenFile, auth.BasicPasswordFile, auth.OAuthSecretFile, auth.ClientCert, auth.ClientKey,
	}
	return slices.Contains(files, setting)
}

func set(spec *auth.Spec, setting auth.Setting, value string) error {
	if err := spec.Set(setting, value); err != nil {
		return wording.Errorf("the %s column %s", setting, err)
	}
	return nil
}

func holdsSecret(setting auth.Setting, next string) error {
	return wording.Errorf("%s", listing.HoldsSecret.With(setting, next))
}

// readHeaders reads headers with line breaks or semicolons between them.
func readHeaders(spec *auth.Spec, text string) error {
	for line := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == ';' }) {
		if err := set(spec, auth.ExtraHeader, line); err != nil {
			return err
		}
	}
	for _, header := range spec.Headers {
		switch {
		case !httpguts.ValidHeaderFieldName(header.Name) || redact.LooksLikeKey(header.Name):
			return errors.New("the header column has a name that no header can have; write 'Name: env:VARIABLE'")
		case pastesSecret(header):
			return holdsSecret(auth.ExtraHeader, "write 'Name: env:VARIABLE' or 'Name: file:PATH'")
		}
	}
	return nil
}

func pastesSecret(header auth.Header) bool {
	switch {
	case header.Secret.Env != "":
		return !isVariable(header.Secret.Env)
	case header.Secret.File != "":
		return !looksLikePath(header.Secret.File)
	case redact.IsPlainName(header.Name):
		return false
	}
	return redact.IsSecretName(header.Name) || hasKey(header.Value)
}

// variableName returns the environment variable that a text names, or "" if it could be
// a token. Many tokens are valid names, so a name must be marked as one ($name, ${name},
// %name%, env:name) or be made of upper-case words.
func variableName(text string) string {
	marks := []struct{ before, after string }{{"${", "}"}, {"$env:", ""}, {"$", ""}, {"%", "%"}, {"env:", ""}}
	for _, mark := range marks {
		name, marked := unwrap(text, mark.before, mark.after)
		if marked && isVariable(name) {
			return name
		}
	}
	if text == strings.ToUpper(text) && isVariable(text) {
		return text
	}
	return ""
}

func isVariable(name string) bool {
	foreign := func(r rune) bool {
		return r > unicode.MaxASCII || r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
	}
	return name != "" && !unicode.IsDigit(rune(name[0])) && !strings.ContainsFunc(name, foreign) &&
		!slices.ContainsFunc(strings.Split(name, "_"), redact.LooksLikeKey)
}

// looksLikePath is false of a key, and of the text of a PEM file.
func looksLikePath(text string) bool {
	if strings.Contains(text, "-----BEGIN") || strings.Contains(text, "\n") {
		return false
	}
	lastPart := text[strings.LastIndexAny(text, `/\`)+1:]
	dot := strings.LastIndex(lastPart, ".")
	hasExtension := dot >= 0 && len(lastPart)-dot <= len(".token")
	return hasExtension || !hasKey(lastPart)
}

func hasKey(text string) bool { return slices.ContainsFunc(strings.Fields(text), redact.LooksLikeKey) }
