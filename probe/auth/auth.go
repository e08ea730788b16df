// Package auth describes credentials without holding a secret: it says which
// environment variable or file has each one. The command line and the rows of a
// seller list give the same settings, and so the same Spec.
package auth

import (
	"errors"
	"strings"

	"rungcheck/typed"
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
	OAuthAudience string

	Headers []Header

	ClientCert string // the path of a certificate in PEM
	ClientKey  Secret // its private key, which is always in a file

	Login bool // sign in through the browser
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
	OAuthAudience     Setting = "oauth_audience"
	ExtraHeader       Setting = "header" // may be given several times
	ClientCert        Setting = "client_cert"
	ClientKey         Setting = "client_key"
	Login             Setting = "login" // yes or no
)

// Settings lists every setting.
func Settings() []Setting {
	return []Setting{
		TokenEnv, TokenFile,
		BasicUser, BasicPasswordEnv, BasicPasswordFile,
		OAuthTokenURL, OAuthClientID, OAuthSecretEnv, OAuthSecretFile, OAuthScope, OAuthAudience,
		ExtraHeader,
		ClientCert, ClientKey,
		Login,
	}
}

// Set gives a setting its value, or adds a header. The error is a clause that follows
// the setting's name, and never repeats the value, which may be a secret.
func (s *Spec) Set(setting Setting, value string) error {
	switch setting {
	case ExtraHeader:
		return s.addHeader(value)
	case Login:
		login, err := typed.YesNo(value)
		if err != nil {
			return errors.New("takes yes or no")
		}
		s.Login = login
	default:
		*s.text(setting) = value
	}
	return nil
}

// Values returns what Set must be given for a setting to be as it is. That is nothing
// for a setting that is not set.
func (s *Spec) Values(setting Setting) []string {
	var values []string
	switch setting {
	case ExtraHeader:
		for _, header := range s.Headers {
			values = append(values, header.line())
		}
	case Login:
		if s.Login {
			values = append(values, "yes")
		}
	default:
		if text := *s.text(setting); text != "" {
			values = append(values, text)
		}
	}
	return values
}

// text returns the field of a setting that is one piece of text.
func (s *Spec) text(setting Setting) *string {
	switch setting {
	case TokenEnv:
		return &s.Token.Env
	case TokenFile:
		return &s.Token.File
	case BasicUser:
		return &s.BasicUser
	case BasicPasswordEnv:
		return &s.BasicPassword.Env
	case BasicPasswordFile:
		return &s.BasicPassword.File
	case OAuthTokenURL:
		return &s.OAuthTokenURL
	case OAuthClientID:
		return &s.OAuthClientID
	case OAuthSecretEnv:
		return &s.OAuthSecret.Env
	case OAuthSecretFile:
		return &s.OAuthSecret.File
	case OAuthScope:
		return &s.OAuthScope
	case OAuthAudience:
		return &s.OAuthAudience
	case ClientCert:
		return &s.ClientCert
	case ClientKey:
		return &s.ClientKey.File
	default:
		panic("auth: " + setting + " is not a setting with a text")
	}
}

// line writes a header as addHeader reads it.
func (h Header) line() string {
	switch {
	case h.Secret.Env != "":
		return h.Name + ": env:" + h.Secret.Env
	case h.Secret.File != "":
		return h.Name + ": file:" + h.Secret.File
	}
	return h.Name + ": " + h.Value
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
	all := []*Secret{&s.Token, &s.BasicPassword, &s.OAuthSecret, &s.ClientKey}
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
