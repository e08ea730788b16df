package command

import (
	"fmt"

	"rungcheck/probe"
)

// askToSignIn sends the person at the terminal to a sign-in page.
func (a *app) askToSignIn(signIn *probe.SignIn) {
	a.tell("to read %s, sign in at %s within %.0f minutes", signIn.Agent, signIn.Host, probe.LoginTimeout.Minutes())
	a.tell("if no browser opens, paste this into one on this computer:")
	fmt.Fprintln(a.Stderr, signIn.URL)
	if a.OpenBrowser != nil {
		// Some browsers do not return until they are closed.
		go func() { _ = a.OpenBrowser(signIn.URL) }()
	}
}
