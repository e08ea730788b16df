package command

import (
	"strings"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/secrets"
	"rungcheck/probe"
	"rungcheck/probe/auth"
	"rungcheck/wording"
)

const governancePrefix = "governance-"

// credentialUsage has the help of each setting's flag.
var credentialUsage = map[auth.Setting]string{
	auth.TokenEnv:          "send the bearer token in this environment `VARIABLE`",
	auth.TokenFile:         "send the bearer token in this `FILE`",
	auth.BasicUser:         "the user `NAME` for Basic authentication",
	auth.BasicPasswordEnv:  "the Basic password, from a `VARIABLE`",
	auth.BasicPasswordFile: "the Basic password, from a `FILE`",
	auth.OAuthTokenURL:     "the OAuth token `URL`, if it is not on the seller's own site",
	auth.OAuthClientID:     "get a token, or sign in, as this OAuth client `ID`",
	auth.OAuthSecretEnv:    "the client secret, from a `VARIABLE`",
	auth.OAuthSecretFile:   "the client secret, from a `FILE`",
	auth.OAuthScope:        "the `SCOPES` to ask for, with spaces between",
	auth.OAuthAudience:     "the `AUDIENCE` to ask for, if the seller gave you one",
	auth.ClientCert:        "show the client certificate in this PEM `FILE`",
	auth.ClientKey:         "the certificate's private key, if that is in another `FILE`",
	auth.Login:             "sign in through your browser",
	auth.ExtraHeader: "send a `HEADER`: 'Name: value', " +
		"or for a secret 'Name: env:VARIABLE' or 'Name: file:PATH'",
}

// credentialFlag names a setting's flag after its column in a seller list.
func credentialFlag(prefix string, setting auth.Setting) string {
	return prefix + strings.ReplaceAll(string(setting), "_", "-")
}

// credentialFlags gives the seller's credentials or, with a prefix, another agent's.
// Those are left out of the help, where the heading stands for them.
func credentialFlags(prefix string) []cli.Flag {
	var flags []cli.Flag
	for _, setting := range auth.Settings() {
		name := credentialFlag(prefix, setting)
		usage := credentialUsage[setting]
		switch setting {
		case auth.Login:
			flag := credentials.toggle(name, usage)
			flag.Hidden = prefix != ""
			flags = append(flags, flag)
		case auth.ExtraHeader:
			flag := credentials.texts(name, usage)
			flag.Hidden = prefix != ""
			flags = append(flags, flag)
		default:
			flag := credentials.text(name, usage)
			flag.Hidden = prefix != ""
			flags = append(flags, flag)
		}
	}
	return flags
}

// credentials reads credentialFlags, and the secrets that they name.
func (a *app) credentials(c *cli.Context, prefix string) (probe.Credentials, error) {
	var spec auth.Spec
	for _, setting := range auth.Settings() {
		name := credentialFlag(prefix, setting)
		for _, value := range flagValues(c, name) {
			// An unset shell variable must not turn into an anonymous probe.
			namesSecret := strings.HasSuffix(name, "-env") || strings.HasSuffix(name, "-file")
			if value == "" && (namesSecret || setting == auth.ClientCert) {
				return probe.Credentials{}, wording.Errorf("--%s is empty; give it a value, or leave it out", name)
			}
			if err := spec.Set(setting, value); err != nil {
				return probe.Credentials{}, wording.Errorf("--%s %s", name, err)
			}
		}
	}
	flagOf := func(setting auth.Setting) string { return "--" + credentialFlag(prefix, setting) }
	return a.secrets().Load(spec, flagOf)
}

// flagValues returns what was given for a flag, which may be one that repeats.
func flagValues(c *cli.Context, name string) []string {
	if !c.IsSet(name) {
		return nil
	}
	if values := c.StringSlice(name); values != nil {
		return values
	}
	return []string{c.String(name)}
}

func (a *app) secrets() secrets.Store {
	return secrets.Store{Getenv: a.Getenv, Inputs: &a.inputs, Browser: a.browser}
}
