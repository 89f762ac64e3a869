package coarsen

import (
	"math"
	"slices"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/kernels/each"
	"github.com/gopherlab/gopherlab/internal/kernels/spalg"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// The key of a row is one of these, or its priority while that is undecided.
const (
	covered = 0
	root    = math.MaxUint32
)

// The label of a row is the root of its aggregate, or one of these.
const (
	waiting = -1
	leftOut = -2
)

// Aggregate groups the rows of a, given its [Smoother], and returns the matrix
// with a one in row i and the column of i's group. A row that is empty in the
// smoother is in no group.
//
// The groups grow around roots that are more than two strong couplings apart:
// a maximal independent set of distance two (Bell, Dalton and Olson, SIAM J.
// Sci. Comput. 34(4), 2012), with priorities that depend on row numbers alone.
func Aggregate[T scalar.Type](a, smoother spmv.CSR[T]) spmv.CSR[T] {
	dev := a.Device()
	keys, near := device.Make[uint32](dev, a.Rows), device.Zeros[uint32](dev, a.Rows)
	labels, next := device.Make[int32](dev, a.Rows), device.Make[int32](dev, a.Rows)
	strong, all := newGraph(smoother), newGraph(a)
	defer device.FreeAll(keys, near, labels, next, strong.long, all.long)
	startKeys(smoother.RowPtr, keys, labels)
	for elect(strong, keys, near, labels) {
	}
	// Two strong couplings lead to a root. Rows that have none follow weak ones.
	for _, g := range []graph[T]{strong, strong, all, all, all} {
		join(g, next, labels)
		labels, next = next, labels
	}
	return groups(a, labels)
}

// priority is a permutation of the numbers from 1 to 2³¹.
func priority(i int) uint32 {
	const mask = 1<<31 - 1
	x := uint32(i) * 0x2c1b3c6d & mask
	x = (x ^ x>>15) * 0x297a2d39 & mask
	return x ^ x>>15 + 1
}

func startKeys(rowPtr device.Array[int64], keys device.Array[uint32], labels device.Array[int32]) {
	each.Range(keys.Device(), keys.Len(), plainGrain, translated1(func(lo, hi int) {
		ptr, key, label := rowPtr.Data(), keys.Data(), labels.Data()
		for i := lo; i < hi; i++ {
			switch ptr[i+1] - ptr[i] {
			case 0:
				key[i], label[i] = covered, leftOut
			case 1:
				key[i], label[i] = covered, waiting
			default:
				key[i], label[i] = priority(i), waiting
			}
		}
	}, &rowPtr, &keys, &labels))
}

// elect makes a root of each undecided row that has the highest key within two
// couplings, and covers those with a root there. It reports whether any is left.
func elect[T scalar.Type](s graph[T], keys, nearest device.Array[uint32], labels device.Array[int32]) bool {
	if dev := s.Device(); dev.IsGPU() {
		left := device.Zeros[int32](dev, 1)
		defer left.Free()
		// Waiting for the answer costs more than a round or two in vain.
		for _, answer := range []device.Array[int32]{{}, {}, left} {
			s.launch("aggregate.cu", "spreadKeys", nearest, keys)
			s.launch("aggregate.cu", "elect", keys, labels, answer, nearest)
		}
		return left.At(0) != 0
	}
	e, grain := election{s.RowPtr.Data(), s.Col.Data(), keys.Data(), nearest.Data(), labels.Data()}, spalg.Grain(s.CSR)
	parallel.For(s.Rows, grain, e.spread)
	return slices.Contains(parallel.Partials(s.Rows, grain, e.decide), true)
}

// An election is a round of elect on the CPU. Its methods take the rows [lo, hi).
type election struct {
	ptr       []int64
	col       []int32
	key, near []uint32
	label     []int32
}

// spread finds the highest key within one coupling of each row.
func (e *election) spread(lo, hi int) {
	ptr, col, key, near := e.ptr[lo:hi+1], e.col, e.key, e.near[lo:hi]
	for i, known := range near {
		if known != root {
			near[i] = highest(key, col[ptr[i]:ptr[i+1]])
		}
	}
}

func (e *election) decide(lo, hi int) (undecided bool) {
	ptr, col, keys, near := e.ptr[lo:hi+1], e.col, e.key[lo:hi], e.near
	for i, key := range keys {
		if key == covered || key == root {
			continue
		}
		switch highest(near, col[ptr[i]:ptr[i+1]]) {
		case root:
			keys[i] = covered
		case key:
			keys[i], e.label[lo+i] = root, int32(lo+i)
		default:
			undecided = true
		}
	}
	return undecided
}

func highest(keys []uint32, columns []int32) (key uint32) {
	for _, j := range columns {
		key = max(key, keys[j])
	}
	return key
}

// join gives each waiting row the label of its most strongly coupled neighbour that has one.
func join[T scalar.Type](g graph[T], next, labels device.Array[int32]) {
	if g.Device().IsGPU() {
		g.launch("aggregate.cu", "join", next, labels)
		return
	}
	from, to := labels.Data(), next.Data()
	eachRange(g.CSR, func(rows *buildcsr.CSR[T], lo, hi int) {
		for i := lo; i < hi; i++ {
			if to[i] = from[i]; to[i] == waiting {
				to[i] = strongestLabel(from, rows.Columns(i), rows.Values(i))
			}
		}
	})
}

func strongestLabel[T scalar.Type](labels, col []int32, val []T) int32 {
	best, label := 0.0, int32(waiting)
	for k, j := range col {
		if labels[j] >= 0 {
			if size := magnitude(val[k]); size > best {
				best, label = size, labels[j]
			}
		}
	}
	return label
}

// groups numbers the aggregates in the order of their roots. A row that is still waiting stands alone.
func groups[T scalar.Type](a spmv.CSR[T], labels device.Array[int32]) spmv.CSR[T] {
	dev := a.Device()
	numbers, lengths := device.Zeros[int64](dev, a.Rows+1), device.Zeros[int64](dev, a.Rows+1)
	defer numbers.Free()
	each.Range(dev, a.Rows, plainGrain, translated2(func(lo, hi int) {
		label, number, length := labels.Data(), numbers.Data(), lengths.Data()
		for i := lo; i < hi; i++ {
			if label[i] == waiting {
				label[i] = int32(i)
			}
			if label[i] != leftOut {
				length[i] = 1
			}
			if label[i] == int32(i) {
				number[i] = 1
			}
		}
	}, &labels, &numbers, &lengths))
	t := spalg.Allocate[T](spalg.Offsets(numbers), lengths)
	each.Range(dev, a.Rows, plainGrain, translated3(func(lo, hi int) {
		rows, label, number := t.Data(), labels.Data(), numbers.Data()
		for i := lo; i < hi; i++ {
			if at := rows.RowPtr[i]; label[i] != leftOut {
				rows.Col[at], rows.Val[at] = int32(number[label[i]]), 1
			}
		}
	}, (*T)(nil), &t, &labels, &numbers))
	return t
}
