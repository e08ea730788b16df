package command

import (
	"bytes"
	"io"

	"rungcheck/cmd/internal/exhibit"
	"rungcheck/cmd/internal/files"
	"rungcheck/cmd/internal/plandir"
	"rungcheck/cmd/internal/sweepdir"
	"rungcheck/pattern"
	"rungcheck/plaintext"
	"rungcheck/probe/evidence"
	"rungcheck/wording"
)

// fileKind tells a document, which can be made again, from the files that cannot.
type fileKind string

const (
	document     fileKind = "a document"
	answersFile  fileKind = "an answers file"
	evidenceFile fileKind = "an evidence file"
	exhibitFile  fileKind = "an exhibit"
)

// target is a file to write. One with no path is not wanted.
type target struct {
	path string
	kind fileKind
}

// write sends a document to a file, or with no path to standard output.
func (a *app) write(path string, write func(io.Writer) error) error {
	if path == "" {
		return write(a.Stdout)
	}
	return a.writeFile(target{path, document}, write)
}

// writeFile is the one way in which a command writes a file that the user named.
// Whatever evidence or an exhibit replaces is kept.
func (a *app) writeFile(to target, write func(io.Writer) error) error {
	if err := a.checkTarget(to); err != nil {
		return err
	}
	var kept string
	var err error
	if to.kind == document {
		err = files.Write(to.path, write)
	} else {
		kept, err = files.WriteKeeping(to.path, write)
	}
	if kept != "" {
		a.inputs.Add(kept)
		a.tell("kept the earlier %s as %s", to.path, kept)
	}
	if err != nil {
		return err
	}
	a.inputs.Add(to.path)
	a.tell("wrote %s", to.path)
	return nil
}

// checkTargets reports a file that cannot be written, or whose writing would lose another.
func (a *app) checkTargets(targets []target) error {
	named := map[string]bool{}
	for _, to := range targets {
		if to.path == "" {
			continue
		}
		if err := a.checkTarget(to); err != nil {
			return err
		}
		place, replaceable := files.Place(to.path)
		if replaceable && named[place] {
			return namedTwice(to.path)
		}
		named[place] = true
	}
	return nil
}

func (a *app) checkTarget(to target) error {
	if err := files.CheckWritable(to.path); err != nil {
		return err
	}
	if dir := sweepdir.Holding(to.path); dir != "" {
		return wording.Errorf("cannot write %s: that would overwrite part of the sweep in %s; choose another name",
			to.path, dir)
	}
	if dir := plandir.Holding(to.path); dir != "" {
		return wording.Errorf("cannot write %s: that is one of the plan's own files in %s; choose another name",
			to.path, dir)
	}
	if a.inputs.Holds(to.path) {
		return namedTwice(to.path)
	}
	if old := kindAt(to.path); old != document && old != to.kind {
		return wording.Errorf("%s is %s, which would be lost; choose another name", to.path, old)
	}
	return nil
}

func namedTwice(path string) error {
	return wording.Errorf("%s is named twice, so one use would overwrite the other; choose another name", path)
}

// answersKeys matches the top-level keys of an answers file. Two of them show
// that a file is one, even if it has a mistake in it.
var answersKeys = pattern.AnyCase(
	`(?m)^(format_version|seller|questions|tool_fields|actions|tolerances|cancellation|plan) *:`)

// kindAt tells by its content what a file is. Anything unknown counts as a document.
func kindAt(path string) fileKind {
	head := files.Head(path)
	if len(head) == 0 {
		return document
	}
	text, _ := io.ReadAll(plaintext.NewReader(bytes.NewReader(head)))
	switch {
	case exhibit.IsArchive(head):
		return exhibitFile
	case evidence.IsHAR(text):
		return evidenceFile
	case len(answersKeys().FindAllIndex(text, 2)) == 2:
		return answersFile
	default:
		return document
	}
}
