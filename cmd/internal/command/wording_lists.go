package command

import (
	"rungcheck/cmd/internal/exhibit"
	"rungcheck/cmd/internal/roster"
	"rungcheck/cmd/internal/sweep"
	"rungcheck/probe/evidence"
)

func init() {
	terminal[evidence.HowToSave] = "save one with `rungcheck probe URL --evidence FILE.har`"
	terminal[exhibit.MakeOne] = "make an exhibit with --exhibit FILE.zip"
	terminal[exhibit.SeeChanges] = "see `rungcheck verify`"
	terminal[roster.NewAnswersFile] = "write a new one with `rungcheck answers FILE.har`"
	terminal[sweep.AnotherFolder] = "name another folder with --out"
	terminal[sweep.Setting] = "--%s %s"
}
