package command

import "github.com/urfave/cli/v2"

func (a *app) diffCommand() *cli.Command { return &cli.Command{Name: "diff", Hidden: true} }
