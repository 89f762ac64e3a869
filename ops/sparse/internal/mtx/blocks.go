package mtx

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"runtime"
	"slices"
	"sync"

	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// blockSize is the most that one core parses at a go, and so the longest line.
const blockSize = 1 << 20

// A block is a run of whole lines.
type block struct {
	text             []byte
	number           int // position among the blocks
	firstLine, lines int
}

// A body hands out the lines after a header in blocks, and collects their entries in order.
type body[T scalar.Type] struct {
	*header
	mu      sync.Mutex
	r       *bufio.Reader
	line    int // the last line handed out
	done    bool
	parts   []buildcsr.Triplets[T]
	count   int64
	err     error
	errFrom int // the number of the block in which err arose
}

// readBody parses all entries, on every core.
func readBody[T scalar.Type](h *header, r *bufio.Reader) ([]buildcsr.Triplets[T], error) {
	s := &body[T]{header: h, r: r, line: h.sizeLine}
	s.parseAll()
	switch {
	case s.err != nil:
		return nil, s.err
	case s.count < h.entries:
		return nil, atLine(s.line, fmt.Errorf("the file is truncated: it ends after %d of the %d entries that line %d declares", s.count, h.entries, h.sizeLine))
	case s.count > h.entries:
		return nil, atLine(h.sizeLine, fmt.Errorf("the file holds more than the %d entries declared here", h.entries))
	}
	return s.parts, nil
}

func (s *body[T]) parseAll() {
	var helpers sync.WaitGroup
	defer func() { // an observer may stop the loop below
		s.mu.Lock()
		s.done = true
		s.mu.Unlock()
		helpers.Wait()
	}()
	if text, _ := s.r.Peek(blockSize); len(text) == blockSize { // an error comes back at the next read
		for range runtime.GOMAXPROCS(0) - 1 {
			helpers.Go(func() {
				for own := []byte(nil); s.parseNext(&own); {
				}
			})
		}
	}
	for buffer := []byte(nil); s.parseNext(&buffer); {
		observe.Poll()
	}
}

// parseNext parses one block in the caller's buffer, and reports whether there was one.
func (s *body[T]) parseNext(buffer *[]byte) bool {
	b, ok := s.take((*buffer)[:0])
	if !ok {
		return false
	}
	*buffer = b.text
	part, err := parseBlock[T](s.header, b)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.parts[b.number] = part
	s.count += int64(len(part.Val))
	s.done = s.done || s.count > s.entries
	if err != nil {
		s.fail(b.number, err)
	}
	return true
}

// take copies the next block into buffer.
func (s *body[T]) take(buffer []byte) (block, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.done {
		return block{}, false
	}
	text, err := s.r.Peek(blockSize)
	whole := bytes.LastIndexByte(text, '\n') + 1
	if err == nil && whole == 0 {
		err = bufio.ErrBufferFull
	}
	if err != io.EOF {
		text = text[:whole]
	}
	b := block{text: append(slices.Grow(buffer, len(text)+1), text...), number: len(s.parts), firstLine: s.line + 1}
	if len(text) > whole {
		b.text = append(b.text, '\n')
	}
	_, _ = s.r.Discard(len(text)) // cannot fail: the text is buffered
	b.lines = bytes.Count(b.text, []byte("\n"))
	s.line += b.lines
	s.parts = append(s.parts, buildcsr.Triplets[T]{})
	if s.done = err != nil; s.done && err != io.EOF {
		s.fail(b.number+1, atLine(s.line+1, readError(err)))
	}
	return b, true
}

// fail ends the reading, and keeps the error that comes first in the file.
func (s *body[T]) fail(number int, err error) {
	if s.done = true; s.err == nil || number < s.errFrom {
		s.err, s.errFrom = err, number
	}
}
