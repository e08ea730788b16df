package auth

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestEverySettingHasItsOwnPlace(t *testing.T) {
	var earlier []Spec
	for _, setting := range Settings() {
		var spec Spec
		value := "Name: env:VALUE"
		if setting == Login {
			value = "yes"
		}
		if err := spec.Set(setting, value); err != nil {
			t.Fatal(err)
		}
		if got := spec.Values(setting); !cmp.Equal(got, []string{value}) {
			t.Errorf("%s reads back as %q", setting, got)
		}
		for _, other := range append(earlier, Spec{}) {
			if cmp.Equal(spec, other) {
				t.Errorf("%s sets nothing of its own: %+v", setting, spec)
			}
		}
		earlier = append(earlier, spec)
	}
}

func TestAHeaderHasAValueOrASecret(t *testing.T) {
	for line, want := range map[string]Header{
		"X-Tenant: north":        {Name: "X-Tenant", Value: "north"},
		"X-Key:env:KEY":          {Name: "X-Key", Secret: Secret{Env: "KEY"}},
		` X-Key : file:C:\a key`: {Name: "X-Key", Secret: Secret{File: `C:\a key`}},
	} {
		var spec Spec
		if err := spec.Set(ExtraHeader, line); err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff([]Header{want}, spec.Headers); diff != "" {
			t.Errorf("%s:\n%s", line, diff)
		}
		if named := len(spec.Secrets()) == 1; named == want.Secret.IsZero() {
			t.Errorf("%s names the secrets %v", line, spec.Secrets())
		}
	}
}

func TestABadHeaderIsNotRepeated(t *testing.T) {
	for _, line := range []string{"wombat", "wombat:", "wombat: env:"} {
		err := new(Spec).Set(ExtraHeader, line)
		if err == nil || strings.Contains(err.Error(), "wombat") {
			t.Errorf("%q gives %v", line, err)
		}
	}
}
