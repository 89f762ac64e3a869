package table

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/ops/internal/numbers"
)

// Select returns the named columns, in that order.
func (t *Table) Select(columns ...string) *Table {
	part := &Table{rows: t.rows}
	for _, name := range columns {
		chosen := []*column{t.column(name)}
		if t.isEstimate(name) {
			chosen = each(len(estimateFields), func(k int) *column { return t.lookup(name + estimateFields[k]) })
		}
		for _, c := range chosen {
			if c != nil && !slices.Contains(part.columns, c) {
				part.columns = append(part.columns, c)
			}
		}
	}
	return part
}

// Filter returns the rows for which keep is true.
func (t *Table) Filter(keep func(r Row) bool) *Table {
	rows, count := hostmem.Undefined[int](t.rows), 0
	for i := range rows {
		rows[count], count = i, count+oneIf(keep(Row{t, i}))
	}
	return t.pick(rows[:count])
}

// Where returns the rows that have a given number, text or boolean in a column. Numbers that are
// not whole may differ by rounding, as 0.1+0.2 does from 0.3.
func (t *Table) Where(column string, value any) *Table {
	c, text := t.column(column), fmt.Sprint(value)
	x, isNumber := numbers.Float(reflect.ValueOf(value))
	if !isNumber || c.texts != nil && (c.floats == nil || math.Abs(x) >= 1e15) {
		return t.Filter(func(r Row) bool { return c.text(r.index) == text })
	}
	if math.IsNaN(x) {
		return t.Filter(func(r Row) bool { return math.IsNaN(c.floats[r.index]) })
	}
	return t.Between(column, x, x)
}

// Between returns the rows whose number in a column is from low to high, with the rounding that [Table.Where] allows.
func (t *Table) Between(column string, low, high float64) *Table {
	slack := func(x float64) float64 {
		if x == math.Trunc(x) {
			return 0
		}
		return 1e-14 * math.Abs(x)
	}
	values := t.column(column).floats
	if values == nil {
		values = t.Floats(column)
	}
	low, high = low-slack(low), high+slack(high)
	rows, count := hostmem.Undefined[int](t.rows), 0
	for i, x := range values {
		rows[count], count = i, count+oneIf(x >= low)&oneIf(x <= high)
	}
	return t.pick(rows[:count])
}

// oneIf lets a loop count with no branch to mispredict.
func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func (t *Table) pick(rows []int) *Table {
	part := &Table{columns: make([]*column, len(t.columns)), rows: len(rows)}
	parallel.For(len(t.columns), 1+1<<16/(len(rows)+1), func(lo, hi int) {
		for k := lo; k < hi; k++ {
			c := *t.columns[k]
			c.floats, c.texts = gather(c.floats, rows), gather(c.texts, rows)
			part.columns[k] = &c
		}
	})
	return part
}

func gather[T float64 | uint64 | string](values []T, rows []int) []T {
	if values == nil {
		return nil
	}
	var picked []T
	if _, hasPointers := any(values).([]string); hasPointers {
		picked = make([]T, len(rows))
	} else {
		picked = hostmem.Undefined[T](len(rows))
	}
	parallel.For(len(rows), 1<<15, func(lo, hi int) {
		for k, i := range rows[lo:hi] {
			picked[lo+k] = values[i]
		}
	})
	return picked
}

// Sort returns the rows in ascending order of some columns, the first of which counts most. A
// minus sign before a name asks for descending order. Ties keep their order, and NaN comes last.
func (t *Table) Sort(by ...string) *Table { return t.pick(t.order(by)) }

func (t *Table) order(by []string) []int {
	rows := each(t.rows, func(i int) int { return i })
	for _, name := range slices.Backward(by) {
		descending := strings.HasPrefix(name, "-") && !t.has(name)
		if descending {
			name = name[1:]
		}
		rows = sortByKey(rows, t.column(name).keys(descending))
	}
	return rows
}

// keys returns numbers whose order is that of the rows.
func (c *column) keys(descending bool) []uint64 {
	var keys []uint64
	if c.floats != nil && !c.hasLongIntegers() {
		keys = each(len(c.floats), func(i int) uint64 {
			bits := math.Float64bits(c.floats[i] + 0) // which turns -0 into 0
			return bits ^ (uint64(int64(bits)>>63) | 1<<63)
		})
	} else {
		keys = c.ranks()
	}
	for i := range keys {
		if c.floats != nil && math.IsNaN(c.floats[i]) {
			keys[i] = math.MaxUint64
		} else if descending {
			keys[i] = ^keys[i]
		}
	}
	return keys
}

func (c *column) hasLongIntegers() bool {
	return c.texts != nil && slices.ContainsFunc(c.floats, func(x float64) bool { return math.Abs(x) >= 1e15 })
}

// ranks returns the place of each text among the distinct ones.
func (c *column) ranks() []uint64 {
	var distinct []int // the first row of each
	seen, keys := map[string]int{}, make([]uint64, len(c.texts))
	for i, text := range c.texts {
		first, ok := seen[text]
		if !ok {
			first, seen[text], distinct = i, i, append(distinct, i)
		}
		keys[i] = uint64(first)
	}
	slices.SortFunc(distinct, func(i, j int) int {
		if c.floats != nil && c.floats[i] != c.floats[j] {
			return cmp.Compare(c.floats[i], c.floats[j])
		}
		return strings.Compare(c.texts[i], c.texts[j])
	})
	ranks := make([]uint64, len(keys))
	for rank, i := range distinct {
		ranks[i] = uint64(rank) + 1
	}
	return each(len(keys), func(i int) uint64 { return ranks[keys[i]] })
}

// sortByKey reorders rows stably, by a few bits of their keys at a time. Comparing would take five times as long.
func sortByKey(rows []int, keys []uint64) []int {
	const bits = 11
	keys = gather(keys, rows)
	var varying uint64
	for _, key := range keys {
		varying |= key ^ keys[0]
	}
	nextRows, nextKeys := make([]int, len(rows)), make([]uint64, len(rows))
	for shift := 0; shift < 64; shift += bits {
		if varying>>shift%(1<<bits) == 0 {
			continue
		}
		var starts [1<<bits + 1]int
		for _, key := range keys {
			starts[key>>shift%(1<<bits)+1]++
		}
		for digit := range 1 << bits {
			starts[digit+1] += starts[digit]
		}
		for i, key := range keys {
			at := &starts[key>>shift%(1<<bits)]
			nextRows[*at], nextKeys[*at] = rows[i], key
			*at++
		}
		rows, nextRows, keys, nextKeys = nextRows, rows, nextKeys, keys
	}
	return rows
}

// Group returns a table for each combination of values that some columns have, in ascending order of those.
func (t *Table) Group(by ...string) []*Table {
	groups := t.groups(by)
	return each(len(groups), func(k int) *Table { return t.pick(groups[k]) })
}

func (t *Table) groups(by []string) (groups [][]int) {
	rows := each(t.rows, func(i int) int { return i })
	keys := each(len(by), func(k int) []uint64 { return t.column(by[k]).keys(false) })
	for _, key := range slices.Backward(keys) {
		rows = sortByKey(rows, key)
	}
	for start, i := 0, 1; i <= len(rows); i++ {
		if i == len(rows) || slices.ContainsFunc(keys, func(key []uint64) bool { return key[rows[i]] != key[rows[start]] }) {
			groups, start = append(groups, rows[start:i]), i
		}
	}
	return groups
}

// Aggregate returns a row for each [Table.Group], with the columns that define it and f of its
// numbers in one more. f takes a []float64, and returns a number or a struct such as an estimate,
// and perhaps an error: stats.Mean, slices.Max[[]float64] and floats.Sum all do.
func (t *Table) Aggregate(column string, f any, by ...string) (*Table, error) {
	call, values, groups := reflect.ValueOf(f), t.Floats(column), t.groups(by)
	if !isSummary(call) {
		panic(fmt.Sprintf("table.Aggregate: got a %T, but need a func([]float64) T or func([]float64) (T, error)", f))
	}
	keys := t.Select(by...).pick(each(len(groups), func(k int) int { return groups[k][0] }))
	results := reflect.MakeSlice(reflect.SliceOf(call.Type().Out(0)), len(groups), len(groups))
	for k, rows := range groups {
		out := call.Call([]reflect.Value{reflect.ValueOf(gather(values, rows))})
		if len(out) == 2 && !out[1].IsNil() {
			group := each(len(by), func(j int) string { return by[j] + " = " + keys.Row(k).Text(by[j]) })
			return nil, fmt.Errorf("table.Aggregate: %s at %s: %w", column, strings.Join(group, ", "),
				out[1].Interface().(error))
		}
		results.Index(k).Set(out[0])
	}
	return keys.With(column, results.Interface()), nil
}

func isSummary(f reflect.Value) bool {
	if f.Kind() != reflect.Func {
		return false
	}
	t := f.Type()
	return t.NumIn() == 1 && !t.IsVariadic() && reflect.TypeFor[[]float64]().AssignableTo(t.In(0)) &&
		(t.NumOut() == 1 || t.NumOut() == 2 && t.Out(1) == reflect.TypeFor[error]())
}
