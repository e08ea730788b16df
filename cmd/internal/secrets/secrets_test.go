package secrets

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"rungcheck/cmd/internal/files"
	"rungcheck/probe"
	"rungcheck/probe/auth"
)

func column(setting auth.Setting) string { return string(setting) }

// newStore has the variable KEY, and the files key.txt and empty.txt.
func newStore(t *testing.T) Store {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{"key.txt": "\ufefffrom-file\r\n", "empty.txt": "\n"} {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	env := map[string]string{"KEY": " from-env\n"}
	return Store{Getenv: func(name string) string { return env[name] }, Inputs: &files.Inputs{}}
}

func TestSecretsComeFromVariablesAndFiles(t *testing.T) {
	store := newStore(t)
	got, err := store.Load(auth.Spec{
		Token:         auth.Secret{Env: "KEY"},
		BasicUser:     "me",
		BasicPassword: auth.Secret{File: "key.txt"},
		OAuthTokenURL: "https://login.example/token",
		OAuthSecret:   auth.Secret{Env: "KEY"},
		OAuthScope:    "read list",
		Headers: []auth.Header{
			{Name: "X-Tenant", Value: "north"},
			{Name: "X-Key", Secret: auth.Secret{File: "key.txt"}},
		},
	}, column)
	if err != nil {
		t.Fatal(err)
	}
	want := probe.Credentials{
		Token:    "from-env",
		Username: "me",
		Password: "from-file",
		OAuth: &probe.OAuth{
			TokenURL:     "https://login.example/token",
			ClientSecret: "from-env",
			Scopes:       []string{"read", "list"},
		},
		Header:  http.Header{"X-Tenant": {"north"}, "X-Key": {"from-file"}},
		Secrets: []string{"from-file"},
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if !store.Inputs.Holds("key.txt") {
		t.Error("a secret's file is not among the inputs")
	}
}

func TestAMistakeIsNamedWithoutWhatMayBeASecret(t *testing.T) {
	store := newStore(t)
	pasted := []string{"hunter22", "AKIA9F3K27DQ81XZ40PM", "QWERTYUIOPASDFGHJKLZXCVBNM"}
	for _, test := range []struct {
		spec auth.Spec
		want string
	}{
		{auth.Spec{Token: auth.Secret{Env: "NORTH_TOKEN"}}, "token_env: the environment variable NORTH_TOKEN is not"},
		{auth.Spec{Token: auth.Secret{Env: pasted[0]}}, "not the secret itself"},
		{auth.Spec{Token: auth.Secret{Env: pasted[1]}}, "not the secret itself"},
		{auth.Spec{Token: auth.Secret{Env: pasted[2]}}, "not the secret itself"},
		{auth.Spec{Token: auth.Secret{File: pasted[0]}}, "token_file takes the path"},
		{auth.Spec{Token: auth.Secret{File: "empty.txt"}}, "the file is empty"},
		{auth.Spec{Token: auth.Secret{Env: "KEY", File: "key.txt"}}, "token_env or token_file, not both"},
		{auth.Spec{BasicUser: "me:" + pasted[0]}, "basic_user takes only the name"},
	} {
		_, err := store.Load(test.spec, column)
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("got %v, want %q", err, test.want)
			continue
		}
		for _, secret := range pasted {
			if strings.Contains(err.Error(), secret) {
				t.Errorf("a secret is repeated: %v", err)
			}
		}
	}
}
