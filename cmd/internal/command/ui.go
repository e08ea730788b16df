package command

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"rungcheck/cmd/internal/ui"
)

func (a *app) uiCommand() *cli.Command {
	address := general.text("addr", "listen on this loopback `ADDRESS`")
	address.DefaultText = ui.DefaultAddress + ", or a free port"
	return &cli.Command{
		Name:  "ui",
		Usage: "do the whole job in a web page, on this computer",
		Description: `Opens a page on which to check and compare sellers, type their answers during the
call, and download the PDF and the exhibit. Only this computer can reach it.

Examples:
  rungcheck ui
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
	if c.NArg() > 0 {
		return errors.New("ui takes no arguments; paste the seller's address into the page")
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
	address := "http://" + listener.Addr().String() + "/"
	fmt.Fprintln(a.Stdout, address)
	a.tell("the page is at the address above; leave this running while you use it, and press Ctrl-C to stop")
	if !c.Bool("no-open") {
		go a.openBrowser(address) // some browsers do not return until they are closed
	}
	return ui.New(c.Context, ui.Config{Defaults: defaults, Font: font}).Serve(listener)
}

func (a *app) openBrowser(address string) {
	if a.OpenBrowser == nil || a.OpenBrowser(address) != nil {
		a.tell("no browser could be opened; paste the address into one")
	}
}
