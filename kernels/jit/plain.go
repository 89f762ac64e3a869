package jit

import (
	"unsafe"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/parallel"
)

// Kernels that have not been translated run on the CPU as the Go functions that they are.

// rows calls row for each piece of a row among the points [lo, hi), which are counted x fastest.
func (l *Loop) rows(lo, hi int, row func(lo, hi, j, k int)) {
	nx, ny := l.Size[0], l.Size[1]
	for lo < hi {
		i, r := lo%nx, lo/nx
		end := min(nx, i+hi-lo)
		row(i, end, r%ny, r/ny)
		lo += end - i
	}
}

func (l *Loop) runPlain(row func(lo, hi, j, k int)) {
	n := l.points()
	parallel.For(n, min(max(n/256, 32), 1<<14), func(lo, hi int) { l.rows(lo, hi, row) })
}

// reducePlain adds in the same order as translated code does on the CPU.
func (l *Loop) reducePlain(r *reducer, fill func(i, j, k int, into []byte)) {
	const batch = 8 * strands
	n, width := l.points(), len(r.parts)
	piece := pieceLength(n)
	partials := make([]uint64, (n+piece-1)/piece*strands*width)
	parallel.For(n, piece, func(lo, hi int) {
		sums := partials[lo/piece*strands*width:][:strands*width]
		for s := range sums {
			sums[s] = r.neutral(s / strands)
		}
		values := hostmem.Cast[byte](make([]uint64, batch*(r.size+7)/8))
		l.rows(lo, hi, func(lo, hi, j, k int) {
			for ; lo < hi; lo += batch {
				count := min(batch, hi-lo)
				fill(lo, j, k, values[:count*r.size])
				for p, part := range r.parts {
					for i := range count {
						s := &sums[p*strands+i%strands]
						*s = r.combine(p, *s, part.widen(unsafe.Pointer(&values[i*r.size])))
					}
				}
			}
		})
	})
	r.addStrands(partials)
}
