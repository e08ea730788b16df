package plandir

import (
	"errors"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"rungcheck/wording"
)

// damaged says where a manifest cannot be read. The decoder's own words may quote a secret.
func damaged(text string, err error) error {
	offset := int64(len(text))
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		offset = min(offset, syntax.ByteOffset)
	} else if meaning, ok := errors.AsType[*json.SemanticError](err); ok {
		offset = min(offset, meaning.ByteOffset)
	}
	line := 1 + strings.Count(text[:offset], "\n")
	return wording.Errorf("line %d is not as a plan has it; correct it, with each cell in quotation marks", line)
}
