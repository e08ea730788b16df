package command

import (
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/vet"
	"rungcheck/probe"
)

const (
	governancePrefix = "governance-"
	maxSecretBytes   = 64 << 10
)

// credentialFlags gives the seller's credentials or, with a prefix, another agent's.
func credentialFlags(prefix string) []cli.Flag {
	const category = "Credentials (for the governance agent, put governance- in front)"
	text := func(name, usage string) cli.Flag {
		return &cli.StringFlag{Name: prefix + name, Usage: usage, Category: category, Hidden: prefix != ""}
	}
	return []cli.Flag{
		text("token-env", "send the bearer token in this environment `VARIABLE`"),
		text("token-file", "send the bearer token in this `FILE`"),
		text("basic-user", "the user `NAME` for Basic authentication"),
		text("basic-password-env", "its password, from a `VARIABLE`"),
		text("basic-password-file", "its password, from a `FILE`"),
		text("oauth-token-url", "get a token from this `URL` with OAuth client credentials"),
		text("oauth-client-id", "the client `ID`"),
		text("oauth-secret-env", "the client secret, from a `VARIABLE`"),
		text("oauth-secret-file", "the client secret, from a `FILE`"),
		text("oauth-scope", "the `SCOPES` to ask for, with spaces between"),
		&cli.StringSliceFlag{
			Name: prefix + "header", Category: category, Hidden: prefix != "",
			Usage: "send a `HEADER`: 'Name: value', or for a secret 'Name: env:VARIABLE' or 'Name: file:PATH'",
		},
	}
}

func (a *app) credentials(c *cli.Context, prefix string) (credentials probe.Credentials, err error) {
	secret := func(name string) string {
		flag := "--" + prefix + name
		value, failed := "", error(nil)
		switch variable, file := prefix+name+"-env", prefix+name+"-file"; {
		case c.IsSet(variable) && c.IsSet(file):
			failed = fmt.Errorf("give %s-env or %s-file, not both", flag, flag)
		case c.IsSet(variable):
			value, failed = a.secretFromEnv(flag+"-env", c.String(variable))
		case c.IsSet(file):
			value, failed = secretFromFile(flag+"-file", c.String(file))
		}
		err = errors.Join(err, failed)
		return value
	}
	credentials.Token = secret("token")
	credentials.Username, credentials.Password = c.String(prefix+"basic-user"), secret("basic-password")
	oauth := probe.OAuth{
		TokenURL: c.String(prefix + "oauth-token-url"), ClientID: c.String(prefix + "oauth-client-id"),
		ClientSecret: secret("oauth-secret"), Scopes: strings.Fields(c.String(prefix + "oauth-scope")),
	}
	switch {
	case err != nil:
		return credentials, err
	case strings.Contains(credentials.Username, ":"):
		return credentials, fmt.Errorf("--%sbasic-user takes only the name; give the password with --%[1]sbasic-password-env", prefix)
	case oauth.TokenURL != "":
		credentials.OAuth = &oauth
	case oauth.ClientID != "" || oauth.ClientSecret != "" || len(oauth.Scopes) > 0:
		return credentials, fmt.Errorf("OAuth needs the address of the token endpoint; give --%soauth-token-url", prefix)
	}
	credentials.Header, credentials.Secrets, err = a.headers("--"+prefix+"header", c.StringSlice(prefix+"header"))
	return credentials, err
}

// headers reads --header flags. What comes from the environment or a file is a secret.
func (a *app) headers(flag string, lines []string) (header http.Header, secrets []string, err error) {
	header = http.Header{}
	for _, line := range lines {
		name, value, ok := strings.Cut(line, ":")
		value = strings.TrimSpace(value)
		if variable, fromEnv := strings.CutPrefix(value, "env:"); fromEnv {
			value, err = a.secretFromEnv(flag, variable)
			secrets = append(secrets, value)
		} else if path, fromFile := strings.CutPrefix(value, "file:"); fromFile {
			value, err = secretFromFile(flag, path)
			secrets = append(secrets, value)
		} else if !ok || value == "" {
			err = fmt.Errorf("%s takes 'Name: value', or 'Name: env:VARIABLE'", flag)
		}
		if err != nil {
			return nil, nil, err
		}
		header.Add(strings.TrimSpace(name), value)
	}
	return header, secrets, nil
}

func (a *app) secretFromEnv(flag, variable string) (string, error) {
	value, err := vet.SecretFromEnv(a.Getenv, variable)
	if err != nil {
		return "", fmt.Errorf("%s: %w", flag, err)
	}
	return value, nil
}

func secretFromFile(flag, path string) (string, error) {
	text, err := files.ReadText(path, maxSecretBytes)
	if err != nil {
		return "", fmt.Errorf("%s takes the path of a file that holds the secret, and that one cannot be read: %w", flag, errors.Unwrap(err))
	}
	if text = strings.TrimSpace(text); text == "" {
		return "", fmt.Errorf("%s: the file is empty; put the secret in it", flag)
	}
	return text, nil
}
