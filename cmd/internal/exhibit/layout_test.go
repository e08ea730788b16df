package exhibit

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"slices"
	"strings"
	"testing"

	"rungcheck/cmd/internal/scored"
	"rungcheck/fixtures"
	"rungcheck/probe/evidence"
	"rungcheck/report"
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
	original := written(overlaid(t), nil)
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
	result := must(scored.From(probed(t, fixtures.Full()).Record, evidence.Options{Schemas: invented}))
	var out bytes.Buffer
	members := append(documents(result, report.Options{}), member{evidenceName, result.Record.WriteHAR})
	must(pack(&out, members, result.Card.ObservedAt))
	data := out.Bytes()
	if v := must(verify(data)); v.Result == rungs.Passed || must(Open(bytes.NewReader(data))).Options.Schemas != nil {
		t.Errorf("result %d", v.Result)
	}
}

func TestTheIDHoldsAfterZippingAgain(t *testing.T) {
	original := unpack(written(probed(t, fixtures.Full()), nil))
	in := func(folder string, others ...string) bundle {
		b := bundle{}
		for name, text := range original {
			b[folder+name] = text
		}
		for _, name := range others {
			b[name] = ""
		}
		return b
	}
	fromMacOS := []string{
		"deal/", "deal/.DS_Store", "__MACOSX/", "__MACOSX/._deal", "__MACOSX/deal/", "__MACOSX/deal/._scorecard.pdf",
		"__MACOSX/deal/._.DS_Store",
	}
	for name, c := range map[string]struct {
		bundle bundle
		want   rungs.Result
	}{
		"in a folder":        {in("deal/", "deal/"), pass},
		"in two folders":     {in("2027/Müller deal/", "2027/", "2027/Müller deal/", "2027/.DS_Store"), pass},
		"by macOS":           {in("deal/", fromMacOS...), pass},
		"by macOS, flat":     {in("", "__MACOSX/._README.txt", ".DS_Store"), pass},
		"by PowerShell":      {in(`deal\`, `deal\Thumbs.db`), pass},
		"by tar":             {in("./", "./"), pass},
		"a file beside it":   {in("deal/", "addendum.pdf"), fail},
		"a second schedule":  {in("deal/", "scorecard.pdf"), fail},
		"a second folder":    {in("deal/", "other/scorecard.pdf"), fail},
		"another case":       {in("deal/", "deal/Scorecard.PDF"), fail},
		"another separator":  {in("deal/", `deal\scorecard.pdf`), fail},
		"among attributes":   {in("deal/", "__MACOSX/deal/scorecard.pdf"), fail},
		"false attributes":   {in("deal/", "deal/._addendum.pdf"), fail},
		"a member's name":    {in("deal/", "deal/scorecard.pdf/"), fail},
		"clutter that roams": {in("deal/", "../.DS_Store"), fail},
		"a parent folder":    {in("../"), fail},
		"from the root":      {in("/etc/"), fail},
	} {
		if v := must(Verify(bytes.NewReader(c.bundle.pack()), original.id())); v.Result != c.want {
			t.Errorf("%s: %s", name, said(v))
		}
	}
}

// No bytes can be put into an archive without its failing.
func FuzzLayout(f *testing.F) {
	original := bundle{manifestName: `{"format_version":1}`, cardName: "{}"}.pack()
	known := len(must(openArchive(original)).faults)
	for at := range len(original) + 1 {
		f.Add(uint16(at), []byte(localSignature))
	}
	f.Fuzz(func(t *testing.T, at uint16, more []byte) {
		a, err := openArchive(slices.Insert(slices.Clone(original), int(at)%(len(original)+1), more...))
		if err == nil && len(more) > 0 && len(a.faults) == known && len(a.digests) == 2 {
			t.Errorf("%q at %d goes unnoticed", more, at)
		}
	})
}

func TestAnHonestCopyThatWasZippedOddlyIsNotCalledChanged(t *testing.T) {
	original := written(probed(t, fixtures.Full()), nil)
	id := unpack(original).id()
	const deflate64 = 9
	for name, edit := range map[string]func(*zip.FileHeader){
		"a password":     func(h *zip.FileHeader) { h.Flags |= encrypted },
		"another method": func(h *zip.FileHeader) { h.Method = deflate64 },
	} {
		data := repacked(original, func(h *zip.FileHeader, p []byte) []byte { edit(h); return p })
		if _, err := Verify(bytes.NewReader(data), id); !errors.Is(err, errPacking) {
			t.Errorf("%s: %v", name, err)
		}
	}

	comment := func(h *zip.FileHeader, p []byte) []byte { h.Comment = "Scanned"; return p }
	honest := must(Verify(bytes.NewReader(repacked(original, comment)), id))
	if honest.Result != rungs.Failed || !strings.Contains(said(honest), "zip those again") {
		t.Errorf("with a comment: %s", said(honest))
	}
	edited := unpack(original).with(readmeName, "Rung 5")
	for _, data := range [][]byte{edited.pack(), edited.mended().pack()} {
		v := must(Verify(bytes.NewReader(repacked(data, comment)), id))
		if !strings.Contains(said(v), "Do not rely on it") {
			t.Errorf("edited, with a comment: %s", said(v))
		}
	}
}
