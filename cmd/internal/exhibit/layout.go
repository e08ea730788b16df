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
	"slices"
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

	sizesFollow = 1 << 3 // a flag: the sizes are in a descriptor after the data
	inZip64     = math.MaxUint32

	zip64Field       = 0x0001
	unicodePathField = 0x7075
)

// harmlessFields are the extra fields that common tools write: sizes, times, owners and padding.
var harmlessFields = []uint64{zip64Field, 0x000a, 0x4453, 0x5455, 0x5855, 0x7855, 0x7875, 0xa220, 0xcafe, 0xd935}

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
	const whole, consequence = "The ZIP file", ", so programs may differ on what they unpack"
	dataOffset := func(file *zip.File) int64 { offset, _ := file.DataOffset(); return offset }
	c, starts := &cursor{data: data}, map[*zip.File]uint64{}
	for _, file := range slices.SortedFunc(slices.Values(members), func(a, b *zip.File) int { return cmp.Compare(dataOffset(a), dataOffset(b)) }) {
		if starts[file] = c.at; !c.member(file, uint64(dataOffset(file))) {
			a.fault(whole, "has data or headers that its directory does not account for"+consequence)
			return
		}
	}
	if !c.directory(members, starts) {
		a.fault(whole, "has more than its members and their directory"+consequence)
	}
}

// member reads a local header and what follows, and reports whether they agree with the directory.
func (c *cursor) member(file *zip.File, dataOffset uint64) bool {
	signed := c.skip(localSignature)
	c.take(2) // the version needed
	flags, method := c.number(2), c.number(2)
	c.take(4) // the time
	crc, packed, size := c.number(4), c.number(4), c.number(4)
	nameSize, extraSize := c.number(2), c.number(2)
	name, extra := c.take(nameSize), c.take(extraSize)
	local, localOK := extraFields(extra, file.Name)
	_, listedOK := extraFields(file.Extra, file.Name)
	if !signed || !localOK || !listedOK || c.at != dataOffset || string(name) != file.Name || flags != uint64(file.Flags) || method != uint64(file.Method) {
		return false
	}
	width := uint64(4)
	if sizes, wide := local[zip64Field]; wide {
		if width = 8; packed == inZip64 && size == inZip64 {
			field := cursor{data: sizes}
			size, packed = field.number(8), field.number(8)
		}
	}
	content := c.take(file.CompressedSize64)
	if flags&sizesFollow != 0 {
		// With no size to go by, a program looks for the next header in stored data.
		if packed != 0 && packed != file.CompressedSize64 || size != 0 && size != file.UncompressedSize64 ||
			file.Method == zip.Store && bytes.Contains(content, []byte(localSignature)) {
			return false
		}
		c.skip(descriptorSignature)
		crc, packed, size = c.number(4), c.number(width), c.number(width)
	}
	return crc == uint64(file.CRC32) && packed == file.CompressedSize64 && size == file.UncompressedSize64
}

// extraFields splits a header's extra fields, and reports whether they leave the member as it is named.
func extraFields(extra []byte, name string) (fields map[uint64][]byte, harmless bool) {
	fields = map[uint64][]byte{}
	for c := (cursor{data: extra}); !c.done(); {
		id := c.number(2)
		fields[id] = c.take(c.number(2))
		const beforeName = 5 // a version and a checksum
		sameName := id == unicodePathField && string(fields[id][min(beforeName, len(fields[id])):]) == name
		if !sameName && !slices.Contains(harmlessFields, id) {
			return nil, false
		}
	}
	return fields, true
}

// directory reports whether the rest of the file is the members' directory and its end record.
func (c *cursor) directory(members []*zip.File, starts map[*zip.File]uint64) bool {
	start := c.at
	for _, file := range members {
		signed := c.skip(directorySignature)
		c.take(24)
		nameSize, extraSize, commentSize := c.number(2), c.number(2), c.number(2)
		c.take(8)
		offset := c.number(4)
		name, extra := c.take(nameSize), c.take(extraSize)
		if !signed || commentSize != 0 || offset != starts[file] && offset != inZip64 || string(name) != file.Name || !bytes.Equal(extra, file.Extra) {
			return false
		}
	}
	size := c.at - start
	if end64 := c.at; c.skip(end64Signature) {
		c.take(36)
		if c.number(8) != size || c.number(8) != start || !c.skip(locator64Signature) || c.number(4) != 0 || c.number(8) != end64 {
			return false
		}
		c.take(4)
	}
	signed := c.skip(endSignature)
	c.take(8)
	statedSize, statedStart, commentSize := c.number(4), c.number(4), c.number(2)
	return signed && (statedSize == size || statedSize == inZip64) && (statedStart == start || statedStart == inZip64) && commentSize == 0 && c.done()
}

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
