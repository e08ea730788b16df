package command

import "github.com/urfave/cli/v2"

func (a *app) sweepCommand() *cli.Command { return &cli.Command{Name: "sweep", Hidden: true} }
