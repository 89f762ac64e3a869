package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/spreadsheet"
)

// sampled is how many rows at the start of a file decide its layout.
const sampled = 200

// A layout is where a file's table lies, and how its cells are parted.
type layout struct {
	separator rune
	names     []string // "" for a column that has none
	start     int      // the offset of the first row
}

// A record is a row that is not blank.
type record struct {
	cells      []string
	start, end int  // offsets
	afterGap   bool // a blank row comes before it
}

func newReader(text []byte, separator rune) *csv.Reader {
	r := csv.NewReader(bytes.NewReader(text))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = separator, -1, separator != '\t'
	return r
}

// trim takes the spaces off cells, and returns the number up to the last one that is not empty.
func trim(cells []string) (used int) {
	for k, cell := range cells {
		cells[k] = strings.TrimSpace(cell)
		if cells[k] != "" {
			used = k + 1
		}
	}
	return used
}

func sample(text []byte, separator rune) (records []record) {
	r := newReader(text, separator)
	for start, gap := 0, false; len(records) < sampled && start < 1<<24; start = int(r.InputOffset()) {
		cells, err := r.Read()
		if err == io.EOF {
			break
		}
		used := trim(cells)
		if separator == ' ' {
			cells = cells[:used]
		}
		if err != nil { // a title may have any quotes; in the table they are reported later
			cells = strings.Split(string(text[start:r.InputOffset()]), string(separator))
			used = trim(cells)
		}
		if used > 0 {
			blankLine := text[start] == '\n' || text[start] == '\r'
			records = append(records, record{cells, start, int(r.InputOffset()), gap || blankLine})
		}
		gap = used == 0
	}
	return records
}

// commonWidth returns the number of cells that most records have, and how many have it.
func commonWidth(records []record) (width, count int) {
	counts := map[int]int{}
	for _, r := range records {
		n := len(r.cells)
		counts[n]++
		if counts[n] > count || counts[n] == count && n > width {
			width, count = n, counts[n]
		}
	}
	return width, count
}

func isNumber(cell string) bool {
	_, point := parseNumber(cell, '.')
	_, comma := parseNumber(cell, ',')
	return (point || comma) && !isMissing(cell)
}

func allNumbers(r record) bool {
	return !slices.ContainsFunc(r.cells, func(cell string) bool { return !isNumber(cell) && !isMissing(cell) })
}

func noNumbers(r record) bool { return !slices.ContainsFunc(r.cells, isNumber) }

// findSeparator takes the one that cuts the most rows alike.
func findSeparator(text []byte) rune {
	const none = '\x1f' // for a single column
	lines := sample(text, none)
	if first := slices.IndexFunc(lines, allNumbers); first > 0 && !strings.ContainsAny(lines[first-1].cells[0], ",;\t") &&
		!slices.ContainsFunc(lines[first:],
			func(r record) bool { return !allNumbers(r) || strings.Contains(r.cells[0], " ") }) {
		return none // and any commas are decimal
	}
	best, most := none, 0
	for _, separator := range "\t;,|" {
		records := sample(text, separator)
		if width, count := commonWidth(records); width > 1 && count > most {
			best, most = separator, count
		}
	}
	// Spaces part the numbers that programs print, but not the words of one column of text.
	words := sample(text, ' ')
	if width, count := commonWidth(words); width > 1 && count > most && !noNumbers(words[len(words)-1]) &&
		(best == none || allNumbers(words[len(words)-1])) && len(words)-count <= count {
		return ' '
	}
	return best
}

// checkWidth refuses a line of far too many cells before they are cut, which takes ninety bytes for each.
func checkWidth(text []byte) error {
	const mostCells = 10 * mostColumns
	for start := 0; start+mostCells < len(text); start++ {
		if last := bytes.LastIndexByte(text[start:start+mostCells], '\n'); last >= 0 {
			start += last
			continue
		}
		cells, quoted := 0, false
		for ; start < len(text)-1 && text[start] != '\n' && cells <= mostCells; start++ {
			quoted = quoted != (text[start] == '"')
			if !quoted && strings.IndexByte(",;\t| ", text[start]) >= 0 && (text[start] != ' ' || text[start+1] != ' ') {
				cells++
			}
		}
		if cells > mostCells {
			return fmt.Errorf("line %d has over a million cells, and the limit is %d columns",
				1+bytes.Count(text[:start], []byte("\n")), mostColumns)
		}
	}
	return nil
}

func findLayout(text []byte, separator rune) (l layout, err error) {
	if err := checkWidth(text); err != nil {
		return l, err
	}
	if hint, _, _ := bytes.Cut(text, []byte("\n")); bytes.HasPrefix(hint, []byte("sep=")) && len(hint) > 4 { // Excel's
		if separator == 0 {
			separator = rune(hint[4])
		}
		l.start = min(len(hint)+1, len(text))
		text = text[l.start:]
	}
	if separator == 0 {
		separator = findSeparator(text)
	}
	if _, err := newReader(nil, separator).Read(); err != io.EOF {
		return l, fmt.Errorf("%q cannot stand between cells", separator)
	}
	l.separator = separator
	records := sample(text, separator)
	if len(records) == 0 {
		return l, errors.New("the file has no rows")
	}
	at := findHeader(records, separator)
	header := records[at]
	if !allNumbers(header) || noNumbers(header) {
		l.names = header.cells
		if at+2 < len(records) && hasUnits(records[at+1], records[at+2:]) {
			header = records[at+1]
		}
		l.start += header.end
	} else {
		l.start += header.start
		l.names = make([]string, len(header.cells))
		if at > 0 { // as numpy.savetxt writes a header
			comment := sample(bytes.TrimLeft(text[records[at-1].start:records[at-1].end], "# \r\n"), separator)
			if len(comment) > 0 && len(comment[0].cells) == len(l.names) {
				l.names = comment[0].cells
			}
		}
	}
	seen := map[string]bool{}
	for k, name := range l.names {
		l.names[k] = spreadsheet.Plain(name)
		if name != "" && seen[name] {
			return l, fmt.Errorf("two columns are named %q", name)
		}
		seen[name] = true
	}
	return l, nil
}

// findHeader passes over titles, notes and comments, and returns the header, or the first row if there is none.
func findHeader(records []record, separator rune) int {
	filled := func(r record) int { return len(slices.DeleteFunc(slices.Clone(r.cells), isEmpty)) }
	width, _ := commonWidth(records)
	fullest := 0
	for _, r := range records {
		if len(r.cells) == width {
			fullest = max(fullest, filled(r))
		}
	}
	for i, r := range records[:len(records)-1] {
		next := records[i+1]
		isComment := strings.HasPrefix(r.cells[0], "#") && (r.cells[0] != "#" || separator == ' ')
		switch {
		case isComment && (noNumbers(next) || allNumbers(next) || len(r.cells) != width):
		case next.afterGap && noNumbers(next) && filled(next) >= filled(r) && (!noNumbers(r) || width == 1) && i < 20 &&
			i+2 < len(records) && !noNumbers(records[i+2]): // a note such as "Year,2024" above the header
		case width == 1 && i+2 < len(records) && noNumbers(next) && filled(r) == 1 && i < 5 &&
			allNumbers(records[len(records)-1]) &&
			!isMissing(next.cells[0]) && allNumbers(records[i+2]): // a title above one column of numbers
		case len(r.cells) == width && (filled(r) == fullest || allNumbers(r) && allNumbers(next)):
			return i
		case filled(r) > 1 && noNumbers(r) && !noNumbers(next), filled(r) == 1 && r.cells[0] == "" && !noNumbers(next):
			return i // a header that names fewer or more columns than the rows have
		}
	}
	return len(records) - 1
}

// hasUnits reports whether a row has words above the numbers that follow, and nothing above any text.
func hasUnits(r record, below []record) bool {
	words := 0
	for k, cell := range r.cells {
		above := func(b record) bool { return k < len(b.cells) && !isMissing(b.cells[k]) && !isNumber(b.cells[k]) }
		if isNumber(cell) || cell != "" && slices.ContainsFunc(below, above) {
			return false
		}
		recurs := slices.ContainsFunc(below, func(b record) bool { return k < len(b.cells) && b.cells[k] == cell })
		isUnit := !isMissing(cell) || cell == "-" && !recurs // as for a pure number
		if isUnit && k < len(below[0].cells) && isNumber(below[0].cells[k]) {
			words++
		}
	}
	return words > 0
}

func isEmpty(cell string) bool { return cell == "" }

// letters names a column as spreadsheets do.
func letters(k int) string {
	if k < 26 {
		return string(rune('A' + k))
	}
	return letters(k/26-1) + letters(k%26)
}
