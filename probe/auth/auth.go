// Package auth describes credentials without holding a secret: it says which
// environment variable or file has each one. The command line and the rows of a
// seller list give the same settings, and so the same Spec.
package auth

import (
	"errors"
	"strings"
)

// Spec says how to authenticate to one agent. The zero value is anonymous.
type Spec struct {
	Token Secret

	BasicUser     string
	BasicPassword Secret

	OAuthTokenURL string
	OAuthClientID string
	OAuthSecret   Secret
	OAuthScope    string // with spaces between the scopes

	Headers []Header
}

// Secret says where a secret is kept. At most one of the two should be set.
type Secret struct {
	Env  string // the name of an environment variable
	File string // the path of a file
}

// IsZero reports whether no secret is named.
func (s Secret) IsZero() bool { return s == Secret{} }

// Header is a further header to send. It has a Value or a Secret.
type Header struct {
	Name   string
	Value  string
	Secret Secret
}

// Setting is one part of a Spec. Its value is the heading of its column in a seller list.
type Setting string

// The settings.
const (
	TokenEnv          Setting = "token_env"
	TokenFile         Setting = "token_file"
	BasicUser         Setting = "basic_user"
	BasicPasswordEnv  Setting = "basic_password_env"
	BasicPasswordFile Setting = "basic_password_file"
	OAuthTokenURL     Setting = "oauth_token_url"
	OAuthClientID     Setting = "oauth_client_id"
	OAuthSecretEnv    Setting = "oauth_secret_env"
	OAuthSecretFile   Setting = "oauth_secret_file"
	OAuthScope        Setting = "oauth_scope"
	ExtraHeader       Setting = "header" // may be given several times
)

// Settings lists every setting.
func Settings() []Setting {
	return []Setting{
		TokenEnv, TokenFile,
		BasicUser, BasicPasswordEnv, BasicPasswordFile,
		OAuthTokenURL, OAuthClientID, OAuthSecretEnv, OAuthSecretFile, OAuthScope,
		ExtraHeader,
	}
}

// Set gives a setting its value, or adds a header. The error is a clause that follows
// the setting's name, and never repeats the value, which may be a secret.
func (s *Spec) Set(setting Setting, value string) error {
	switch setting {
	case TokenEnv:
		s.Token.Env = value
	case TokenFile:
		s.Token.File = value
	case BasicUser:
		s.BasicUser = value
	case BasicPasswordEnv:
		s.BasicPassword.Env = value
	case BasicPasswordFile:
		s.BasicPassword.File = value
	case OAuthTokenURL:
		s.OAuthTokenURL = value
	case OAuthClientID:
		s.OAuthClientID = value
	case OAuthSecretEnv:
		s.OAuthSecret.Env = value
	case OAuthSecretFile:
		s.OAuthSecret.File = value
	case OAuthScope:
		s.OAuthScope = value
	case ExtraHeader:
		return s.addHeader(value)
	}
	return nil
}

// addHeader reads "Name: value", "Name: env:VARIABLE" or "Name: file:PATH".
func (s *Spec) addHeader(line string) error {
	name, value, _ := strings.Cut(line, ":")
	value = strings.TrimSpace(value)
	header := Header{Name: strings.TrimSpace(name)}
	if variable, ok := strings.CutPrefix(value, "env:"); ok {
		header.Secret.Env = strings.TrimSpace(variable)
	} else if path, ok := strings.CutPrefix(value, "file:"); ok {
		header.Secret.File = strings.TrimSpace(path)
	} else {
		header.Value = value
	}
	if header.Value == "" && header.Secret.IsZero() {
		return errors.New("takes 'Name: value', or 'Name: env:VARIABLE'")
	}
	s.Headers = append(s.Headers, header)
	return nil
}

// Secrets returns the place of each secret that the spec names, to read or to change.
func (s *Spec) Secrets() []*Secret {
	all := []*Secret{&s.Token, &s.BasicPassword, &s.OAuthSecret}
	for i := range s.Headers {
		all = append(all, &s.Headers[i].Secret)
	}
	var named []*Secret
	for _, secret := range all {
		if !secret.IsZero() {
			named = append(named, secret)
		}
	}
	return named
}
