package exhibit

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"slices"
	"testing"

	"rungcheck/cmd/internal/scored"
	"rungcheck/fixtures"
	"rungcheck/probe/evidence"
	"rungcheck/rungs"
)

// repacked copies an archive's members as they are packed, after an edit of each.
func repacked(data []byte, edit func(header *zip.FileHeader, packed []byte) []byte) []byte {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, file := range must(zip.NewReader(bytes.NewReader(data), int64(len(data)))).File {
		packed := edit(&file.FileHeader, must(io.ReadAll(must(file.OpenRaw()))))
		file.CompressedSize64 = uint64(len(packed))
		must(must(archive.CreateRaw(&file.FileHeader)).Write(packed))
	}
	must(0, archive.Close())
	return out.Bytes()
}

func TestOnlyAnArchiveThatReadsOneWayVerifies(t *testing.T) {
	original := written(t, overlaid(t), nil)
	withUnicodePath := func(name string) []byte {
		return repacked(original, func(h *zip.FileHeader, packed []byte) []byte {
			if h.Name == pdfName {
				field := binary.LittleEndian.AppendUint32([]byte{0x75, 0x70, byte(5 + len(name)), 0, 1},
					crc32.ChecksumIEEE([]byte(h.Name)))
				h.Extra = slices.Concat(h.Extra, field, []byte(name))
			}
			return packed
		})
	}
	for name, c := range map[string]struct {
		data []byte
		want rungs.Result
	}{
		"sizes in the headers": {
			repacked(original, func(h *zip.FileHeader, p []byte) []byte { h.Flags = 0; return p }),
			rungs.Passed,
		},
		"its own name in Unicode": {withUnicodePath(pdfName), rungs.Passed},
		"another name in Unicode": {withUnicodePath(fontName), rungs.Failed},
		// archive/zip reads the first of two archives of one size, and the second after a tiny one.
		"an exhibit after":   {slices.Concat(original, original), rungs.Failed},
		"an archive before":  {slices.Concat(bundle{cardName: "{}"}.pack(), original), rungs.Failed},
		"bytes after":        {slices.Concat(original, []byte("more")), rungs.Failed},
		"another local name": {bytes.Replace(original, []byte(pdfName), []byte("scorecard.old"), 1), rungs.Failed},
		"bytes after a stream": {
			repacked(original, func(_ *zip.FileHeader, p []byte) []byte { return append(p, 0) }),
			rungs.Failed,
		},
		"a comment": {
			repacked(original, func(h *zip.FileHeader, p []byte) []byte { h.Comment = "Rung 5"; return p }),
			rungs.Failed,
		},
	} {
		if v := must(verify(c.data)); v.Result != c.want {
			t.Errorf("%s: result %d, want %d: %v", name, v.Result, c.want, v.Faults)
		}
		if _, err := Open(bytes.NewReader(c.data)); (err == nil) != (c.want == rungs.Passed) {
			t.Errorf("%s opens with %v", name, err)
		}
	}
}

func TestDriftThatTheEvidenceLacksDoesNotVerify(t *testing.T) {
	invented := &evidence.SchemaCheck{Bundle: "Certified for rung 5", Checked: []string{"get_products"}}
	data := written(t, must(scored.From(probed(t, fixtures.Full()).Record, evidence.Options{Schemas: invented})), nil)
	if v := must(verify(data)); v.Result != rungs.Failed || must(Open(bytes.NewReader(data))).Options.Schemas != nil {
		t.Errorf("result %d", v.Result)
	}
}

// No bytes can be put into an archive without its failing.
func FuzzLayout(f *testing.F) {
	original := bundle{manifestName: `{"format_version":1}`, cardName: "{}"}.pack()
	known := len(must(openArchive(bytes.NewReader(original))).faults)
	for at := range len(original) + 1 {
		f.Add(uint16(at), []byte(localSignature))
	}
	f.Fuzz(func(t *testing.T, at uint16, more []byte) {
		a, err := openArchive(bytes.NewReader(slices.Insert(slices.Clone(original), int(at)%(len(original)+1),
			more...)))
		if err == nil && len(more) > 0 && len(a.faults) == known && len(a.digests) == 2 {
			t.Errorf("%q at %d goes unnoticed", more, at)
		}
	})
}
