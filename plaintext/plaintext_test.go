package plaintext

import (
	"errors"
	"strings"
	"testing"
)

func TestEveryEncodingGivesTheSameText(t *testing.T) {
	for name, saved := range map[string]string{
		"UTF-8":                "é1",
		"UTF-8 with a mark":    "\xef\xbb\xbfé1",
		"UTF-16 little-endian": "\xff\xfe\xe9\x001\x00",
		"UTF-16 big-endian":    "\xfe\xff\x00\xe9\x001",
	} {
		text, err := Read(strings.NewReader(saved), 6)
		if text != "é1" || err != nil {
			t.Errorf("%s: got %q, %v", name, text, err)
		}
	}
}

func TestTheLimitIsExactAndNamed(t *testing.T) {
	full := strings.Repeat("x", 2048)
	if _, err := Read(strings.NewReader(full), 2048); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	_, err := Read(strings.NewReader(full+"x"), 2048)
	if !errors.As(err, new(TooLargeError)) || err.Error() != "it is larger than the limit of 2 KiB" {
		t.Errorf("past the limit: %v", err)
	}
}
