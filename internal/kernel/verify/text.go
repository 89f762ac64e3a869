package verify

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var number = regexp.MustCompile(`[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?`)

// A textComparer compares printed results.
type textComparer struct {
	exact     bool
	tol       Tolerance
	unrounded bool     // numbers have all their digits
	devices   []string // names that stand for each other

	// Only with a skip, which is told of each, are printed durations and time stamps passed over.
	skip     func(what string)
	ownUnits []string // see withoutDurations
}

// difference shows the first line that differs, or returns "".
func (c textComparer) difference(was, is string) string {
	if was == is {
		return ""
	}
	a, b := strings.Split(was, "\n"), strings.Split(is, "\n")
	for i := range max(len(a), len(b)) {
		x, y := lineAt(a, i), lineAt(b, i)
		if x == y || c.same(c.mask(x), c.mask(y)) {
			continue
		}
		at := 0
		for at < min(len(x), len(y)) && x[at] == y[at] {
			at++
		}
		where := ""
		if max(len(a), len(b)) > 2 {
			where = fmt.Sprintf(", line %d", i+1)
		}
		return fmt.Sprintf("%s\n  was: %s\n  now: %s", where, excerpt(x, at), excerpt(y, at))
	}
	return ""
}

func lineAt(lines []string, i int) string {
	if i < len(lines) {
		return lines[i]
	}
	return "(no such line)"
}

// mask blanks out what is no result.
func (c textComparer) mask(line string) string {
	if c.skip != nil {
		if logStamp.MatchString(line) {
			c.skip("the time stamps of package log")
			line = logStamp.ReplaceAllString(line, "")
		}
		if masked := withoutDurations(line, c.ownUnits); masked != line {
			c.skip(fmt.Sprintf("the duration in %q", excerpt(number.ReplaceAllString(masked, "#"), 0)))
			line = masked
		}
	}
	for _, name := range c.devices {
		line = strings.ReplaceAll(line, name, "<device>")
	}
	return line
}

func (c textComparer) same(x, y string) bool {
	if c.exact {
		return x == y
	}
	// The padding of a column depends on the number in it.
	words := func(s string) string { return strings.Join(strings.Fields(number.ReplaceAllString(s, " # ")), " ") }
	return words(x) == words(y) && slices.EqualFunc(number.FindAllString(x, -1), number.FindAllString(y, -1), c.near)
}

func (c textComparer) near(x, y string) bool {
	a, errA := strconv.ParseFloat(x, 64)
	b, errB := strconv.ParseFloat(y, 64)
	if errA != nil || errB != nil {
		return x == y
	}
	allowed := c.tol.Abs + c.tol.Rel*max(math.Abs(a), math.Abs(b))
	if !c.unrounded {
		allowed += 1.001 * min(lastPlace(x), lastPlace(y))
	}
	return math.Abs(a-b) <= allowed
}

// lastPlace returns the worth of the last digit of a number, by which rounding
// can part two that are very close. It is 0 for whole numbers and for those
// with so few digits that the step would hide a real difference.
func lastPlace(s string) float64 {
	const fewestDigits = 3
	mantissa, exponent, _ := strings.Cut(strings.ToLower(s), "e")
	whole, fraction, _ := strings.Cut(mantissa, ".")
	if fraction == "" || len(strings.TrimLeft(whole+fraction, "+-0")) < fewestDigits {
		return 0
	}
	power, _ := strconv.Atoi(exponent)
	return math.Pow10(power - len(fraction))
}

// excerpt returns a line's worth of s that shows the byte at.
func excerpt(s string, at int) string {
	const width = 100
	if from := at - width/2; len(s) > width && from > 0 {
		s = "…" + s[from:]
	}
	if len(s) > width {
		s = s[:width] + "…"
	}
	return strings.ToValidUTF8(s, "")
}
