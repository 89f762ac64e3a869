package foam

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"strconv"
	"strings"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/ops/internal/input"
)

const (
	mostBytes = 4 << 30 // of a file, unpacked
	deepest   = 32      // nesting of dictionaries, macros and included files
	mostFiles = 1000    // that one file includes
)

// A scanner reads the words and marks of a file. After an error it reads nothing more.
type scanner struct {
	path, text string
	at         int
	err        error
}

// open reads the file, or else its gzipped twin.
func open(path string) (*scanner, error) {
	if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
		if _, err := os.Stat(path + ".gz"); err == nil {
			path += ".gz"
		}
	}
	file, _, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var r io.Reader = file
	if strings.HasSuffix(path, ".gz") {
		if r, err = gzip.NewReader(file); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	var text strings.Builder
	if _, err := io.Copy(&text, io.LimitReader(transform.NewReader(r, unicode.BOMOverride(transform.Nop)),
		mostBytes)); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if int64(text.Len()) == mostBytes {
		return nil, fmt.Errorf("%s: the file is larger than the limit of 4 GiB", path)
	}
	return &scanner{path: path, text: text.String()}, nil
}

func (s *scanner) fail(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf("%s: line %d: %s", s.path, 1+strings.Count(s.text[:s.at], "\n"),
			fmt.Sprintf(format, args...))
	}
}

// skipPast moves to after the next end, or to the end of the text.
func (s *scanner) skipPast(end string) {
	_, rest, _ := strings.Cut(s.text[s.at:], end)
	s.at = len(s.text) - len(rest)
}

func isMark(c byte) bool { return c == '(' || c == ')' || c == ';' || c == '{' || c == '}' }

// next returns the next word, quoted string or mark, and "" at the end.
func (s *scanner) next() string {
	for s.at < len(s.text) && s.err == nil {
		start, rest := s.at, s.text[s.at:]
		s.at++
		switch c := rest[0]; {
		case c <= ' ':
			continue
		case isMark(c):
		case strings.HasPrefix(rest, "//"):
			for s.at < len(s.text) && s.text[s.at] != '\n' && s.text[s.at] != '\r' {
				s.at++
			}
			continue
		case strings.HasPrefix(rest, "/*"):
			s.skipPast("*/")
			continue
		case c == '"':
			s.skipPast(`"`)
		case strings.HasPrefix(rest, "#{"):
			s.skipPast("#}")
		case strings.HasPrefix(rest, "${"):
			s.skipPast("}")
		default:
			for s.at < len(s.text) && s.text[s.at] > ' ' && !isMark(s.text[s.at]) &&
				!strings.HasPrefix(s.text[s.at:], "//") {
				s.at++
			}
		}
		return s.text[start:s.at]
	}
	return ""
}

func (s *scanner) peek() string {
	ahead := *s
	return ahead.next()
}

func (s *scanner) expect(mark string) {
	if got := s.next(); got == "" {
		s.fail("the file ends where %q should be", mark)
	} else if got != mark {
		s.fail("found %.40q where %q should be", got, mark)
	}
}

func (s *scanner) number() float64 {
	word := s.next()
	v, err := strconv.ParseFloat(word, 64)
	if err != nil || math.IsNaN(v) || math.IsInf(v, 0) {
		s.fail("found %.40q where a finite number should be", word)
	}
	return v
}

// index reads a whole number below a limit.
func (s *scanner) index(limit int) int {
	word := s.next()
	i, err := strconv.Atoi(word)
	if err != nil || i < 0 || i >= limit {
		s.fail("found %.40q where a whole number from 0 to %d should be", word, limit-1)
		return 0
	}
	return i
}

// list calls item for each of a list, such as 2(4 5), (4 5), or 2{4} if it has at most so many.
func (s *scanner) list(mostRepeats int, item func()) {
	declared, count := -1, 0
	if s.peek() != "(" {
		declared = s.index(math.MaxInt32)
	}
	if s.peek() == "{" && declared <= mostRepeats {
		s.next()
		for start := s.at; count < declared; count++ {
			s.at = start
			item()
		}
		s.skipPast("}")
		return
	}
	for s.expect("("); s.peek() != ")" && s.peek() != ""; count++ {
		if item(); count%(1<<16) == 1<<16-1 {
			observe.Poll()
		}
	}
	if s.expect(")"); declared >= 0 && count != declared {
		s.fail("the list has %d items, but declares %d", count, declared)
	}
}

// header reads the FoamFile dictionary, and returns the class of the file.
func (s *scanner) header() string {
	s.expect("FoamFile")
	s.expect("{")
	d := s.dictionary(nil)
	if d.word("format") == "binary" {
		s.fail("the file is binary; set writeFormat to ascii in system/controlDict, and run foamFormatConvert")
	}
	return d.word("class")
}
