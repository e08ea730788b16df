package command

import (
	"bytes"
	"fmt"
	"io"
	"regexp"
	"sync"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"rungcheck/cmd/internal/exhibit"
	"rungcheck/cmd/internal/files"
)

// recordKind is a kind of file that cannot be made again once it is lost.
type recordKind string

const (
	noRecord       recordKind = ""
	answersRecord  recordKind = "an answers file"
	evidenceRecord recordKind = "an evidence file"
	exhibitRecord  recordKind = "an exhibit"
)

// answersKeys finds an answers file even if it has a mistake in it.
var answersKeys = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)^(format_version|seller|questions|tool_fields|actions|tolerances|cancellation|plan) *:`)
})

// recordAt tells by its content what a file is.
func recordAt(path string) recordKind {
	head := files.Head(path)
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), head)
	switch {
	case len(head) == 0:
		return noRecord
	case exhibit.IsArchive(head):
		return exhibitRecord
	case bytes.HasPrefix(bytes.TrimSpace(text), []byte("{")) && gjson.GetBytes(text, "log").IsObject():
		return evidenceRecord
	case len(answersKeys().FindAllIndex(text, 2)) == 2:
		return answersRecord
	}
	return noRecord
}

// checkReplaces refuses to put one kind of file in the place of a record of another.
func checkReplaces(path string, kind recordKind) error {
	if old := recordAt(path); old != noRecord && old != kind {
		return fmt.Errorf("%s is %s, which would be lost; choose another name", path, old)
	}
	return nil
}

// writeRecord writes evidence or an exhibit. With keepOld, a different one that it replaces is kept.
func (a *app) writeRecord(path string, kind recordKind, keepOld bool, write func(io.Writer) error) error {
	err := checkReplaces(path, kind)
	switch {
	case err != nil:
	case keepOld && recordAt(path) == kind:
		var kept string
		if kept, err = files.WriteKeeping(path, write); kept != "" {
			a.tell("kept the earlier %s as %s", path, kept)
		}
	default:
		err = files.Write(path, write)
	}
	if err == nil {
		a.tell("wrote %s", path)
	}
	return err
}
