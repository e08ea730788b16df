// Package secrets turns a description of credentials into the credentials, by reading
// the environment variables and files that it names.
package secrets

import (
	"cmp"
	"crypto/tls"
	"errors"
	"net/http"
	"strings"

	"rungcheck/cmd/internal/files"
	"rungcheck/probe"
	"rungcheck/probe/auth"
	"rungcheck/probe/redact"
	"rungcheck/wording"
)

const maxSecretBytes = 64 << 10

// Store is where secrets are read from.
type Store struct {
	Getenv func(string) string
	Inputs *files.Inputs
	// Browser is where a person signs in. It is nil for work that nobody watches.
	Browser *probe.Browser
}

// Naming says what the user calls a setting: a flag, or a column.
type Naming func(auth.Setting) string

// Load reads the secrets that a spec names. No error repeats what may be a secret.
func (s Store) Load(spec auth.Spec, name Naming) (probe.Credentials, error) {
	if err := s.checkSpec(spec, name); err != nil {
		return probe.Credentials{}, err
	}
	token, tokenErr := s.Read(spec.Token, name(auth.TokenEnv), name(auth.TokenFile))
	password, passwordErr := s.Read(spec.BasicPassword, name(auth.BasicPasswordEnv), name(auth.BasicPasswordFile))
	clientSecret, clientErr := s.Read(spec.OAuthSecret, name(auth.OAuthSecretEnv), name(auth.OAuthSecretFile))
	certificate, certificateErr := s.certificate(spec, name)
	if err := cmp.Or(tokenErr, passwordErr, clientErr, certificateErr); err != nil {
		return probe.Credentials{}, err
	}
	credentials := probe.Credentials{
		Token:       token,
		Username:    spec.BasicUser,
		Password:    password,
		Certificate: certificate,
	}
	client := probe.OAuth{
		TokenURL:     spec.OAuthTokenURL,
		ClientID:     spec.OAuthClientID,
		ClientSecret: clientSecret,
		Scopes:       strings.Fields(spec.OAuthScope),
		Audience:     spec.OAuthAudience,
	}
	switch {
	case spec.Login:
		credentials.Login = &probe.Login{OAuth: client, Browser: s.Browser}
	case usesOAuth(spec):
		credentials.OAuth = &client
	}
	err := s.addHeaders(&credentials, spec.Headers, name(auth.ExtraHeader))
	return credentials, err
}

// checkSpec reports settings that do not go together.
func (s Store) checkSpec(spec auth.Spec, name Naming) error {
	if strings.Contains(spec.BasicUser, ":") {
		return wording.Errorf("%s takes only the name; give the password with %s",
			name(auth.BasicUser), name(auth.BasicPasswordEnv))
	}
	switch {
	case spec.Login && s.Browser == nil:
		return wording.Errorf("%s needs a person at a browser, and this runs with nobody watching; "+
			"ask for a token, and name it with %s", name(auth.Login), name(auth.TokenEnv))
	case spec.ClientCert == "" && !spec.ClientKey.IsZero():
		return wording.Errorf("%s is the key of a certificate; give that with %s",
			name(auth.ClientKey), name(auth.ClientCert))
	}
	return nil
}

func usesOAuth(spec auth.Spec) bool {
	return cmp.Or(spec.OAuthTokenURL, spec.OAuthClientID, spec.OAuthScope, spec.OAuthAudience) != "" ||
		!spec.OAuthSecret.IsZero()
}

// certificate reads a client certificate, or returns nil if none is named. Its key may be
// in the same file.
func (s Store) certificate(spec auth.Spec, name Naming) (*tls.Certificate, error) {
	if spec.ClientCert == "" {
		return nil, nil //nolint:nilnil // there is none
	}
	chain, err := s.fromFile(spec.ClientCert, name(auth.ClientCert))
	if err != nil {
		return nil, err
	}
	key, err := s.Read(spec.ClientKey, name(auth.ClientKey), name(auth.ClientKey))
	if err != nil {
		return nil, err
	}
	certificate, err := tls.X509KeyPair([]byte(chain), []byte(cmp.Or(key, chain)))
	if err != nil {
		return nil, wording.Errorf("%s takes a certificate in PEM form, and its private key, with no password, "+
			"must be in the same file or in %s (%s)", name(auth.ClientCert), name(auth.ClientKey), err)
	}
	return &certificate, nil
}

// addHeaders adds further headers. A value from a variable or a file is secret, whatever it is called.
func (s Store) addHeaders(credentials *probe.Credentials, headers []auth.Header, setting string) error {
	if len(headers) > 0 {
		credentials.Header = http.Header{}
	}
	for _, header := range headers {
		secret, err := s.Read(header.Secret, setting, setting)
		if err != nil {
			return err
		}
		if secret != "" {
			credentials.Secrets = append(credentials.Secrets, secret)
		}
		credentials.Header.Add(header.Name, cmp.Or(secret, header.Value))
	}
	return nil
}

// Read returns one secret, or "" if none is named. Its errors name the two settings
// that give the variable and the file.
func (s Store) Read(secret auth.Secret, envSetting, fileSetting string) (string, error) {
	switch {
	case secret.Env != "" && secret.File != "":
		return "", wording.Errorf("give %s or %s, not both", envSetting, fileSetting)
	case secret.Env != "":
		return s.fromVariable(secret.Env, envSetting)
	case secret.File != "":
		return s.fromFile(secret.File, fileSetting)
	default:
		return "", nil
	}
}

func (s Store) fromVariable(variable, setting string) (string, error) {
	value := strings.TrimSpace(s.Getenv(variable))
	switch {
	case value != "":
		return value, nil
	case LooksLikeVariable(variable):
		return "", wording.Errorf("%s: the environment variable %s is not set; set it first (export %s=…)",
			setting, variable, variable)
	default:
		return "", wording.Errorf("%s: no environment variable of that name is set; "+
			"give the name of one that is, such as SELLER_TOKEN, and not the secret itself", setting)
	}
}

func (s Store) fromFile(path, setting string) (string, error) {
	text, err := s.Inputs.ReadText(path, maxSecretBytes)
	if err != nil {
		// Only the cause is given, because the path may be the secret itself.
		return "", wording.Errorf("%s takes the path of a file that holds the secret, and that one cannot be read: %s",
			setting, withoutPath(err))
	}
	text = strings.TrimSpace(text)
	if text == "" {
		return "", wording.Errorf("%s: the file is empty; put the secret in it", setting)
	}
	return text, nil
}

func withoutPath(err error) error {
	if unread, ok := errors.AsType[*files.ReadError](err); ok {
		return unread.Cause
	}
	return err
}

// LooksLikeVariable reports whether a variable's name is safe to show. People paste the
// secret itself in its place, so only the usual capitals, digits and underscores are.
func LooksLikeVariable(name string) bool {
	const usual = "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
	return name != "" && strings.Trim(name, usual) == "" && !redact.LooksLikeKey(name)
}
