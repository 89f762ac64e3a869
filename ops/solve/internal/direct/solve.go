package direct

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/gopherlab/gopherlab/internal/kernels/simd"
	"github.com/gopherlab/gopherlab/internal/parallel"
)

// Solve sets x to A⁻¹·b; the two may be the same. Unknowns that had no pivot
// are 0, which solves a singular system if b is in its range. One goroutine at a time may call it.
func (f *Factors[W]) Solve(x, b []W) {
	if f.room.y == nil {
		f.room.y, f.room.z = make([]W, len(b)), make([]W, len(b))
	}
	y, z := f.room.y, f.room.z
	enter(y, b, f.plan, f.scaling)
	f.substitute(z, y)
	leave(x, z, f.plan, f.scaling)
}

// solveRoom is the memory of a solve.
type solveRoom[W Wide] struct {
	y, z   []W
	passed []W   // what each front hands to its border, in the order of the borders
	local  [][]W // for each task, and for the fronts above them
}

// permuteGrain is how many unknowns a core permutes at a time.
const permuteGrain = 8192

// enter scales and permutes a right side.
func enter[W Wide](y, b []W, p *Plan, s scaling) {
	parallel.For(len(y), permuteGrain, func(lo, hi int) {
		for turn, i := range p.rowAt[lo:hi] {
			y[lo+turn] = times(b[i], s.row[i])
		}
	})
}

// leave takes the solution z of the scaled and permuted system back.
func leave[W Wide](x, z []W, p *Plan, s scaling) {
	parallel.For(len(x), permuteGrain, func(lo, hi int) {
		for j := lo; j < hi; j++ {
			x[j] = times(z[p.colTurn[j]], s.col[j])
		}
	})
}

// substitute solves the scaled and permuted system for z, and uses y up. The cores share the small subtrees.
func (f *Factors[W]) substitute(z, y []W) {
	p, room := f.plan, &f.room
	if room.local == nil {
		room.passed, room.local = make([]W, p.borders), make([][]W, len(p.solving.tasks)+1)
	}
	forward := func(task int, fronts []int32) {
		local := room.local[task]
		for _, k := range fronts {
			local = f.forward(local, y, k)
		}
		room.local[task] = local
	}
	backward := func(task int, fronts []int32) {
		for _, k := range slices.Backward(fronts) {
			f.backward(room.local[task], z, y, k)
		}
	}
	tasks, top := p.solving.tasks, p.solving.top
	parallel.ForShares(len(tasks), 1, func(task, _ int) { forward(task, tasks[task]) })
	forward(len(tasks), top)
	backward(len(tasks), top)
	parallel.ForShares(len(tasks), 1, func(task, _ int) { backward(task, tasks[task]) })
}

// forward takes the pivots of front k off y, once its children have done so. It returns its scratch.
func (f *Factors[W]) forward(local, y []W, k int32) []W {
	nodes, b, passed := f.plan.nodes, &f.blocks[k], f.room.passed
	v, ready := &nodes[k], len(b.rows)
	local = slices.Grow(local[:0], ready+len(v.border))[:ready+len(v.border)]
	own, border := y[v.first:][:v.pivots], local[ready:]
	clear(border)
	for c := v.child; c != none; c = nodes[c].sibling {
		places := nodes[c].inParent
		for i, value := range passed[nodes[c].borderFrom:][:len(places)] {
			if at := int(places[i]); at < len(own) {
				own[at] += value
			} else {
				border[at-len(own)] += value
			}
		}
	}
	gather(local, y, b.rows)
	b.forward(local, f.hermitian)
	scatter(y, b.rows, local)
	copy(passed[v.borderFrom:], border)
	return local
}

// backward finds the unknowns of front k, once its parent has found its own.
func (f *Factors[W]) backward(local, z, y []W, k int32) {
	b, border := &f.blocks[k], f.plan.nodes[k].border
	local = local[:len(b.rows)+len(border)]
	gather(local, y, b.rows[:b.pivots])
	gather(local[b.pivots:], z, b.cols[b.pivots:])
	gather(local[len(b.rows):], z, border)
	b.backward(local)
	scatter(z, b.cols[:b.pivots], local)
}

func gather[W Wide](dst, src []W, at []int32) {
	for k := range dst[:len(at)] {
		dst[k] = src[at[k]]
	}
}

func scatter[W Wide](dst []W, at []int32, src []W) {
	for k, v := range src[:len(at)] {
		dst[at[k]] = v
	}
}

// long is the length from which a call of vector code pays.
const long = 64

func (b *block[W]) forward(v []W, hermitian bool) {
	rest := b.lower
	if hermitian {
		rest = b.upper
	}
	for k := range b.pivots {
		factor, below := v[k], v[k+1:]
		if hermitian {
			factor, rest = factor*rest[0], rest[1:]
		}
		column := rest[:len(below)]
		switch rest = rest[len(below):]; {
		case hermitian && isComplex[W]():
			for i, l := range column {
				below[i] -= factor * conj(l)
			}
		case len(below) >= long:
			simd.Axpy(below, -factor, column, below)
		default:
			for i, l := range column {
				below[i] -= factor * l
			}
		}
	}
}

func (b *block[W]) backward(v []W) {
	rest := b.upper
	for k := b.pivots - 1; k >= 0; k-- {
		after := v[k+1:]
		at := len(rest) - len(after)
		row := rest[at:][:len(after)]
		// From the far end, so that little has to wait for the unknown that was just found.
		var s0, s1, s2, s3 W
		i := len(row)
		for ; i >= 4; i -= 4 {
			p, q := (*[4]W)(row[i-4:]), (*[4]W)(after[i-4:])
			s0, s1, s2, s3 = s0+p[0]*q[0], s1+p[1]*q[1], s2+p[2]*q[2], s3+p[3]*q[3]
		}
		sum := v[k] - (s0 + s1) - (s2 + s3)
		for i--; i >= 0; i-- {
			sum -= row[i] * after[i]
		}
		v[k], rest = sum*rest[at-1], rest[:at-1]
	}
}

// IsSingular reports whether changing the scaled entries by epsilon could make the matrix singular.
func (f *Factors[W]) IsSingular(epsilon float64) bool {
	if f.smallest == 0 || f.smallest > 1e4*epsilon {
		return f.smallest == 0
	}
	return growsBeyond(len(f.plan.rowTurn), f.substitute, epsilon) // a small pivot only suggests it
}

// growsBeyond reports whether inverse iteration finds a vector that a solve makes longer by more than 1/epsilon.
func growsBeyond[W Wide](n int, substitute func(z, y []W), epsilon float64) bool {
	y, z := make([]W, n), make([]W, n)
	var random rand.PCG
	for i := range z {
		z[i] = times(W(1), float64(int64(random.Uint64())))
	}
	// The first vector has only about this share of any one direction.
	for _, share := range []float64{1 / math.Sqrt(float64(n)), 1} {
		simd.Scale(y, times(W(1), 1/math.Sqrt(simd.SumSquares(z))), z)
		substitute(z, y)
		growth := math.Sqrt(simd.SumSquares(z)) * epsilon
		if !(growth < share) || growth < 1e-4*share {
			return !(growth < share)
		}
	}
	return false
}

// Sign returns that of a definite matrix's Cholesky factors, and 0 for LU.
func (f *Factors[W]) Sign() float64 {
	if f.hermitian {
		return f.scaling.sign
	}
	return 0
}
