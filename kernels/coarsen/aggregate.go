package coarsen

import (
	"math"
	"sync/atomic"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/kernels/spalg"
	"github.com/gopherlab/gopherlab/kernels/spmv"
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
func Aggregate[T kernels.Scalar](a, smoother spmv.CSR[T]) spmv.CSR[T] {
	dev := a.Device()
	keys, near := kernels.Make[uint32](dev, a.Rows), kernels.Zeros[uint32](dev, a.Rows)
	labels, next := kernels.Make[int32](dev, a.Rows), kernels.Make[int32](dev, a.Rows)
	defer keys.Free()
	defer near.Free()
	defer labels.Free()
	defer next.Free()
	startKeys(smoother, keys, labels)
	for elect(smoother, keys, near, labels) {
	}
	// Two strong couplings lead to a root. Rows that have none follow weak ones.
	for _, graph := range []spmv.CSR[T]{smoother, smoother, a, a, a} {
		join(graph, next, labels)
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

func startKeys[T kernels.Scalar](s spmv.CSR[T], keys kernels.Array[uint32], labels kernels.Array[int32]) {
	if s.Device().IsGPU() {
		launch(s, "aggregate.cu", "startKeys", keys, labels)
		return
	}
	key, label := keys.Data(), labels.Data()
	eachRow(s, func(i int, col []int32, _ []T) {
		switch len(col) {
		case 0:
			key[i], label[i] = covered, leftOut
		case 1:
			key[i], label[i] = covered, waiting
		default:
			key[i], label[i] = priority(i), waiting
		}
	})
}

// elect makes a root of each undecided row that has the highest key within two
// couplings, and covers those with a root there. It reports whether any is left.
func elect[T kernels.Scalar](s spmv.CSR[T], keys, nearest kernels.Array[uint32], labels kernels.Array[int32]) bool {
	if dev := s.Device(); dev.IsGPU() {
		left := kernels.Zeros[int32](dev, 1)
		defer left.Free()
		launch(s, "aggregate.cu", "spreadKeys", nearest, keys)
		launch(s, "aggregate.cu", "elect", keys, labels, left, nearest)
		return left.At(0) != 0
	}
	ptr, col, key, near, label := s.RowPtr.Data(), s.Col.Data(), keys.Data(), nearest.Data(), labels.Data()
	kernels.For(s.Rows, spalg.Grain(s), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			if near[i] != root {
				near[i] = highest(key, col[ptr[i]:ptr[i+1]])
			}
		}
	})
	var left atomic.Bool
	kernels.For(s.Rows, spalg.Grain(s), func(lo, hi int) {
		undecided := false
		for i := lo; i < hi; i++ {
			if key[i] == covered || key[i] == root {
				continue
			}
			switch highest(near, col[ptr[i]:ptr[i+1]]) {
			case root:
				key[i] = covered
			case key[i]:
				key[i], label[i] = root, int32(i)
			default:
				undecided = true
			}
		}
		if undecided {
			left.Store(true)
		}
	})
	return left.Load()
}

func highest(keys []uint32, columns []int32) (key uint32) {
	for _, j := range columns {
		key = max(key, keys[j])
	}
	return key
}

// join gives each waiting row the label of its most strongly coupled neighbour that has one.
func join[T kernels.Scalar](graph spmv.CSR[T], next, labels kernels.Array[int32]) {
	if graph.Device().IsGPU() {
		launch(graph, "aggregate.cu", "join", next, labels)
		return
	}
	from, to := labels.Data(), next.Data()
	eachRow(graph, func(i int, col []int32, val []T) {
		if to[i] = from[i]; to[i] != waiting {
			return
		}
		best := 0.0
		for k, j := range col {
			if from[j] >= 0 {
				if size := magnitude(val[k]); size > best {
					best, to[i] = size, from[j]
				}
			}
		}
	})
}

// groups numbers the aggregates in the order of their roots. A row that is still waiting stands alone.
func groups[T kernels.Scalar](a spmv.CSR[T], labels kernels.Array[int32]) spmv.CSR[T] {
	dev := a.Device()
	numbers, lengths := kernels.Zeros[int64](dev, a.Rows+1), kernels.Zeros[int64](dev, a.Rows+1)
	defer numbers.Free()
	if dev.IsGPU() {
		launch(a, "aggregate.cu", "countGroups", numbers, lengths, labels)
		t := spalg.Allocate[T](spalg.Offsets(numbers), lengths)
		launch(t, "aggregate.cu", "fillGroups", numbers, labels)
		return t
	}
	label, number, length := labels.Data(), numbers.Data(), lengths.Data()
	eachRow(a, func(i int, _ []int32, _ []T) {
		if label[i] == waiting {
			label[i] = int32(i)
		}
		if label[i] != leftOut {
			length[i] = 1
		}
		if label[i] == int32(i) {
			number[i] = 1
		}
	})
	t := spalg.Allocate[T](spalg.Offsets(numbers), lengths)
	eachRow(t, func(i int, col []int32, val []T) {
		if len(col) > 0 {
			col[0], val[0] = int32(number[label[i]]), 1
		}
	})
	return t
}
