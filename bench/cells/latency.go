package main

import (
	"crypto/rand"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
)

const trials = 3

// A kind is a sort of cell. NAME and NUMBER in its code are what gets edited.
type kind struct {
	name, code string
	packages   []string // of the library, for GoNB to import
}

var kinds = []kind{
	{"plain Go", "NAME := NUMBER\nfmt.Println(NAME * NAME)", nil},
	{"a solve", `NAME := sparse.Poisson3D[float64](4)
		b, x := ops.Zeros[float64](64), ops.Zeros[float64](64)
		rng.Uniform(rng.New(NUMBER), b, -1, 1)
		res, err := solve.CG(NAME, b, x, solve.Options{Precond: solve.Jacobi})
		fmt.Println(res.Iterations, err)`, []string{"ops", "ops/sparse", "ops/rng", "ops/solve"}},
	{"a figure, not drawn", `NAME := plots.Line([]float64{1, 2}, []float64{3, NUMBER}).Title("a")
		fmt.Println(NAME != nil)`, []string{"plots"}},
}

// cell returns code that no cache has seen, unless the name is an old one.
func (c kind) cell(name string, number int, forGoNB bool) string {
	code := strings.NewReplacer("NAME", name, "NUMBER", fmt.Sprint(number)).Replace(c.code)
	if !forGoNB {
		return code
	}
	imports := ""
	for _, path := range c.packages {
		imports += fmt.Sprintf("import %q\n", toolchain.Module+"/"+path)
	}
	return imports + "%%\n" + code
}

func newName() string { return "v" + rand.Text()[:8] }

func milliseconds(f func()) float64 {
	start := time.Now()
	f()
	return 1e3 * time.Since(start).Seconds()
}

// median returns the milliseconds that a kernel takes for a cell, or 0 if there
// is no kernel.
func (k *kernel) median(cell func(trial int) string) float64 {
	if k == nil {
		return 0
	}
	var times []float64
	for trial := range trials {
		times = append(times, milliseconds(func() { k.run(cell(trial)) }))
	}
	return bench.Median(times)
}

// both calls f with both kernels, of which GoNB may be nil.
func (l lab) both(f func(ours, gonb *kernel)) {
	ours, gonb := l.ours(), l.gonb()
	f(ours, gonb)
	if ours.stop(); gonb != nil {
		gonb.stop()
	}
}

// faster prints a row whose target is to be so many times as fast as the peer.
func faster(label string, ours, theirs, target float64) {
	bench.Row(label, ours, theirs, theirs/ours, fmt.Sprint("≥ ", target))
}

// untargeted prints a row that is there to be known.
func untargeted(label string, ours, theirs, ratio float64) {
	bench.Row(label, ours, theirs, ratio, "none")
}

// within prints a row whose target is to take at most so many times the peer's time.
func within(label string, ours, theirs, target float64) {
	bench.Row(label, ours, theirs, ours/theirs, fmt.Sprint("≤ ", target))
}

// latencies times each kind of cell, and sums up the new ones.
func (l lab) latencies() {
	ours, theirs := 1.0, 1.0
	for _, c := range kinds {
		a, b := l.latency(c)
		ours, theirs = ours*a, theirs*b
	}
	root := 1 / float64(len(kinds))
	faster("a new cell: geometric mean of the three kinds", math.Pow(ours, root), math.Pow(theirs, root), 5)
}

// latency returns both kernels' times for a new cell.
func (l lab) latency(c kind) (ourNew, theirNew float64) {
	l.both(func(ours, gonb *kernel) {
		compare := func(label string, target float64, cell func(trial int, forGoNB bool) string) float64 {
			theirs := gonb.median(func(trial int) string { return cell(trial, true) })
			faster(c.name+": "+label, ours.median(func(trial int) string { return cell(trial, false) }), theirs, target)
			return theirs
		}
		name := newName()
		theirNew = gonb.median(func(int) string { return c.cell(newName(), 1, true) })
		ourNew = ours.median(func(int) string { return c.cell(newName(), 1, false) })
		untargeted(c.name+": new", ourNew, theirNew, theirNew/ourNew)
		ours.run(c.cell(name, 1, false))
		compare("a number edited", 5, func(trial int, forGoNB bool) string { return c.cell(name, 2+trial, forGoNB) })
		again := compare("unchanged", 6, func(_ int, forGoNB bool) string { return c.cell(name, 2, forGoNB) })
		var restarts []float64
		for range trials {
			k := l.ours()
			restarts = append(restarts, milliseconds(func() { k.run(c.cell(name, 2, false)) }))
			k.stop()
		}
		faster(c.name+": unchanged, after a restart", bench.Median(restarts), again, 6)
	})
	return ourNew, theirNew
}

// runAll times twelve new cells that are queued at once.
func (l lab) runAll() {
	l.both(func(ours, gonb *kernel) {
		for n, some := range [][]kind{kinds[:1], kinds} {
			queue := func(k *kernel) (cells []string) {
				for i := range 12 {
					cells = append(cells, some[i%len(some)].cell(newName(), i, k == gonb))
				}
				return cells
			}
			var times [2]float64
			for i, k := range []*kernel{ours, gonb} {
				if k != nil {
					times[i] = milliseconds(func() { k.run(queue(k)...) })
				}
			}
			faster("Run All of 12 new cells of "+[]string{"plain Go", "the three kinds"}[n], times[0], times[1], 2)
		}
	})
}

// growth times cells early and late in a long notebook, in which each defines a
// type, a function and a variable.
func (l lab) growth() {
	k, prefix := l.ours(), newName()
	defer k.stop()
	var times []float64
	for i := range 510 {
		cell := strings.ReplaceAll("type @t struct{ n int }\nfunc @f(t @t) int { return t.n }\n@ := @f(@t{1})", "@", fmt.Sprint(prefix, i))
		times = append(times, milliseconds(func() { k.run(cell) }))
	}
	ask := func(request, code string) float64 {
		return milliseconds(func() { k.await(k.send(request, map[string]any{"code": code, "cursor_pos": len(code)})) })
	}
	late, early := bench.Median(times[490:]), bench.Median(times[:20])
	untargeted("cells 491 to 510, against cells 1 to 20", late, early, late/early)
	within("starting the kernel, against the limit", 1e3*k.startUp, 1000, 1)
	within("first completion of `sparse.`, against the limit", ask("complete_request", "sparse."), 50, 1)
	within("completion of any name, against the limit", ask("complete_request", "x := 1\n"), 50, 1)
	within("first inspection of `fmt.Printf(`, against the limit", ask("inspect_request", "fmt.Printf("), 50, 1)
}
