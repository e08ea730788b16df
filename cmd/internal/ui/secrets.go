package ui

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"rungcheck/cmd/internal/planner"
	"rungcheck/cmd/internal/roster"
	"rungcheck/cmd/internal/secrets"
	"rungcheck/cmd/internal/vet"
	"rungcheck/probe"
	"rungcheck/probe/auth"
	"rungcheck/probe/discovery"
	"rungcheck/probe/identity"
	"rungcheck/probe/redact"
)

// A plan's line says which credentials its seller takes, and names a variable or a file for each
// secret. The page holds what is typed in its vault, under that name and the origins that the
// secret goes to, so no edit of a line can send a secret anywhere new.
//
// The page opens other people's sheets. So it writes only names of its own making into a line,
// and no sheet can have a variable or a file of this computer's read.

// ownSecret makes a name for a secret. One seed always gives the same.
func ownSecret(what, seed string) auth.Secret {
	return auth.Secret{Env: fmt.Sprintf("RUNGCHECK_%s_%d", what, crc32.ChecksumIEEE([]byte(seed)))}
}

func ownCertificate(seed string) string {
	return fmt.Sprintf("certificate-%d.pem", crc32.ChecksumIEEE([]byte(seed)))
}

// destinations names the origins that a seller's secrets are sent to.
func destinations(seller discovery.Listing) string {
	return strings.TrimSpace(vet.Origin(seller.URL) + " " + vet.Origin(seller.Auth.OAuthTokenURL))
}

// The vault's names. People see them in their keychain.

func secretName(seller discovery.Listing, secret auth.Secret) string {
	return destinations(seller) + " " + cmp.Or(secret.Env, secret.File)
}

func certificateName(seller discovery.Listing) string {
	return secretName(seller, auth.Secret{File: seller.Auth.ClientCert})
}

func signInName(seller discovery.Listing) string {
	who := identity.New(seller.URL, seller.Tenant, seller.Account)
	return strings.Join([]string{who.Address, who.Tenant, who.Account, "sign-in"}, " ")
}

func governanceName(seller discovery.Listing) string {
	return vet.Origin(seller.Governance) + " governance token"
}

// addressName is the same for an address with its key and without it.
func addressName(address string) string { return identity.New(address, "", "").Address }

// secretNames lists all that the vault may hold for a seller.
func secretNames(seller discovery.Listing) []string {
	var names []string
	for _, secret := range seller.Auth.Secrets() {
		names = append(names, secretName(seller, *secret))
	}
	for _, address := range addressesOf(seller) {
		if strings.Contains(redact.URL(address), redact.Redacted) {
			names = append(names, addressName(address))
		}
	}
	if seller.Auth.ClientCert != "" {
		names = append(names, certificateName(seller))
	}
	if seller.Auth.Login {
		names = append(names, signInName(seller))
	}
	if seller.Governance != "" {
		names = append(names, governanceName(seller))
	}
	return names
}

func addressesOf(seller discovery.Listing) []string {
	return []string{seller.URL, seller.Governance, seller.Auth.OAuthTokenURL}
}

func hasCredentials(spec auth.Spec) bool {
	return len(spec.Secrets()) > 0 || spec.ClientCert != "" || spec.Login
}

// keyedAddresses returns those of a seller's addresses that the folder will not keep whole, by their names.
func keyedAddresses(seller discovery.Listing) map[string]string {
	keyed := map[string]string{}
	for _, address := range addressesOf(seller) {
		if redact.URL(address) != address && !strings.Contains(address, redact.Redacted) {
			keyed[addressName(address)] = address
		}
	}
	return keyed
}

func (s *Server) hold(named map[string]string) {
	for name, secret := range named {
		s.vault.Put(name, secret)
	}
}

// lookup returns the secret with a name, or "".
type lookup func(name string) string

func (held lookup) withKey(address string) string { return cmp.Or(held(addressName(address)), address) }

var errNoSecrets = errors.New("its credentials are not at hand, since a plan's folder never holds them; " +
	"enter them under Access")

// credentials returns all that a seller's line names, or errNoSecrets. A sign-in is still to be made.
func (held lookup) credentials(seller discovery.Listing) (probe.Credentials, error) {
	spec := seller.Auth
	spec.Headers = slices.Clone(spec.Headers)
	spec.OAuthTokenURL = held.withKey(spec.OAuthTokenURL)
	spec.ClientCert = ""
	spec.ClientKey = auth.Secret{}
	for _, secret := range spec.Secrets() {
		*secret = auth.Secret{Env: secretName(seller, *secret)}
	}
	store := secrets.Store{Getenv: held, Browser: &probe.Browser{}}
	credentials, err := store.Load(spec, func(setting auth.Setting) string { return string(setting) })
	if err != nil {
		return credentials, errNoSecrets
	}
	if seller.Auth.ClientCert != "" {
		credentials.Certificate, err = readCertificate(held(certificateName(seller)))
		if err != nil {
			return credentials, errNoSecrets
		}
	}
	return credentials, nil
}

// readCertificate reads a certificate and its key from one text.
func readCertificate(pem string) (*tls.Certificate, error) {
	certificate, err := tls.X509KeyPair([]byte(pem), []byte(pem))
	return &certificate, err
}

// access returns how to reach a seller. Without credentials in it, those that the line names are read.
func (s *Server) access(seller discovery.Listing) planner.Access {
	held := lookup(s.vault.Get)
	access := planner.Access{
		Address:         held.withKey(seller.URL),
		Governance:      held.withKey(seller.Governance),
		GovernanceToken: held(governanceName(seller)),
	}
	credentials, err := held.credentials(seller)
	if credentials.Login != nil {
		credentials.Login = nil
		credentials.Token = held(signInName(seller))
		if credentials.Token == "" {
			return access
		}
	}
	if err == nil && hasCredentials(seller.Auth) {
		access.Credentials = &credentials
	}
	return access
}

// signInRequest returns the request with which to start a seller's sign-in.
func (s *Server) signInRequest(seller discovery.Listing, base probe.Request) (probe.Request, error) {
	held := lookup(s.vault.Get)
	credentials, err := held.credentials(seller)
	if err != nil {
		return base, err
	}
	bare := discovery.Listing{URL: held.withKey(seller.URL), Tenant: seller.Tenant}
	job, err := roster.Defaults{Request: base}.Job(roster.Row{Listing: bare})
	job.Request.Credentials = planner.WithHeaders(credentials, job.Request.Credentials)
	return job.Request, err
}

// dropSecrets forgets what some lines had, unless another line of the plan has it too or it is to be kept.
// Only the lines say what the keychain holds, so none of them may be dropped if this fails.
func (s *Server) dropSecrets(l *line, ids, keep []string) error {
	for _, other := range l.plan.Manifest.Lines {
		if !slices.Contains(ids, other.ID) {
			keep = append(keep, secretNames(l.listingOf(other.Cells))...)
		}
	}
	names := secretNames(l.listingOf(l.Stored.Cells))
	names = slices.DeleteFunc(names, func(name string) bool { return slices.Contains(keep, name) })
	if l.Stored.Keychain {
		if err := s.vault.Release(names...); err != nil {
			return err
		}
	}
	s.vault.Forget(names...)
	return nil
}
