package command

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/plandir"
	"rungcheck/cmd/internal/secrets"
	"rungcheck/cmd/internal/ui"
	"rungcheck/wording"
)

func (a *app) uiCommand() *cli.Command {
	address := general.text("addr", "listen on this loopback `ADDRESS`")
	address.DefaultText = ui.DefaultAddress + ", or a free port"
	return &cli.Command{
		Name:      "ui",
		ArgsUsage: "[FOLDER]",
		Usage:     "do the whole job in a web page, on this computer",
		Description: `Opens a page on which to keep a plan: check its sellers, type their answers during
the call, and download the documents. Only this computer can reach it.

The work is saved in FOLDER, which is made if need be, and which the plan command
reads too. The default is in your own data folder. It never holds a secret.

Examples:
  rungcheck ui
  rungcheck ui spring-plan
  rungcheck ui --addr 127.0.0.1:9000 --no-open`,
		Flags: append(networkFlags(),
			address,
			general.toggle("no-open", "print the address, and do not open a browser"),
			general.text("font", "a TrueType `FILE` for characters that the PDFs' own font lacks"),
		),
		Action: a.ui,
	}
}

func (a *app) ui(c *cli.Context) error {
	if c.NArg() > 1 || strings.Contains(c.Args().First(), "://") {
		return errors.New("ui takes only a folder to keep the plan in; paste the seller's address into the page")
	}
	defaults, err := a.request(c)
	if err != nil {
		return err
	}
	font, err := a.font(c)
	if err != nil {
		return err
	}
	listener, err := ui.Listen(c.String("addr"))
	if err != nil {
		return err
	}
	defer listener.Close()
	folder, err := a.pageFolder(c.Args().First())
	if err != nil {
		return err
	}
	gate, err := ui.NewGate(listener, a.Getenv, func(message wording.Message) { a.tell("%s", message) })
	if err != nil {
		return err
	}
	fmt.Fprintln(a.Stdout, gate.Address)
	a.tell("the page is at the address above; leave this running while you use it, and press Ctrl-C to stop")
	if !c.Bool("no-open") {
		address, remove, err := gate.BrowserAddress()
		if err != nil {
			return err
		}
		defer remove()
		go a.openBrowser(address) // some browsers do not return until they are closed
	}
	store := secrets.Store{Getenv: a.Getenv}
	config := ui.Config{Gate: gate, Folder: folder, Defaults: defaults, Store: store, Font: font}
	return ui.New(c.Context, config).Serve(listener)
}

// pageFolder opens the named folder or, with none, the default. The page shows its whole path.
func (a *app) pageFolder(dir string) (*plandir.Folder, error) {
	var err error
	if dir == "" {
		dir, err = ui.DefaultFolder(a.Getenv)
	} else {
		dir, err = filepath.Abs(dir)
	}
	if err != nil {
		return nil, err
	}
	return plandir.Create(dir)
}

func (a *app) openBrowser(address string) {
	if a.OpenBrowser == nil || a.OpenBrowser(address) != nil {
		a.tell("no browser could be opened; paste the address into one")
	}
}
