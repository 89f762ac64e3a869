package session

import (
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/gopherlab/gopherlab/internal/kernel/compile"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/assist"
	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
	"github.com/gopherlab/gopherlab/kernel/display"
)

// A Completion is what could replace the code from Start to End, which count
// code points.
type Completion struct {
	Start, End int
	Matches    []Match
}

// A Match is one way to complete a name.
type Match = assist.Match

func byteOffset(code string, cursor int) int {
	for offset := range code {
		if cursor <= 0 {
			return offset
		}
		cursor--
	}
	return len(code)
}

var (
	commandTyped = regexp.MustCompile(`(?:^|\n)[ \t]*(%%?\w*)$`)
	commandNames = regexp.MustCompile(`%%?[a-z]+`)
)

// Complete returns the names that could stand at a cursor, which counts code
// points. It may be called while a cell runs.
func (s *Session) Complete(code string, cursor int) (c Completion) {
	defer survive(new(error))
	end := byteOffset(code, cursor)
	start, matches := end, []Match(nil)
	if m := commandTyped.FindStringSubmatch(code[:end]); m != nil {
		start -= len(m[1])
		for _, name := range slices.Compact(slices.Sorted(slices.Values(commandNames.FindAllString(Help, -1)))) {
			if strings.HasPrefix(name, m[1]) {
				matches = append(matches, Match{Text: name, Kind: "magic"})
			}
		}
	} else if at, files, ok := s.completePath(code[:end]); ok {
		start, matches = at, files
	} else if state := s.stateSoon(); state != nil {
		start, matches = assist.Complete(state.Checked, code, end)
	}
	return Completion{utf8.RuneCountInString(code[:start]), utf8.RuneCountInString(code[:end]), matches}
}

// Inspect describes the name at a cursor, or else the function whose arguments
// the cursor is in. With detail above 0 it adds the source.
func (s *Session) Inspect(code string, cursor, detail int) (d Data, found bool) {
	defer survive(new(error))
	text := ""
	if state := s.stateSoon(); state != nil {
		text = assist.Inspect(state.Checked, code, byteOffset(code, cursor), detail > 0)
	}
	if text == "" {
		return dataOf(&wire.Bundle{}), false
	}
	return dataOf(&wire.Bundle{Data: display.MIMEMap{display.MIMETypeText: text}}), true
}

// stateSoon returns the state, or nil if the one-off build is still under way.
func (s *Session) stateSoon() *compile.State {
	select {
	case <-s.ready:
	case <-time.After(time.Second):
	}
	return s.state.Load()
}

// IsComplete says whether code is "complete", "invalid", or "incomplete" and to
// be continued with the given indent.
func IsComplete(code string) (status, indent string) {
	return syntax.Split(code, func(string) bool { return false }).Status()
}
