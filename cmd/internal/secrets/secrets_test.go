package secrets

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"net/http"
	"os"
	"slices"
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
		OAuthAudience: "sales",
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
			Audience:     "sales",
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

func TestACertificatesKeyIsInItsOwnFileOrBesideIt(t *testing.T) {
	store := newStore(t)
	template := &x509.Certificate{}
	public, private, _ := ed25519.GenerateKey(nil)
	certificate, certificateErr := x509.CreateCertificate(rand.Reader, template, template, public, private)
	key, keyErr := x509.MarshalPKCS8PrivateKey(private)
	certificatePEM := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificate})
	keyPEM := pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})
	if err := errors.Join(certificateErr, keyErr,
		os.WriteFile("client.pem", certificatePEM, 0o600),
		os.WriteFile("client.key", keyPEM, 0o600),
		os.WriteFile("both.pem", slices.Concat(keyPEM, certificatePEM), 0o600),
	); err != nil {
		t.Fatal(err)
	}
	for _, spec := range []auth.Spec{
		{ClientCert: "client.pem", ClientKey: auth.Secret{File: "client.key"}},
		{ClientCert: "both.pem"},
	} {
		got, err := store.Load(spec, column)
		if err != nil || !private.Equal(got.Certificate.PrivateKey) || !store.Inputs.Holds(spec.ClientCert) {
			t.Errorf("%s gives %v", spec.ClientCert, err)
		}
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
		{auth.Spec{ClientKey: auth.Secret{File: "key.txt"}}, "give that with client_cert"},
		{auth.Spec{ClientCert: "key.txt"}, "client_cert takes a certificate in PEM form"},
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
