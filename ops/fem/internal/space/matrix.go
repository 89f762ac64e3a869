package space

import (
	"math/bits"
	"runtime"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/each"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/newmat"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// Matrix assembles the form. For a slab of items at a time, one kernel computes their matrices, and another adds
// those to the rows. Each row adds its items in their order, so no bit depends on the cores or the slabs.
func (f *Form[T]) Matrix() *sparse.Matrix[T] {
	dev, p := f.Test.Dev, f.Test.pattern(f.Trial)
	a := empty[T](p, f.Trial, f.Test.Components)
	for _, t := range f.terms {
		size, room := t.test.size()*t.trial.size(), runtime.GOMAXPROCS(0)<<16 // a core's part stays in its cache
		if dev.IsGPU() {
			room = 1 << 28
		}
		slab := min(t.domain.count, tiledLen(room/max(size, t.size())+1, 1))
		s := &scatter[T]{to: a, pattern: p, term: t, local: newvec.Make[float64](dev, tiledLen(slab, size))}
		for s.lo = 0; s.lo < t.domain.count; s.lo += slab {
			observe.Poll()
			s.hi = min(s.lo+slab, t.domain.count)
			if t.matrices(s.local, s.lo, s.hi); dev.IsGPU() || each.Translate {
				s.byRows(f.Test)
			} else {
				s.byItems()
			}
		}
		s.local.Free()
	}
	return newmat.Over(a)
}

// span is how many entries of a row a kernel holds at a time.
const span = 10

// matrices sets local(column, row) in tiles for the items of a slab. Of a symmetric term it sets the lower triangle.
func (t term) matrices(local *ops.Vector[float64], slab, end int) {
	p, symmetric := t.pairing, t.symmetric
	t.domain.inRuns(slab, end, func(lo, hi, side int) {
		ops.For2(hi-lo, p.test.size(), translated14(func(k, row int) {
			trial, i, r := p.trial, row/p.test.components, row%p.test.components
			data, first := tiled(lo+k, p.size()), tiled(lo+k-slab, p.test.size()*trial.size())+row*trial.size()*tile
			for j := 0; j < trial.dofs && (j <= i || !symmetric); j += span {
				for c := range trial.components {
					var sums [span]float64
					for q := range trial.points {
						for b := range trial.slots {
							weight := p.weight(data, side, q, i, r, c, b)
							for n := range sums {
								sums[n] += weight * trial.jets.At(trial.at(side, q, j+n)+b)
							}
						}
					}
					for n := range min(span, trial.dofs-j) {
						local.Set(first+((j+n)*trial.components+c)*tile, sums[n])
					}
				}
			}
		}, &p, &lo, &slab, &symmetric, &side, &local))
	})
}

// A scatter adds the matrices of a slab of items to a sparse one.
type scatter[T ops.Real] struct {
	to      spmv.CSR[T]
	pattern *pattern
	term    term
	local   *ops.Vector[float64]
	lo, hi  int
}

// byRows gives each node a thread, which looks up its items.
func (s *scatter[T]) byRows(test *Space) {
	in, a := test.incidence(s.term.domain), s.arrays()
	each.Range(test.Dev, test.Nodes, 1, translated15(func(lo, hi int) {
		rows, starts, list := a.open(), in.placedStarts.Data(), in.placedList.Data()
		for _, at := range list[starts[lo]:starts[hi]] {
			if item := int(uint32(at) / uint32(a.testDofs)); item >= s.lo && item < s.hi {
				rows.add(item, int(at)-item*a.testDofs)
			}
		}
	}, (*T)(nil), &a, &in, &s))
}

// byItems has each core go through the slab, and take its own share of the nodes.
func (s *scatter[T]) byItems() {
	const mostParts = 16
	a, parts := s.arrays(), 1<<(bits.Len(uint(min(runtime.GOMAXPROCS(0), mostParts)))-1)
	parallel.For(parts, 1, func(lo, hi int) {
		rows := a.open()
		for item := s.lo; item < s.hi; item++ {
			for i, number := range rows.testNumbers[int(rows.elements[item])*a.testStride:][:a.testDofs] {
				if part := int(max(number, -number)>>6) & (parts - 1); part >= lo && part < hi {
					rows.add(item, i)
				}
			}
		}
	})
}

// sizes are those of a scatter.
type sizes struct {
	first                        int // item of the slab
	testDofs, testStride, rows   int
	trialDofs, trialStride, cols int
	symmetric                    bool
}

// scatterArrays is what a scatter works on.
type scatterArrays[T ops.Real] struct {
	sizes
	*pattern
	values                              device.Array[T]
	local                               device.Array[float64]
	elements, testNumbers, trialNumbers device.Array[int32]
}

func (s *scatter[T]) arrays() *scatterArrays[T] {
	test, trial := s.term.test, s.term.trial
	return &scatterArrays[T]{
		sizes{s.lo, test.dofs, test.stride, test.components, trial.dofs, trial.stride, trial.components,
			s.term.symmetric},
		s.pattern, s.to.Val, device.Of(s.local),
		device.Of(s.term.domain.elements), device.Of(test.numbers), device.Of(trial.numbers),
	}
}

// scatterRows is the same as slices.
type scatterRows[T ops.Real] struct {
	sizes
	starts                                       []int64
	offsets                                      []uint8
	values                                       []T
	local                                        []float64
	columns, elements, testNumbers, trialNumbers []int32
}

func (a *scatterArrays[T]) open() scatterRows[T] {
	return scatterRows[T]{a.sizes, a.starts.Data(), a.offsets.Data(), a.values.Data(), a.local.Data(), a.columns.Data(),
		a.elements.Data(), a.testNumbers.Data(), a.trialNumbers.Data()}
}

// add adds row i of an item's matrix, in all components, to the rows of its node.
func (s *scatterRows[T]) add(item, i int) {
	e, rows, cols := int(s.elements[item]), s.rows, s.cols
	node, sign := Split(s.testNumbers[e*s.testStride+i])
	first, end, width := int(s.starts[node]), int(s.starts[node+1]), s.trialDofs*cols
	columns, values := s.columns[first:end], s.values[first*rows*cols:end*rows*cols]
	numbers, offsets := s.trialNumbers[e*s.trialStride:][:s.trialDofs], s.offsets[(e*s.testStride+i)*s.trialStride:]
	local := s.local[tiled(item-s.first, s.testDofs*rows*width):]
	for j, number := range numbers {
		column, own := Split(number)
		at := int(offsets[j])
		for int(columns[at]) != column {
			at += 256
		}
		if rows*cols == 1 { // the loops below would take as long again
			values[at] += T(sign * own * local[s.entry(i, j, width)])
			continue
		}
		for r := range rows {
			for c := range cols {
				values[(r*len(columns)+at)*cols+c] += T(sign * own * local[s.entry(i*rows+r, j*cols+c, width)])
			}
		}
	}
}

// entry returns where an entry of an item's matrix stands. Taking a symmetric one from one triangle makes the whole
// matrix symmetric to the last bit, which the solvers can tell much faster than that it is nearly so.
func (s *sizes) entry(row, column, width int) int {
	if s.symmetric {
		row, column = max(row, column), min(row, column)
	}
	return (row*width + column) * tile
}
