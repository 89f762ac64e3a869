package session

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// pathTyped matches a line that ends within a string, or in an argument of %cd or of a shell command.
var pathTyped = regexp.MustCompile(`^[ \t]*(?:%cd|[!$]\S+)\s(?:.*\s)?([^\s"']*)$|` +
	`^(?:[^"'` + "`" + `]|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|` + "`[^`]*`)*[\"`]([^\"`]*)$")

// completePath returns the files that could end some code, and where their names start.
// It reports false if no path is being typed.
func (s *Session) completePath(code string) (start int, matches []Match, ok bool) {
	m := pathTyped.FindStringSubmatch(code[strings.LastIndexByte(code, '\n')+1:])
	if m == nil {
		return 0, nil, false
	}
	dir, prefix := filepath.Split(m[1] + m[2])
	if !filepath.IsAbs(dir) { // a cell may have changed the worker's folder
		dir = filepath.Join(s.workingDir(), dir)
	}
	entries, _ := os.ReadDir(dir) // a string that is no path has no matches
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(name, prefix) || prefix == "" && name[0] == '.' || strings.ContainsAny(name, "\"`\\\n") {
			continue
		}
		if info, err := os.Stat(filepath.Join(dir, name)); err == nil && info.IsDir() {
			name += "/"
		}
		matches = append(matches, Match{Text: name, Kind: "path"})
	}
	return len(code) - len(prefix), matches, true
}

func (s *Session) workingDir() string {
	if dir, err := os.Readlink(fmt.Sprintf("/proc/%d/cwd", s.workerID.Load())); err == nil {
		return dir
	}
	return s.cfg.Dir
}
