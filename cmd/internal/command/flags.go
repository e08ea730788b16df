package command

import "github.com/urfave/cli/v2"

// category is a heading under which help lists flags. Its methods make the flags.
type category string

const (
	general     category = ""
	probing     category = "Probing"
	scoring     category = "Scoring"
	writing     category = "Output"
	sweeping    category = "Sweeping"
	credentials category = "Credentials (for the governance agent, put governance- in front)"
)

func (c category) text(name, usage string) textFlag {
	return textFlag{&cli.StringFlag{Name: name, Usage: usage, Category: string(c)}}
}

// textFlag is a flag that takes text.
type textFlag struct{ *cli.StringFlag }

// Names is asked of every flag each time that one is looked up. The library's own runs
// a regular expression, which came to a twentieth of a whole probe.
func (f textFlag) Names() []string { return append([]string{f.Name}, f.Aliases...) }

// texts makes a flag that may be repeated.
func (c category) texts(name, usage string) *cli.StringSliceFlag {
	return &cli.StringSliceFlag{Name: name, Usage: usage, Category: string(c)}
}

func (c category) number(name, usage string, value int) *cli.IntFlag {
	return &cli.IntFlag{Name: name, Usage: usage, Value: value, Category: string(c)}
}

func (c category) toggle(name, usage string) *cli.BoolFlag {
	return &cli.BoolFlag{Name: name, Usage: usage, Category: string(c), DisableDefaultText: true}
}
