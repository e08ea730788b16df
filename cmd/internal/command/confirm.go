package command

import (
	"bufio"
	"errors"
	"fmt"
	"path/filepath"

	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/roster"
	"rungcheck/typed"
)

// allowedFile is where, in the user's data folder, a yes is remembered.
const allowedFile = "allowed-secrets.txt"

// confirmSecrets asks the person at the terminal before a list, which anyone may have
// written, first sends one of their secrets to an origin. The report may be going to a file or a
// pipe meanwhile. A run with nobody there goes on.
func (a *app) confirmSecrets(rows []roster.Row) error {
	if !isTerminal(a.Stdin) || !isTerminal(a.Stderr) {
		return nil
	}
	var allowed roster.Allowed
	if folder := files.OwnFolder(a.Getenv); filepath.IsAbs(folder) {
		allowed = roster.Allowed(filepath.Join(folder, allowedFile))
	}
	uses := allowed.Lacks(rows)
	if len(uses) == 0 {
		return nil
	}
	a.tell("this list would use your secrets at these addresses for the first time:")
	for _, use := range uses {
		a.tell("  %s at %s", use.Secret, use.Origin)
	}
	fmt.Fprint(a.Stderr, "Is each meant for its address? (yes/no) ")
	answer, _ := bufio.NewReader(a.Stdin).ReadString('\n')
	if yes, _ := typed.YesNo(answer); !yes {
		return errors.New("nothing was sent; empty or correct those cells in the list, and run this again")
	}
	if allowed == "" {
		return nil
	}
	if err := allowed.Add(uses); err != nil {
		a.tell("%s, so you will be asked again", err)
	}
	return nil
}
