package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/gopherlab/gopherlab/bench/internal/bench"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/su3"
)

type job struct {
	name    string
	entries int // that must be read or written, for each link
	work    func()
}

// everything times each operation in complex128, to show any that is slow or
// grows faster than its job. Files are timed below the largest size only.
func (m machine) everything(sizes []int) {
	dir := bench.Must(os.MkdirTemp("", "su3"))
	defer os.RemoveAll(dir)
	columns := []string{"operation", "first call, ms"}
	var rows [][]any
	for k, size := range sizes {
		columns = append(columns, fmt.Sprintf("%d⁴, ms", size), "% of copy bandwidth")
		f := su3.Hot[complex128](rng.New(1), size, size, size, size)
		jobs := append(batchJobs(f.Links(nil)), fieldJobs(f, m.entriesRead())...)
		if k < len(sizes)-1 {
			jobs = append(jobs, fileJobs(f, dir)...)
		}
		for i, j := range jobs {
			if k == 0 {
				rows = append(rows, []any{j.name, 1e3 * bench.Once(m.dev, j.work)})
			}
			var t float64
			if t = bench.Once(m.dev, j.work); t < 0.1 {
				t = m.seconds(j.work)
			}
			rows[i] = append(rows[i], 1e3*t, percent[complex128](m, j.entries*4*f.Sites(), t))
		}
	}
	bench.Table(columns...)
	for _, row := range rows {
		bench.Row(row...)
	}
}

func batchJobs(a *su3.Batch[complex128]) []job {
	g, n := rng.New(2), a.Len()
	b, c := su3.Random[complex128](g, n), a.Clone()
	part := func(of *su3.Batch[complex128], width int) *ops.Vector[complex128] {
		return of.Vector().Slice(0, width*n)
	}
	flat := su3.Flatten[float64](nil, a)
	reals := flat.Slice(0, 9*n)
	return []job{
		{"Fill", 9, func() { c.Fill(su3.Identity[complex128]()) }},
		{"FillHaar", 9, func() { c.FillHaar(g) }},
		{"Add", 27, func() { su3.Add(c, a, b) }},
		{"Sub", 27, func() { su3.Sub(c, a, b) }},
		{"Scale", 18, func() { su3.Scale(c, 2i, a) }},
		{"Mul", 27, func() { su3.Mul(c, a, b) }},
		{"MulAdj", 27, func() { su3.MulAdj(c, a, b) }},
		{"AdjMul", 27, func() { su3.AdjMul(c, a, b) }},
		{"RealMulEach", 22, func() { su3.RealMulEach(c, reals, b) }},
		{"MulVec", 15, func() { su3.MulVec(part(c, 3), a, part(b, 3)) }},
		{"Outer", 15, func() { su3.Outer(c, part(a, 3), part(b, 3)) }},
		{"Mul2", 12, func() { su3.Mul2(part(c, 4), part(a, 4), part(b, 4)) }},
		{"Adj", 18, func() { su3.Adj(c, a) }},
		{"Trace", 10, func() { su3.Trace(part(c, 1), a) }},
		{"Det", 10, func() { su3.Det(part(c, 1), a) }},
		{"Col", 12, func() { su3.Col(part(c, 3), a, 1) }},
		{"Flatten", 18, func() { su3.Flatten(flat, a) }},
		{"Unflatten", 18, func() { su3.Unflatten(c, flat) }},
		{"TracelessAntiHermitian", 18, func() { su3.TracelessAntiHermitian(c, a) }},
		{"Exp", 18, func() { su3.Exp(c, a) }},
		{"Inverse", 18, func() { bench.Must(su3.Inverse(c, a)) }},
		{"Project", 18, func() { bench.Must(su3.Project(c, a)) }},
	}
}

func fieldJobs(f *su3.Field[complex128], read int) []job {
	g, dims := rng.New(3), f.Dims()
	links, strided, rotations := f.Links(nil), f.Strided(nil, f.Sites()), su3.Random[complex128](g, f.Sites())
	return []job{
		{"Cold", 9, func() { su3.Cold[complex128](dims...).Free() }},
		{"Hot", 9, func() { su3.Hot[complex128](g, dims...).Free() }},
		{"Clone", 18, func() { f.Clone().Free() }},
		{"Convert", 13, func() { su3.Convert[complex64](f).Free() }},
		{"Links", 18, func() { f.Links(links) }},
		{"FromLinks", 18, func() { bench.Must(su3.FromLinks(links, dims...)).Free() }},
		{"Strided", 18, func() { f.Strided(strided, f.Sites()) }},
		{"FromStrided", 18, func() { bench.Must(su3.FromStrided(strided, f.Sites(), dims...)).Free() }},
		{"Transform", read + 11, func() { bench.Check(f.Transform(rotations)) }},
		{"Heatbath", 4*read + 9, func() { f.Heatbath(g, 6) }},
		{"Overrelax", 4*read + 9, f.Overrelax},
		{"Plaquette", read, func() { f.Plaquette() }},
		{"LinkTrace", 3, func() { f.LinkTrace() }},
		{"Polyakov", 2, func() { f.Polyakov() }},
		{"WilsonLoop(4, 4)", 2*read + 9, func() { f.WilsonLoop(4, 4) }},
		{"WilsonLoops(4, 4)", 16 * read, func() { f.WilsonLoops(4, 4) }},
		{"Clover", read, func() { f.Clover() }},
		{"Stout, 2 steps", 2 * (read + 9), func() { f.Stout(0.001, 2) }},
		{"Flow, a step", 3*(read+9) + 16, func() { f.Flow(0.001, 1) }},
		{"SymanzikFlow, a step", 3*(read+9) + 16, func() { f.SymanzikFlow(0.001, 1) }},
	}
}

func fileJobs(f *su3.Field[complex128], dir string) []job {
	nersc, ildg := filepath.Join(dir, "nersc"), filepath.Join(dir, "ildg")
	return []job{
		{"WriteNERSC", 0, func() { bench.Check(f.WriteNERSC(nersc)) }},
		{"WriteILDG", 0, func() { bench.Check(f.WriteILDG(ildg)) }},
		{"ReadFile, NERSC", 0, func() { bench.Must(su3.ReadFile[complex128](nersc)).Free() }},
		{"ReadFile, ILDG", 0, func() { bench.Must(su3.ReadFile[complex128](ildg)).Free() }},
	}
}
