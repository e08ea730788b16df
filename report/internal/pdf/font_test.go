package pdf

import (
	"bytes"
	"testing"

	"golang.org/x/image/font/gofont/goregular"
)

func FuzzFontTables(f *testing.F) {
	f.Add(uint32(12), []byte("OS/2"))
	f.Add(uint32(4), []byte{0, 40})
	f.Fuzz(func(t *testing.T, at uint32, patch []byte) {
		font := bytes.Clone(goregular.TTF)
		copy(font[int(at)%len(font):], patch)
		if face, err := widerTypeface(font); err == nil && face.width('📺') != lacking {
			t.Error("a character past 16 bits would be drawn")
		}
	})
}
