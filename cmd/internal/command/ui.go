package command

import "github.com/urfave/cli/v2"

func (a *app) uiCommand() *cli.Command { return &cli.Command{Name: "ui", Hidden: true} }
