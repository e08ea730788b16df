// Package vault holds the secrets that are typed into the web page: in memory and, when
// it is asked to, in the system's keychain. It never writes one to a file.
package vault

import (
	"errors"
	"os/exec"
	"runtime"
	"strings"
	"sync"

	"github.com/zalando/go-keyring"
)

// service is what the entries are listed under in the keychain.
const service = "rungcheck"

// The ways in which the keychain fails. What it says itself is meant for programmers.
var (
	ErrNoKeychain = errors.New("this computer has no keychain that rungcheck can use")
	ErrLocked     = errors.New("this computer's keychain is locked; unlock it, and try again")
	ErrTooLong    = errors.New("this computer's keychain does not take a secret so long")
)

// Vault holds secrets by name. A name is no secret. The zero value is empty, and is safe
// for concurrent use.
type Vault struct {
	secrets sync.Map
}

// Get returns a secret from memory, or "".
func (v *Vault) Get(name string) string {
	held, _ := v.secrets.Load(name)
	secret, _ := held.(string)
	return secret
}

// Put holds a secret in memory.
func (v *Vault) Put(name, secret string) { v.secrets.Store(name, secret) }

// Forget drops secrets from memory.
func (v *Vault) Forget(names ...string) {
	for _, name := range names {
		v.secrets.Delete(name)
	}
}

// Keep copies secrets from memory to the keychain.
func (v *Vault) Keep(names ...string) error {
	for _, name := range names {
		secret := v.Get(name)
		if secret == "" {
			continue
		}
		if err := keyring.Set(service, name, secret); err != nil {
			return explain(err)
		}
	}
	return nil
}

// Recall copies from the keychain the secrets that it has and memory lacks.
func (v *Vault) Recall(names ...string) error {
	for _, name := range names {
		if v.Get(name) != "" {
			continue
		}
		secret, err := keyring.Get(service, name)
		if err == nil {
			v.Put(name, secret)
		} else if !errors.Is(err, keyring.ErrNotFound) {
			return explain(err)
		}
	}
	return nil
}

// Release takes secrets out of the keychain, and leaves them in memory. With no keychain there is
// nothing to take out: the plan's folder may have come from another computer.
func (v *Vault) Release(names ...string) error {
	for _, name := range names {
		err := keyring.Delete(service, name)
		if err != nil && isLocked(err) {
			return ErrLocked
		}
	}
	return nil
}

// isLocked reports whether a keychain is there, and did not let us in. go-keyring has no value for
// that: with a Secret Service it only says so, and on macOS it passes on the failure of a command.
func isLocked(err error) bool {
	_, commandFailed := errors.AsType[*exec.ExitError](err)
	return runtime.GOOS == "darwin" && commandFailed || strings.Contains(err.Error(), "failed to unlock")
}

func explain(err error) error {
	if isLocked(err) {
		return ErrLocked
	}
	if errors.Is(err, keyring.ErrSetDataTooBig) {
		return ErrTooLong
	}
	return ErrNoKeychain
}
