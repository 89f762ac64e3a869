package meshfile

import (
	"bytes"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
)

// A scanner reads words that white space separates, and skips comments from # to the end of the
// line. After the first error it returns zeros.
type scanner struct {
	text  []byte
	at    int
	words int
	err   error
	raw   *encoding // while numbers are bytes
}

func (s *scanner) ok() bool { return s.err == nil }

func (s *scanner) failf(format string, args ...any) {
	if s.ok() && s.raw != nil {
		s.err = fmt.Errorf("byte %d: %s", s.at, fmt.Sprintf(format, args...))
	}
	if s.ok() {
		read := s.text[:s.at]
		line := 1 + max(bytes.Count(read, []byte("\n")), bytes.Count(read, []byte("\r")))
		s.err = fmt.Errorf("line %d: %s", line, fmt.Sprintf(format, args...))
	}
}

func (s *scanner) step() {
	s.words++
	mesh.PollEvery(s.words)
}

// next returns the next word, which is empty at the end.
func (s *scanner) next() []byte {
	s.step()
	for s.ok() && s.at < len(s.text) {
		switch c := s.text[s.at]; {
		case c == '#':
			for s.at < len(s.text) && s.text[s.at] != '\n' && s.text[s.at] != '\r' {
				s.at++
			}
		case c <= ' ':
			s.at++
		default:
			rest, n := s.text[s.at:], 1
			for n < len(rest) && rest[n] > ' ' && rest[n] != '#' {
				n++
			}
			s.at += n
			return rest[:n]
		}
	}
	return nil
}

// word returns the next word in lower case.
func (s *scanner) word() string { return strings.ToLower(string(s.next())) }

func (s *scanner) peek() string {
	ahead := *s
	return ahead.word()
}

func (s *scanner) unexpected(found []byte, what string) {
	if len(found) == 0 {
		s.failf("the file is cut short: expected %s", what)
	} else {
		s.failf("the file is damaged: expected %s, found %.40q", what, found)
	}
}

func (s *scanner) expect(keyword string) {
	if w := s.next(); !bytes.EqualFold(w, []byte(keyword)) {
		s.unexpected(w, strconv.Quote(keyword))
	}
}

// digits reads the next word if it is a plain number, as nearly all of a mesh's are.
func (s *scanner) digits() (n int, ok bool) {
	text, at := s.text, s.at
	for at < len(text) && text[at] <= ' ' {
		at++
	}
	start := at
	for ; at < len(text) && text[at]-'0' < 10; at++ {
		n = 10*n + int(text[at]-'0')
	}
	if at == start || at-start > 15 || at == len(text) || text[at] > ' ' || !s.ok() {
		return 0, false
	}
	s.at = at
	s.step()
	return n, true
}

// size reads what a binary file of version 4.1 stores as a size_t.
func (s *scanner) size(what string) int {
	if s.raw != nil {
		return s.rawInteger(s.raw.size, what)
	}
	return s.integer(what)
}

func (s *scanner) integer(what string) int {
	if s.raw != nil {
		return s.rawInteger(4, what)
	}
	if n, ok := s.digits(); ok {
		return n
	}
	w := s.next()
	n, err := strconv.Atoi(string(w))
	if err != nil {
		s.unexpected(w, what)
		return 0
	}
	return n
}

// between reads an integer from low to high. After an error it returns low.
func (s *scanner) between(low, high int, what string) int {
	return s.within(s.integer(what), low, high, what)
}

func (s *scanner) within(n, low, high int, what string) int {
	if n < low || n > high {
		s.failf("%s is %d, outside %d to %d", what, n, low, high)
		return low
	}
	return n
}

// count reads the number of items that follow.
func (s *scanner) count(what string) int {
	n := s.within(s.size(what), 0, math.MaxInt32, what)
	if !s.holds(n) {
		s.failf("the file is cut short or damaged: %s is %d, more than the rest of it can hold", what, n)
		return 0
	}
	return n
}

// room returns how many words the rest of the text can hold.
func (s *scanner) room() int { return (len(s.text) - s.at) / 2 }

func (s *scanner) holds(n int) bool { return n <= s.room() }

func (s *scanner) point() mesh.Vec {
	return mesh.Vec{X: s.coordinate(), Y: s.coordinate(), Z: s.coordinate()}
}

func (s *scanner) coordinate() float64 {
	if s.raw != nil {
		x := s.rawFloat("a coordinate")
		if math.IsNaN(x) || math.IsInf(x, 0) {
			s.failf("the file is damaged: expected a finite coordinate, found %g", x)
		}
		return x
	}
	if n, ok := s.digits(); ok {
		return float64(n)
	}
	w := s.next()
	x, err := strconv.ParseFloat(string(w), 64)
	if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
		s.unexpected(w, "a finite coordinate")
		return 0
	}
	return x
}

// skip passes over n floating-point numbers.
func (s *scanner) skip(n int) {
	for ; n > 0 && s.ok(); n-- {
		if s.raw != nil {
			s.rawFloat("a number")
		} else {
			s.next()
		}
	}
}

// list reads a count, and appends as many integers to values.
func (s *scanner) list(values []int, what string) []int {
	for n := s.count("the number of tags"); n > 0 && s.ok(); n-- {
		values = append(values, s.integer(what))
	}
	return values
}

// quoted reads a name in double quotes on one line, or else a word.
func (s *scanner) quoted() string {
	w := s.next()
	if !bytes.HasPrefix(w, []byte(`"`)) {
		return string(w)
	}
	s.at -= len(w) - 1
	end := bytes.IndexAny(s.text[s.at:], "\"\r\n")
	if end < 0 || s.text[s.at+end] != '"' {
		s.unexpected(w, "a name in quotes")
		return ""
	}
	name := s.text[s.at:][:end]
	s.at += end + 1
	return string(name)
}
