package amg

import (
	"math"
	"math/cmplx"
	"slices"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/kernels/coarsen"
	"github.com/gopherlab/gopherlab/internal/kernels/simd"
	"github.com/gopherlab/gopherlab/internal/kernels/spalg"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// A node is a run of rows that belong to one point of a mesh. What looks inside nodes runs on the host.

// nodeGrain is how many nodes a core takes at a time.
const nodeGrain = 1024

// FindNodes returns how many rows make a node, if they plainly come in
// equal runs that couple to the same other runs, and otherwise 1.
func FindNodes[T scalar.Type](a spmv.CSR[T]) int {
	const largest, sample = 8, 840 // which all sizes divide
	if a.Rows <= denseRows {
		return 1
	}
	// Most matrices are turned away by a sample, which spares a GPU the copy of their pattern.
	first := a.Rows / 2 / sample * sample
	ptr := a.RowPtr.Slice(first, min(first+sample, a.Rows)+1).OnHost()
	col := a.Col.Slice(int(ptr[0]), int(ptr[len(ptr)-1])).OnHost()
	for size := largest; size > 1; size-- {
		if a.Rows%size == 0 && hasNodes(ptr, col, size, 0.5) && hasNodes(a.RowPtr.OnHost(), a.Col.OnHost(), size, 0.9) {
			return size
		}
	}
	return 1
}

// hasNodes reports whether that share of the runs have rows that reach the same runs, in nearly full blocks.
func hasNodes(ptr []int64, col []int32, size int, share float64) bool {
	nodes, alike, blocks := (len(ptr)-1)/size, 0, 0
	for _, count := range parallel.Partials(nodes, nodeGrain, func(lo, hi int) (count [2]int) {
		var reached, own []int32
		for node := lo; node < hi; node++ {
			same := 1
			for i := node * size; i < (node+1)*size; i++ {
				own = own[:0]
				next := int32(0)
				for _, j := range col[ptr[i]-ptr[0] : ptr[i+1]-ptr[0]] {
					if j >= next {
						own = append(own, j/int32(size))
						next = (j/int32(size) + 1) * int32(size)
					}
				}
				if i > node*size && !slices.Equal(own, reached) {
					same = 0
				}
				reached, own, count[1] = own, reached, count[1]+len(own)
			}
			count[0] += same
		}
		return count
	}) {
		alike, blocks = alike+count[0], blocks+count[1]
	}
	return float64(alike) >= share*float64(nodes) && float64(len(col)) > 0.7*float64(blocks*size)
}

// blockInverses returns the inverses of the nodes' own blocks, and raises each row's mass
// to the sum of its magnitudes. A row whose pivot is only rounding error gets zeros.
func blockInverses[T scalar.Type](a *buildcsr.CSR[T], size int, mass []float64, noise float64) buildcsr.CSR[T] {
	inv := fullRows[T](a.Rows, a.Rows, size)
	parallel.For(a.Rows/size, nodeGrain, func(lo, hi int) {
		entries := make([]complex128, size*size)
		block := slices.Collect(slices.Chunk(entries, size))
		for first := lo * size; first < hi*size; first += size {
			clear(entries)
			for i, row := range block {
				values, sum := a.Values(first+i), 0.0
				for k, j := range a.Columns(first + i) {
					if sum += math.Sqrt(square(values[k])); uint(int(j)-first) < uint(size) {
						row[int(j)-first] = scalar.Widen(values[k])
					}
				}
				mass[first+i] = max(mass[first+i], sum)
			}
			for k := range block {
				var reciprocal complex128
				if cmplx.Abs(block[k][k]) > noise*mass[first+k] {
					reciprocal = 1 / block[k][k]
				}
				exchange(block, k, reciprocal)
			}
			for k, v := range entries {
				inv.Col[first*size+k], inv.Val[first*size+k] = int32(first+k%size), scalar.Narrow[T](v)
			}
		}
	})
	return inv
}

// square returns |v|².
func square[T scalar.Type](v T) float64 {
	z := scalar.Widen(v)
	return real(z)*real(z) + imag(z)*imag(z)
}

// fullRows returns a matrix with so many undefined entries in each row.
func fullRows[T scalar.Type](rows, cols, length int) buildcsr.CSR[T] {
	m := buildcsr.CSR[T]{Rows: rows, Cols: cols, RowPtr: make([]int64, rows+1), Col: make([]int32, rows*length),
		Val: make([]T, rows*length)}
	for i := range m.RowPtr {
		m.RowPtr[i] = int64(i * length)
	}
	return m
}

// aggregateNodes returns the matrix with a one in the row of each node and the column of its aggregate.
// Two nodes are coupled by the Frobenius norm of their block, once the diagonal has been scaled to 1.
func aggregateNodes[T scalar.Type](a *buildcsr.CSR[T], size int) buildcsr.CSR[float64] {
	nodes, unit := a.Rows/size, make([]float64, a.Rows)
	for i := range unit {
		if d := square(a.At(i, i)); d > 0 {
			unit[i] = 1 / math.Sqrt(d)
		}
	}
	lists := parallel.Partials(nodes, nodeGrain, func(lo, hi int) (t buildcsr.Triplets[float64]) {
		next := make([]int64, size) // in each row of the node
		for node := lo; node < hi; node++ {
			copy(next, a.RowPtr[node*size:])
			ends, all := a.RowPtr[node*size+1:], 1e-3 // which is the diagonal of a node that has no couplings
			for {
				other, sum := nodes, 0.0
				for i, k := range next {
					if k < ends[i] {
						other = min(other, int(a.Col[k])/size)
					}
				}
				if other == nodes {
					break
				}
				for i := range next {
					for ; next[i] < ends[i] && int(a.Col[next[i]]) < (other+1)*size; next[i]++ {
						sum += square(a.Val[next[i]]) * unit[node*size+i] * unit[a.Col[next[i]]]
					}
				}
				if other != node && sum > 0 {
					t.Add(node, other, -math.Sqrt(sum))
					all += math.Sqrt(sum)
				}
			}
			t.Add(node, node, all)
		}
		return t
	})
	graph := spmv.Place(device.CPU, buildcsr.FromTriplets(observe.Poll, nodes, nodes, lists...))
	scales := coarsen.Measure(graph, device.Zeros[float64](device.CPU, nodes), 0, dominance)
	return coarsen.Aggregate(graph, coarsen.Smoother(graph, scales, strength, 1)).Host()
}

// tentative returns the prolongator whose columns are an orthonormal basis, on each aggregate, of the
// near-null vectors, which lie row by row; and their coordinates in it, which are those of the next level.
// Where an aggregate is too small to tell them all apart, a column is zero.
func tentative[T scalar.Type](groups buildcsr.CSR[float64], size int, near []T, count int) (p buildcsr.CSR[T],
	coarse []T) {
	members := spalg.Adjoint(spmv.Place(device.CPU, groups)).Host()
	entries := len(groups.Col) * size * count
	p = buildcsr.CSR[T]{Rows: groups.Rows * size, Cols: groups.Cols * count, Col: make([]int32, entries),
		Val: make([]T, entries)}
	p.RowPtr = make([]int64, p.Rows+1)
	for i := range p.Rows {
		p.RowPtr[i+1] = p.RowPtr[i] + int64(count*len(groups.Columns(i/size)))
	}
	coarse = make([]T, p.Cols*count)
	parallel.For(groups.Cols, nodeGrain, func(lo, hi int) {
		var rows []int
		q := make([][]T, count)
		for g := lo; g < hi; g++ {
			rows = rows[:0]
			for _, node := range members.Columns(g) {
				for i := range size {
					rows = append(rows, int(node)*size+i)
				}
			}
			for c := range q {
				q[c] = q[c][:0]
				for _, i := range rows {
					q[c] = append(q[c], near[i*count+c])
				}
				orthonormalise(q[:c+1], coarse[g*count*count+c:], count)
				for k, i := range rows {
					p.Columns(i)[c], p.Values(i)[c] = int32(g*count+c), q[c][k]
				}
			}
		}
	})
	return p, coarse
}

// orthonormalise does that to the last vector, and adds its coordinates to r, a stride apart.
func orthonormalise[T scalar.Type](q [][]T, r []T, stride int) {
	last := len(q) - 1
	v, before := q[last], simd.SumSquares(q[last])
	for range 2 {
		for k, u := range q[:last] {
			part := scalar.Narrow[T](simd.Dot(u, v))
			simd.Axpy(v, -part, u, v)
			r[k*stride] += part
		}
	}
	length := math.Sqrt(simd.SumSquares(v))
	if length <= 100*scalar.Epsilon[T]()*math.Sqrt(before) {
		clear(v)
		return
	}
	simd.Scale(v, scalar.Narrow[T](complex(1/length, 0)), v)
	r[last*stride] = scalar.Narrow[T](complex(length, 0))
}
