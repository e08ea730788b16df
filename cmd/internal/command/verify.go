package command

import "github.com/urfave/cli/v2"

func (a *app) verifyCommand() *cli.Command { return &cli.Command{Name: "verify", Hidden: true} }
