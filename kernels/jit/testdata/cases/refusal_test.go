package cases

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
)

var factorialLine = line() + 2

func factorial(n int) int {
	return pick(n < 2, func() int { return 1 }, func() int { return n * factorial(n-1) })()
}

func TestRefusals(t *testing.T) {
	d, g, v := newData(), rng.New(1), ops.Zeros[float64](9)
	list, table, name, total := []int{1}, map[int]int{}, "a", 0
	var shape fmt.Stringer
	var done chan int
	for _, c := range []struct {
		line    int
		kernel  func(i int)
		refusal string
		instead string
	}{
		{line(), func(i int) { _ = list[i] }, "use the slice list", "ops.FromSlice"},
		{line(), func(i int) { _ = d.history[i] }, "use a slice that it has captured", "vector or an array"},
		{line(), func(i int) { _ = table[i] }, "use the map table", "array or a vector"},
		{line(), func(i int) { _ = name == "b" }, "use the string name", "number or a bool"},
		{line(), func(i int) { _ = shape == nil }, "use the interface value shape", "function value"},
		{line(), func(i int) { _ = any(d).(*data) }, "ask for the type of any(d)", "a function for each type"},
		{line(), func(i int) { _, _ = any(i).(error) }, "test for the type error", "a function for each type"},
		{line(), func(i int) { total += i }, "assign to total", "ops.SumOver"},
		{line(), func(i int) { d.weights[i] = 1 }, "assign to d.weights[i]", "with Set"},
		{line(), func(i int) { p := &total; *p = i }, "assign to a variable that it has captured", "work on a copy"},
		{line(), func(i int) { _ = make([]int, i) }, "allocate memory with make", "array of a fixed size"},
		{line(), func(i int) { _ = append([]int{}, i) }, "allocate memory with append", "array of a fixed size"},
		{line(), func(i int) { fmt.Println(i) }, "call fmt.Println", "print that after"},
		{line(), func(i int) { _ = rand.Float64() }, "call rand.Float64", "lanes.At(i)"},
		{line(), func(i int) { _ = g.Float64() }, "call g.Float64", "lanes.At(i)"},
		{line(), func(i int) { _ = ops.Sum(v) }, "call ops.Sum", "loop over At"},
		{line(), func(i int) { v.Slice(0, i) }, "call v.Slice", "before the kernel"},
		{line(), func(i int) { runtime.Gosched() }, "call runtime.Gosched", "before the kernel"},
		{line(), func(i int) { done <- i }, "use goroutines or channels", "into a vector"},
		{line(), func(i int) { defer v.Set(i, 1) }, "defer a call", "before each return"},
		{line(), func(i int) { var a [5000]int; a[i] = 1; v.Set(i, float64(a[1])) }, "have more than 4096 numbers", "row of a grid"},
		{factorialLine + 1, func(i int) { factorial(i) }, "be recursive", "write a loop"},
	} {
		want := fmt.Sprintf("refusal_test.go:%d: a kernel cannot %s", c.line, c.refusal)
		devtest.Panics(t, func() { ops.For(1, c.kernel) }, want, c.instead)
		if err := ops.IsKernel(c.kernel); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("IsKernel gives %v, want %q", err, want)
		}
	}
}
