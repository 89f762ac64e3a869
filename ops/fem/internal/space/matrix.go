package space

import (
	"slices"
	"sync"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/fem/internal/mesh"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

// A pattern lists, for each node of one space, the nodes of another that share an element with it, in ascending order.
type pattern struct {
	starts  *ops.Vector[int64]
	columns *ops.Vector[int32]
}

// pattern returns that of the rows of s and the columns of trial, which it finds once.
func (s *Space) pattern(trial *Space) *pattern {
	if p, ok := s.patterns.Load(trial.Numbering); ok {
		return p.(*pattern)
	}
	domains, numbers := s.domains(Everywhere), trial.Numbers()
	var incidences []*incidence
	for _, d := range domains {
		incidences = append(incidences, s.incidence(d))
	}
	const grain = 1 << 11
	starts, runs := hostmem.Make[int64](s.Nodes+1), make([][]int32, (s.Nodes+grain-1)/grain)
	marks := sync.Pool{New: func() any { return new(hostmem.Make[int32](trial.Nodes)) }} // one more than the last row that had each node
	mesh.InRuns(s.Nodes, grain, func(lo, hi int) {
		seen := marks.Get().(*[]int32)
		defer marks.Put(seen)
		run := make([]int32, 0, (hi-lo)*2*trial.Stride)
		for row := int32(lo); row < int32(hi); row++ {
			first := len(run)
			for k, in := range incidences {
				own, others := int32(s.Elements[k].Dofs()), trial.Elements[k].Dofs()
				for _, at := range in.list[in.starts[row]:in.starts[row+1]] {
					for _, number := range numbers[int(domains[k].members[at/own])*trial.Stride:][:others] {
						if node := max(number, -number) - 1; (*seen)[node] != row+1 {
							(*seen)[node], run = row+1, append(run, node)
						}
					}
				}
			}
			slices.Sort(run[first:])
			starts[row+1] = int64(len(run) - first)
		}
		runs[lo/grain] = run
	})
	for row := range s.Nodes {
		starts[row+1] += starts[row]
	}
	p, _ := s.patterns.LoadOrStore(trial.Numbering,
		&pattern{place(s.Dev, starts), place(s.Dev, slices.Concat(runs...))})
	return p.(*pattern)
}

// Matrix assembles the form. Each row is one index of a kernel, which adds the elements in their order.
func (f *Form[T]) Matrix() *sparse.Matrix[T] {
	p, dev, rows, cols := f.Test.pattern(f.Trial), f.Test.Dev, f.Test.Components, f.Trial.Components
	entries := p.columns.Len() * rows * cols
	starts, columns := newvec.Zeros[int64](dev, f.Test.Dofs()+1),
		newvec.Make[int32](dev, entries)
	values := newvec.Zeros[T](dev, entries)
	ops.For(f.Test.Nodes, translated11(func(node int) {
		first, end := int(p.starts.At(node)), int(p.starts.At(node+1))
		at := first * rows * cols
		for r := range rows {
			for k := first; k < end; k++ {
				for c := range cols {
					columns.Set(at+c, p.columns.At(k)*int32(cols)+int32(c))
				}
				at += cols
			}
			starts.Set(node*rows+r+1, int64(at))
		}
	}, &p, &rows, &cols, &columns, &starts))
	for _, t := range f.terms {
		in, pair := f.Test.incidence(t.domain), t.pairing
		from, list := in.placedStarts, in.placedTo
		slab := max(1<<10, 1<<28/(pair.size()*pair.trial.dofs*max(1, len(in.list)/f.Test.Nodes))) // between two polls
		for lo := 0; lo < f.Test.Nodes; lo += slab {
			observe.Poll()
			ops.For(min(slab, f.Test.Nodes-lo), translated12(func(row int) {
				for k, end := int(from.At(lo+row)), int(from.At(lo+row+1)); k < end; k++ {
					at := list.At(k)
					item := int(at / int32(pair.test.dofs))
					addRow(pair, p, values, lo+row, item, int(at)-item*pair.test.dofs)
				}
			}, &from, &lo, &list, &pair, (*T)(nil), &p, &values))
		}
	}
	return adopt(f.Test.Dofs(), f.Trial.Dofs(), starts, columns, values)
}

func adopt[T ops.Real](rows, cols int, starts *ops.Vector[int64], columns *ops.Vector[int32],
	values *ops.Vector[T]) *sparse.Matrix[T] {
	return sparse.Adopt(spmv.CSR[T]{Rows: rows, Cols: cols, RowPtr: device.Of(starts), Col: device.Of(columns),
		Val: device.Of(values)})
}

// span is how many entries of a row a kernel holds at a time.
const span = 10

// addRow adds row i of an item's matrix to the rows of its node.
func addRow[T ops.Real](p *pairing, to *pattern, values *ops.Vector[T], node, item, i int) {
	test, trial := p.test, p.trial
	e, side := int(p.elements.At(item)), int(p.places.At(item)&7)
	first, end := int(to.starts.At(node)), int(to.starts.At(node+1))
	_, sign := Split(test.numbers.At(e*test.stride + i))
	for j := 0; j < trial.dofs; j += span {
		n := min(span, trial.dofs-j)
		var places [span]int
		var signs [span]float64
		for k := range n {
			column, own := Split(trial.numbers.At(e*trial.stride + j + k))
			places[k], signs[k] = to.find(first, end, int32(column))-first, sign*own
		}
		for r := range test.components {
			for c := range trial.components {
				var sums [span]float64
				for q := range test.points {
					data, own := p.first(item, q)+r*test.slots*p.testStep+c*trial.slots*p.trialStep, test.at(side, q, i)
					for b := range trial.slots {
						weight := 0.0
						for a := range test.slots {
							weight += test.jets.At(own+a) * p.data.At(data+a*p.testStep+b*p.trialStep)
						}
						for k, other := 0, trial.at(side, q, j)+b; k < n && weight != 0; k++ {
							sums[k] += weight * trial.jets.At(other+4*k)
						}
					}
				}
				for k := range n {
					at := (first*test.components+r*(end-first)+places[k])*trial.components + c
					values.Set(at, values.At(at)+T(signs[k]*sums[k]))
				}
			}
		}
	}
}

// find returns where a column stands between first and end.
func (p *pattern) find(first, end int, column int32) int {
	for n := end - first; n > 1; n -= n >> 1 {
		if middle := first + n>>1; p.columns.At(middle) <= column {
			first = middle
		}
	}
	return first
}

// Select returns the matrix of some rows and columns of a square one, without the entries that are zero. numbers
// has the new number of each, in ascending order, or else -1. If n is a's own size, those rows and columns
// are left empty, and nothing is renumbered.
func Select[T ops.Real](a *sparse.Matrix[T], numbers []int32, n int) *sparse.Matrix[T] {
	csr, dev := a.Arrays(), a.Device()
	from, col, val, to := newvec.Over(csr.RowPtr), newvec.Over(csr.Col), newvec.Over(csr.Val), place(dev, numbers)
	whole := n == csr.Rows
	// kept returns the new column of entry k, which is in row i, or -1.
	kept := translated13(func(i, k int) int32 {
		switch j := col.At(k); {
		case to.At(i) < 0 || to.At(int(j)) < 0 || val.At(k) == 0 && int(j) != i:
			return -1
		case whole:
			return j
		default:
			return to.At(int(j))
		}
	}, &col, &to, &val, (*T)(nil), &whole)
	counts := newvec.Make[int64](dev, csr.Rows)
	defer counts.Free()
	ops.For(csr.Rows, translated14(func(i int) {
		count := int64(0)
		for k, end := int(from.At(i)), int(from.At(i+1)); k < end; k++ {
			if kept(i, k) >= 0 {
				count++
			}
		}
		counts.Set(i, count)
	}, &from, &kept, &counts))
	firsts, starts := counts.Host(), hostmem.Make[int64](n + 1)[:1]
	for i, count := range firsts {
		if firsts[i] = starts[len(starts)-1]; whole || numbers[i] >= 0 {
			starts = append(starts, firsts[i]+count)
		}
	}
	counts.SetHost(firsts)
	columns, values := newvec.Make[int32](dev, int(starts[n])),
		newvec.Make[T](dev, int(starts[n]))
	ops.For(csr.Rows, translated15(func(i int) {
		at := int(counts.At(i))
		for k, end := int(from.At(i)), int(from.At(i+1)); k < end; k++ {
			if j := kept(i, k); j >= 0 {
				columns.Set(at, j)
				values.Set(at, val.At(k))
				at++
			}
		}
	}, &counts, &from, &kept, &columns, &values, &val))
	return adopt(n, n, place(dev, starts), columns, values)
}

// Multiply sets y = a x from the rows as they are. For one product, that is faster than finding their best storage.
func Multiply[T ops.Real](y *ops.Vector[T], a *sparse.Matrix[T], x *ops.Vector[T]) {
	csr := a.Arrays()
	from, col, val := newvec.Over(csr.RowPtr), newvec.Over(csr.Col), newvec.Over(csr.Val)
	ops.For(csr.Rows, translated16(func(i int) {
		var sum T
		for k, end := int(from.At(i)), int(from.At(i+1)); k < end; k++ {
			sum += val.At(k) * x.At(int(col.At(k)))
		}
		y.Set(i, sum)
	}, (*T)(nil), &from, &val, &x, &col, &y))
}
