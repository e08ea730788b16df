package command

import "github.com/urfave/cli/v2"

func (a *app) historyCommand() *cli.Command { return &cli.Command{Name: "history", Hidden: true} }
