package wire

import (
	"errors"
	"io"
	"runtime"
	"strings"
	"sync"
)

const (
	blockSize    = 16 << 10
	reusedBlocks = 16 // of one body; the rest of a large one is left to the collector
	hugeBody     = 16 << 20
)

type block = [blockSize]byte

var spareBlocks = sync.Pool{New: func() any { return new(block) }}

// spool gathers a body of unknown length without the copies that a growing slice makes.
type spool struct {
	blocks []*block
	size   int
}

// room returns the unused end of the last block, after adding a block if that is full.
func (s *spool) room() []byte {
	if s.size == len(s.blocks)*blockSize {
		s.blocks = append(s.blocks, spareBlocks.Get().(*block))
	}
	last := s.blocks[len(s.blocks)-1]
	return last[s.size%blockSize:]
}

// readFrom gathers all that a reader has.
func (s *spool) readFrom(from io.Reader) error {
	for {
		n, err := from.Read(s.room())
		s.size += n
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return err
		}
	}
}

func (s *spool) write(p []byte) {
	for len(p) > 0 {
		n := copy(s.room(), p)
		s.size += n
		p = p[n:]
	}
}

// take returns what was gathered, and empties the spool.
func (s *spool) take() string {
	if s.size > hugeBody {
		runtime.GC() // the copy doubles it, so the blocks of the body before must be gone first
	}
	var text strings.Builder
	text.Grow(s.size)
	for i, b := range s.blocks {
		used := min(blockSize, s.size-text.Len())
		text.Write(b[:used])
		if i < reusedBlocks {
			spareBlocks.Put(b)
		}
	}
	*s = spool{}
	return text.String()
}

// takeFirstBlock is take, for no more than the first block.
func (s *spool) takeFirstBlock() string {
	s.size = min(s.size, blockSize)
	return s.take()
}
