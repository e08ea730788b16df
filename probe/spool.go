package probe

import (
	"io"
	"runtime"
	"strings"
	"sync"
)

// spool gathers a body of unknown length without the copies that a growing slice makes.
type spool struct {
	blocks []*[spoolBlock]byte
	size   int
}

const (
	spoolBlock   = 16 << 10
	hugeBody     = 16 << 20
	reusedBlocks = 16 // of one body; the rest of a large one is left to the collector
)

var spoolBlocks = sync.Pool{New: func() any { return new([spoolBlock]byte) }}

func (s *spool) room() []byte {
	if s.size == len(s.blocks)*spoolBlock {
		s.blocks = append(s.blocks, spoolBlocks.Get().(*[spoolBlock]byte))
	}
	return s.blocks[len(s.blocks)-1][s.size%spoolBlock:]
}

func (s *spool) fill(from io.Reader) error {
	n, err := from.Read(s.room())
	s.size += n
	return err
}

func (s *spool) write(p []byte) {
	for len(p) > 0 {
		n := copy(s.room(), p)
		s.size, p = s.size+n, p[n:]
	}
}

// head is take, for no more than the first block.
func (s *spool) head() string {
	s.size = min(s.size, spoolBlock)
	return s.take()
}

// take returns what was gathered, and empties the spool.
func (s *spool) take() string {
	if s.size > hugeBody {
		runtime.GC() // the copy doubles it, so the last one's blocks must be gone first
	}
	var text strings.Builder
	text.Grow(s.size)
	for i, block := range s.blocks {
		if text.Write(block[:min(spoolBlock, s.size-text.Len())]); i < reusedBlocks {
			spoolBlocks.Put(block)
		}
	}
	*s = spool{}
	return text.String()
}
