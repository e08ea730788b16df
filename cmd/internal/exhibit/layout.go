package exhibit

import (
	"archive/zip"
	"bufio"
	"bytes"
	"cmp"
	"compress/flate"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"path"
	"slices"
	"strings"
	"unicode"
)

// A ZIP file describes each member twice: before its data, and in a directory at the end.
// archive/zip trusts the directory, and other programs the first, so an exhibit must
// read the same both ways and hold nothing else.

const (
	localSignature      = "PK\x03\x04"
	descriptorSignature = "PK\x07\x08"
	directorySignature  = "PK\x01\x02"
	end64Signature      = "PK\x06\x06"
	locator64Signature  = "PK\x06\x07"
	endSignature        = "PK\x05\x06"

	encrypted   = 1 << 0 // a flag
	sizesFollow = 1 << 3 // a flag: the sizes are in a descriptor after the data
	inZip64     = math.MaxUint32

	zip64Field       = 0x0001
	unicodePathField = 0x7075
)

// harmlessFields are the extra fields that common tools write: sizes, times, owners and padding.
var harmlessFields = []uint64{
	zip64Field, 0x000a, 0x4453, 0x5455, 0x5855, 0x7855, 0x7875, 0xa220, 0xcafe, 0xd935,
}

// cursor reads a ZIP file's records. Past the end it gives nothing, and zeros.
type cursor struct {
	data []byte
	at   uint64
}

func (c *cursor) done() bool { return c.at == uint64(len(c.data)) }

func (c *cursor) take(size uint64) []byte {
	start := c.at
	c.at += min(size, uint64(len(c.data))-start)
	return c.data[start:c.at]
}

func (c *cursor) number(size uint64) uint64 {
	var padded [8]byte
	copy(padded[:], c.take(size))
	return binary.LittleEndian.Uint64(padded[:])
}

// skip moves past a signature, if it comes next.
func (c *cursor) skip(signature string) bool {
	found := bytes.HasPrefix(c.data[c.at:], []byte(signature))
	if found {
		c.take(uint64(len(signature)))
	}
	return found
}

// checkLayout walks the file from its first byte to its last.
func (a *archive) checkLayout(data []byte, members []*zip.File) {
	const consequence = "so programs may differ on what they unpack"
	inFileOrder := slices.SortedFunc(slices.Values(members), func(a, b *zip.File) int {
		return cmp.Compare(dataOffset(a), dataOffset(b))
	})
	c := &cursor{data: data}
	starts := map[*zip.File]uint64{}
	for _, file := range inFileOrder {
		starts[file] = c.at
		if !c.member(file) {
			a.badLayout = true
			a.fault("the ZIP file has data or headers that its directory does not account for, %s", consequence)
			return
		}
	}
	if !c.directory(members, starts) {
		a.badLayout = true
		a.fault("the ZIP file has a comment, or more than its members and their directory, %s", consequence)
	}
}

func dataOffset(file *zip.File) uint64 {
	offset, _ := file.DataOffset() // 0 matches no header
	return uint64(offset)
}

// sizes is what a header or a descriptor says of a member's data.
type sizes struct{ crc, packed, unpacked uint64 }

// sizes reads a checksum, and two sizes of the given width in bytes.
func (c *cursor) sizes(width uint64) sizes {
	return sizes{crc: c.number(4), packed: c.number(width), unpacked: c.number(width)}
}

// localHeader is what stands before a member's data.
type localHeader struct {
	signed        bool
	flags, method uint64
	sizes         sizes
	name, extra   []byte
}

func (c *cursor) localHeader() localHeader {
	var h localHeader
	h.signed = c.skip(localSignature)
	c.take(2) // the version needed
	h.flags = c.number(2)
	h.method = c.number(2)
	c.take(4) // the time
	h.sizes = c.sizes(4)
	nameSize := c.number(2)
	extraSize := c.number(2)
	h.name = c.take(nameSize)
	h.extra = c.take(extraSize)
	return h
}

func (h localHeader) describes(file *zip.File) bool {
	return h.signed && string(h.name) == file.Name && h.flags == uint64(file.Flags) && h.method == uint64(file.Method)
}

// member reads a local header and what follows, and reports whether they agree with the directory.
func (c *cursor) member(file *zip.File) bool {
	header := c.localHeader()
	extra, localHarmless := extraFields(header.extra, file.Name)
	_, listedHarmless := extraFields(file.Extra, file.Name)
	if !header.describes(file) || !localHarmless || !listedHarmless || c.at != dataOffset(file) {
		return false
	}
	stated := header.sizes
	wideSizes, isZip64 := extra[zip64Field]
	if isZip64 && stated.packed == inZip64 && stated.unpacked == inZip64 {
		field := cursor{data: wideSizes}
		stated.unpacked = field.number(8)
		stated.packed = field.number(8)
	}
	listed := sizes{crc: uint64(file.CRC32), packed: file.CompressedSize64, unpacked: file.UncompressedSize64}
	content := c.take(listed.packed)
	if header.flags&sizesFollow == 0 {
		return stated == listed
	}

	// The header may leave its sizes out, but must not give others.
	if cmp.Or(stated.packed, listed.packed) != listed.packed ||
		cmp.Or(stated.unpacked, listed.unpacked) != listed.unpacked {
		return false
	}
	// With no size to go by, a program looks for the next header in stored data.
	if file.Method == zip.Store && bytes.Contains(content, []byte(localSignature)) {
		return false
	}
	c.skip(descriptorSignature)
	if isZip64 {
		return c.sizes(8) == listed
	}
	return c.sizes(4) == listed
}

// extraFields splits a header's extra fields, and reports whether they leave the member as it is named.
func extraFields(extra []byte, name string) (fields map[uint64][]byte, harmless bool) {
	fields = map[uint64][]byte{}
	c := cursor{data: extra}
	for !c.done() {
		id := c.number(2)
		fields[id] = c.take(c.number(2))
		sameName := id == unicodePathField && spellsAlike(unicodePath(fields[id]), name)
		if !sameName && !slices.Contains(harmlessFields, id) {
			return nil, false
		}
	}
	return fields, true
}

func unicodePath(field []byte) string {
	c := cursor{data: field}
	c.take(5) // a version and a checksum
	return string(field[c.at:])
}

// spellsAlike reports whether two names differ only in how their folder's accents are
// encoded, as when a tool gives a name both in Unicode and in its own code page.
func spellsAlike(a, b string) bool {
	dropNonASCII := func(char rune) rune {
		if char > unicode.MaxASCII {
			return -1
		}
		return char
	}
	return path.Base(a) == path.Base(b) && strings.Map(dropNonASCII, a) == strings.Map(dropNonASCII, b)
}

// directory reports whether the rest of the file is the members' directory and its end records.
func (c *cursor) directory(members []*zip.File, starts map[*zip.File]uint64) bool {
	start := c.at
	for _, file := range members {
		if !c.directoryEntry(file, starts[file]) {
			return false
		}
	}
	size := c.at - start
	return c.zip64End(start, size) && c.end(start, size) && c.done()
}

func (c *cursor) directoryEntry(file *zip.File, start uint64) bool {
	signed := c.skip(directorySignature)
	c.take(24) // versions, flags, method, time, checksum and sizes, which archive/zip has read
	nameSize := c.number(2)
	extraSize := c.number(2)
	commentSize := c.number(2)
	c.take(8) // the disk and the attributes
	offset := c.number(4)
	name := c.take(nameSize)
	extra := c.take(extraSize)
	sameFile := string(name) == file.Name && bytes.Equal(extra, file.Extra)
	return signed && commentSize == 0 && gives(offset, start) && sameFile
}

// zip64End reads the ZIP64 end record and its locator, if they are there.
func (c *cursor) zip64End(directoryStart, directorySize uint64) bool {
	start := c.at
	if !c.skip(end64Signature) {
		return true
	}
	c.take(36) // its size, versions, disks and counts
	statedSize := c.number(8)
	statedStart := c.number(8)
	located := c.skip(locator64Signature)
	disk := c.number(4)
	locatedAt := c.number(8)
	c.take(4) // the count of disks
	return statedSize == directorySize && statedStart == directoryStart && located && disk == 0 && locatedAt == start
}

func (c *cursor) end(directoryStart, directorySize uint64) bool {
	signed := c.skip(endSignature)
	c.take(8) // disks and counts
	statedSize := c.number(4)
	statedStart := c.number(4)
	commentSize := c.number(2)
	return signed && gives(statedSize, directorySize) && gives(statedStart, directoryStart) && commentSize == 0
}

// gives reports whether a 32-bit field has a value, or leaves it to a ZIP64 record.
func gives(field, value uint64) bool { return field == value || field == inZip64 }

// exactInflater fails if the compressed stream ends before the member does: a program
// that reads from the start would take the rest for further members.
type exactInflater struct {
	io.ReadCloser
	packed *bufio.Reader
}

func inflateExactly(r io.Reader) io.ReadCloser {
	packed := bufio.NewReader(r)
	return exactInflater{flate.NewReader(packed), packed}
}

func (e exactInflater) Read(p []byte) (int, error) {
	n, err := e.ReadCloser.Read(p)
	if errors.Is(err, io.EOF) {
		if rest, _ := e.packed.Peek(1); len(rest) > 0 {
			return n, zip.ErrFormat
		}
	}
	return n, err
}
