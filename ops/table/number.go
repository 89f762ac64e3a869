package table

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// isMissing reports whether a cell stands for no value.
func isMissing(text string) bool {
	switch strings.ToLower(text) {
	case "", "na", "n/a", "#n/a", "nan", "-nan", "null", "none", "-", "–", "—":
		return true
	}
	return false
}

// parsePlain reads a number as programs write it.
func parsePlain(text string) (float64, bool) {
	if text == "" {
		return math.NaN(), true
	}
	x, err := strconv.ParseFloat(text, 64)
	return x, err == nil && strings.IndexByte(text, '_') < 0 &&
		(len(text) < 3 || text[1]|0x20 != 'x' && text[2]|0x20 != 'x')
}

// parseNumber reads a cell whose decimal mark is a point or a comma, and whose digits may be in
// groups of three. With the mark 0 it takes only plain numbers.
func parseNumber(text string, decimal byte) (float64, bool) {
	if len(text) <= 4 && isMissing(text) {
		return math.NaN(), true
	}
	if decimal == 0 {
		return parsePlain(text)
	}
	if rest, ok := strings.CutPrefix(text, "−"); ok {
		text = "-" + rest
	}
	whole, fraction, hasFraction := strings.Cut(text, string(rune(decimal)))
	if strings.ContainsFunc(whole, isGrouping) {
		whole = ungroup(whole)
		if whole == "" {
			return 0, false
		}
	}
	if hasFraction {
		return parsePlain(whole + "." + fraction)
	}
	return parsePlain(whole)
}

func isGrouping(r rune) bool {
	return r < '0' && strings.ContainsRune("., '", r) || r == '\u00a0' || r == '\u202f' || r == '’'
}

// ungroup returns a whole number without the marks between its thousands, or "" if they are not that.
func ungroup(whole string) string {
	digits := strings.TrimLeft(whole, "+-")
	mark := []rune(digits[strings.IndexFunc(digits, isGrouping):])[0]
	groups := strings.Split(digits, string(mark))
	if first := groups[0]; len(first) < 1 || len(first) > 3 || first[0] == '0' {
		return ""
	}
	for k, group := range groups {
		if k > 0 && len(group) != 3 || strings.Trim(group, "0123456789") != "" {
			return ""
		}
	}
	return strings.ReplaceAll(whole, string(mark), "")
}

// couldBeThousands reports whether a plain number, such as 1.234, is another one with decimal commas.
func couldBeThousands(text string) bool {
	return len(text) > 4 && text[len(text)-4] == '.' && ungroup(text) != ""
}

// losesDigits reports whether a plain number is more likely a label, as 007 is, or too long for a float.
func losesDigits(text string) bool {
	return len(text) > 1 && (text[0] == '0' && text[1] >= '0' || len(text) > 15) && strings.IndexByte(text, '.') < 0 &&
		strings.Trim(text, "-0123456789") == ""
}

// marks is what the cells of a column tell of its decimal mark. Each field holds the first cell of its kind.
type marks struct {
	point, comma string // a number with that mark only
	either       string // a different number with each, such as 1,234
	word         string // no number
}

func marksOf(cells []string) (m marks) {
	for _, cell := range cells {
		a, point := parseNumber(cell, '.')
		b, comma := parseNumber(cell, ',')
		switch {
		case !point && !comma:
			return marks{word: cell}
		case !comma && m.point == "":
			m.point = cell
		case !point && m.comma == "":
			m.comma = cell
		case point && comma && a != b && !math.IsNaN(a) && m.either == "":
			m.either = cell
		}
	}
	return m
}

var errMark = errors.New("say which it is, as in table.Format{Decimal: ','}.ReadCSV(path)")

// choose returns the mark of a column, given those of the whole file. It is 0 if the column is to stay text.
func (m marks) choose(file marks, separator rune) (byte, error) {
	switch {
	case m.word != "":
		return 0, nil
	case m.point != "" && m.comma != "":
		return 0, fmt.Errorf("has a decimal point in %q and a decimal comma in %q", m.point, m.comma)
	case m.comma != "" && separator == ',' && file.point != "": // a list, such as "4,8"
		return 0, nil
	case m.comma != "":
		return ',', nil
	case m.point != "" || m.either == "", file.point != "" && file.comma == "":
		return '.', nil
	case file.comma != "" && file.point == "" && (separator != ',' || strings.Contains(m.either, ",")):
		return ',', nil
	case separator != ';' && !strings.Contains(m.either, ","):
		return '.', nil
	case separator == ';' && file.point == "" && strings.Contains(m.either, ","):
		return ',', nil
	}
	return 0, fmt.Errorf("has %q, whose mark may be decimal or for thousands; %w", m.either, errMark)
}

// booleans returns 1 and 0 for a column of true and false, or nil.
func booleans(cells []string) []float64 {
	isOther := func(cell string) bool {
		return cell != "" && !strings.EqualFold(cell, "true") && !strings.EqualFold(cell, "false")
	}
	if slices.ContainsFunc(cells, isOther) {
		return nil
	}
	return each(len(cells), func(i int) float64 {
		if cells[i] == "" {
			return math.NaN()
		}
		return float64(len("false") - len(cells[i]))
	})
}
