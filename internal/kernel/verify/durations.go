package verify

import (
	"go/scanner"
	"go/token"
	"regexp"
	"slices"
	"strconv"
	"time"
)

var (
	// duration matches what may be a time.Duration, with its padding.
	duration = regexp.MustCompile(`[ \t]*\b((?:\d+h)?(?:\d+m)?\d+(?:\.\d+)?(ns|µs|ms|s))\b[ \t]*`)
	logStamp = regexp.MustCompile(`^\d{4}/\d\d/\d\d \d\d:\d\d:\d\d(?:\.\d+)? `)

	// A string can put a unit behind a number: by a format, or by starting with it or spelling both.
	formatsUnit = regexp.MustCompile(`%[-+# \d.*\[\]]*[a-zA-Z](ns|µs|ms|s)\b`)
	spellsUnit  = regexp.MustCompile(`(?:^|(?:^|[\s=:(])\d+(?:\.\d+)?)(ns|µs|ms|s)\b`)
)

// unitsIn returns the units of time that pattern finds in the strings of some code.
func unitsIn(code string, pattern *regexp.Regexp) (units []string) {
	var s scanner.Scanner
	s.Init(token.NewFileSet().AddFile("", -1, len(code)), []byte(code), nil, 0)
	for {
		_, kind, literal := s.Scan()
		if kind == token.EOF {
			return units
		}
		if text, err := strconv.Unquote(literal); kind == token.STRING && err == nil {
			for _, m := range pattern.FindAllStringSubmatch(text, -1) {
				units = append(units, m[1])
			}
		}
	}
}

// withoutDurations blanks out each time.Duration in a line. Printed text has no types,
// so that is a word which is spelled just as Go spells one, unless its unit is among
// those that the notebook's own strings put behind numbers: "%.1fs" makes a result.
func withoutDurations(line string, ownUnits []string) string {
	return duration.ReplaceAllStringFunc(line, func(match string) string {
		m := duration.FindStringSubmatch(match)
		d, err := time.ParseDuration(m[1])
		if err != nil || d.String() != m[1] || slices.Contains(ownUnits, m[2]) {
			return match
		}
		return " <duration> "
	})
}
