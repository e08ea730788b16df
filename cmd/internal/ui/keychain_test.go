package ui_test

import (
	"errors"
	"net/http"
	"testing"

	"github.com/zalando/go-keyring"

	"rungcheck/fixtures"
)

// remembered has a seller's token in a keychain that fails, after a restart, with some words.
func remembered(t *testing.T, failure string) (s *site, line string) {
	t.Helper()
	keyring.MockInit()
	s = serve(t)
	line = s.add("sellers", fixtures.Start(t, locked(fixtures.Full())).URL).path
	s.edit(line+"/access", "token", token, "keychain", "yes").says(scored)
	s.stop()
	keyring.MockInitWithError(errors.New(failure))
	s.start()
	return s, line
}

func (s *site) untickKeychain(line string) page {
	s.t.Helper()
	form := with(s.get(line+"/access").form(), "token", token)
	form.Del("keychain")
	return s.settle(s.post(line+"/access", form))
}

func TestALockedKeychainIsNamedAndKeepsNoSecretThatThePlanHasForgotten(t *testing.T) {
	s, line := remembered(t, "failed to unlock correct collection '/org/freedesktop/secrets/collection/login'")
	const isLocked = "keychain is locked"
	s.settle(s.post(line+"/check", nil)).says(isLocked)
	s.untickKeychain(line).want(http.StatusUnprocessableEntity, isLocked)
	s.edit(line+"/access", "forget", "yes").want(http.StatusUnprocessableEntity, isLocked)
	s.post(line+"/remove", nil).want(http.StatusUnprocessableEntity, isLocked)
	if !s.get(line + "/access").says("what your keychain holds").form().Has("keychain") {
		t.Error("the plan no longer knows that the keychain has the token")
	}
}

func TestAPlanFromAComputerWithAKeychainWorksOnOneWithout(t *testing.T) {
	const absent = "The name org.freedesktop.secrets was not provided by any .service files"
	s, line := remembered(t, absent)
	s.settle(s.post(line+"/check", nil)).says("not at hand")
	s.untickKeychain(line).says(scored)
	s, line = remembered(t, absent)
	s.edit(line+"/access", "forget", "yes").says()
	s, line = remembered(t, absent)
	s.post(line+"/remove", nil).says()
}
