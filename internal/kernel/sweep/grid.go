package sweep

import (
	"encoding/csv"
	"errors"
	"fmt"
	"math/big"
	"regexp"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/runner"
	"github.com/gopherlab/gopherlab/internal/kernel/session"
)

// MaxPoints is the size of the largest grid.
const MaxPoints = 100_000

var errTooLarge = fmt.Errorf("a sweep has at most %d points", MaxPoints)

// An Axis is a parameter with the values that it takes.
type Axis struct {
	Name   string
	Values []string
}

// ParseAxis reads name=list. The list is separated by commas, with CSV's double
// quotes around a value that holds one, and first:last or first:last:step
// stands for a range of numbers with both ends.
func ParseAxis(text string) (Axis, error) {
	param, err := runner.ParseParam(text)
	if err != nil {
		return Axis{}, err
	}
	reader := csv.NewReader(strings.NewReader(param.Value))
	reader.TrimLeadingSpace = true
	rows, err := reader.ReadAll()
	if err != nil {
		return Axis{}, fmt.Errorf("%w; to use a comma or a quote in a value, quote it as in CSV", err)
	}
	axis, seen := Axis{Name: param.Name}, map[string]bool{}
	for _, item := range slices.Concat(rows...) {
		values, err := expand(strings.TrimSpace(item))
		if err != nil {
			return Axis{}, err
		}
		for _, value := range values {
			if !seen[value] {
				axis.Values, seen[value] = append(axis.Values, value), true
			}
		}
		if len(axis.Values) > MaxPoints {
			return Axis{}, errTooLarge
		}
	}
	if len(axis.Values) == 0 {
		return Axis{}, errors.New("no value is given")
	}
	return axis, nil
}

const decimal = `([-+]?(?:\d{1,30}\.?\d{0,30}|\.\d{1,30})(?:[eE][-+]?\d{1,2})?)`

var numericRange = regexp.MustCompile(`^` + decimal + ` *: *` + decimal + `(?: *: *` + decimal + `)?$`)

// expand counts in exact decimals, so that 0.1:0.3:0.1 ends on 0.3.
func expand(item string) ([]string, error) {
	m := numericRange.FindStringSubmatch(item)
	if item == "" {
		return nil, nil
	} else if m == nil {
		return []string{item}, nil
	}
	if m[3] == "" {
		m[3] = "1"
	}
	var first, last, step, steps big.Rat
	first.SetString(m[1])
	last.SetString(m[2])
	step.SetString(m[3])
	if step.Sign() == 0 || steps.Quo(steps.Sub(&last, &first), &step).Sign() < 0 {
		return nil, fmt.Errorf("the range %s is empty; write first:last:step", item)
	}
	if steps.Cmp(big.NewRat(MaxPoints, 1)) >= 0 {
		return nil, errTooLarge
	}
	if steps.Sign() > 0 && steps.Cmp(big.NewRat(1, 1)) < 0 {
		return nil, fmt.Errorf("the step of %s is longer than the range; write first:last:step", item)
	}
	values := make([]string, new(big.Int).Quo(steps.Num(), steps.Denom()).Int64()+1)
	for i := range values {
		digits, _ := first.FloatPrec()
		values[i] = first.FloatString(digits)
		first.Add(&first, &step)
	}
	return values, nil
}

// A Point has one value for each axis.
type Point []session.Param

// String returns the point as name=value pairs, without an index that follows from the others.
func (p Point) String() string {
	var words []string
	for i, param := range p {
		if param.Name != indexName || param.Value != fmt.Sprint(slices.Delete(slices.Clone(p), i, i+1).index()) {
			words = append(words, param.Name+"="+param.Value)
		}
	}
	return strings.Join(words, " ")
}

// pairs returns name=value for each parameter, in an order that is not that of the axes.
func (p Point) pairs() (pairs []string) {
	for _, param := range p {
		pairs = append(pairs, param.Name+"="+param.Value)
	}
	slices.Sort(pairs)
	return pairs
}

// grid returns every combination, with the last axis changing fastest.
func grid(axes []Axis) ([]Point, error) {
	if len(axes) == 0 {
		return nil, errors.New("give at least one parameter, as -p name=value,value")
	}
	points := []Point{nil}
	for _, axis := range axes {
		if len(points)*len(axis.Values) > MaxPoints {
			return nil, errTooLarge
		}
		var longer []Point
		for _, p := range points {
			for _, value := range axis.Values {
				longer = append(longer, append(slices.Clip(p), session.Param{Name: axis.Name, Value: value}))
			}
		}
		points = longer
	}
	return points, nil
}
