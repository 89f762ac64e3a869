package spalg

import (
	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/each"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// A team is a group of lanes that merges up to lanes·perLane rows of b into one
// row of a·b (Gremse and others, SIAM J. Sci. Comput. 37(1), 2015).
type team struct{ lanes, perLane int }

func (t team) capacity() int { return t.lanes * t.perLane }

// teams lists the teams by rising capacity. A row goes to the first that can take it.
var teams = []team{{1, 8}, {8, 4}, {16, 4}, {32, 8}}

// productOnGPU merges the rows that it can, and sorts the terms of the rest.
func productOnGPU[T scalar.Type](a, b spmv.CSR[T]) spmv.CSR[T] {
	// From this average length long rows are no exception. Most of their terms
	// then fall together, and merging them in pieces is the faster way.
	const commonFrom = 64
	dev, longest, capacity := a.Device(), a.LongestRow(), teams[len(teams)-1].capacity()
	switch {
	case longest <= capacity:
	case a.Val.Len() >= commonFrom*a.Rows:
		return productInPieces(a, b, capacity)
	case likelyTerms(a, b) <= float64(fewTerms):
		return addMissingRows(Allocate[T](b.Cols, device.Zeros[int64](dev, a.Rows+1)), a, b)
	}
	eachTeam := func(do func(t team, shortest int)) {
		for k, shortest := 0, 0; shortest <= min(longest, capacity); k++ {
			do(teams[k], shortest)
			shortest = teams[k].capacity() + 1
		}
	}
	limit := longestMerged(a, b)
	lengths, gaveUp := device.Zeros[int64](dev, a.Rows+1), device.Zeros[int32](dev, 1)
	defer gaveUp.Free()
	eachTeam(func(t team, shortest int) {
		launch[T](dev, t.countKernel(), a.Rows*t.lanes, lengths, gaveUp, a.Rows, shortest, limit, a.RowPtr, a.Col,
			b.RowPtr, b.Col)
	})
	c := Allocate[T](b.Cols, lengths)
	complete := longest <= capacity && (b.Cols <= limit || gaveUp.At(0) == 0)
	eachTeam(func(t team, shortest int) {
		launch[T](dev, t.fillKernel(scalar.CName[T]()), a.Rows*t.lanes, c, a.Rows, shortest, a, b)
	})
	if complete {
		return c
	}
	return addMissingRows(c, a, b)
}

// longestMerged returns the most entries of a row of a·b that a team works out.
// They take a turn each, and the GPU should not end up waiting for one team.
func longestMerged[T scalar.Type](a, b spmv.CSR[T]) int {
	const least, termsInATurn = 512, 1 << 15
	return max(least, int(likelyTerms(a, b)/termsInATurn))
}

// productInPieces cuts the rows of a into pieces of at most limit entries,
// multiplies those by b, and adds up the pieces of each row by a second product.
func productInPieces[T scalar.Type](a, b spmv.CSR[T], limit int) spmv.CSR[T] {
	dev, rowPtr, most := a.Device(), a.RowPtr, int64(limit)
	first := device.Zeros[int64](dev, a.Rows+1)
	defer first.Free()
	each.Range(dev, a.Rows, loopGrain, translated2(func(lo, hi int) {
		for i, ptr := lo, rowPtr.Data(); i < hi; i++ {
			first.Data()[i] = (ptr[i+1] - ptr[i] + most - 1) / most
		}
	}, &rowPtr, &first, &most))
	piecePtr := device.Zeros[int64](dev, Offsets(first)+1)
	defer piecePtr.Free()
	each.Range(dev, a.Rows, loopGrain, translated3(func(lo, hi int) {
		for i, ptr := lo, rowPtr.Data(); i < hi; i++ {
			ends := piecePtr.Data()[first.Data()[i]+1 : first.Data()[i+1]+1]
			for p := range ends {
				ends[p] = min(ptr[i]+int64(p+1)*most, ptr[i+1])
			}
		}
	}, &rowPtr, &piecePtr, &first, &most))
	pieces := spmv.CSR[T]{Rows: piecePtr.Len() - 1, Cols: a.Cols, RowPtr: piecePtr, Col: a.Col, Val: a.Val}
	partial := productOnGPU(pieces, b)
	defer partial.Free()
	sums := Identity[T](dev, pieces.Rows)
	defer sums.Free()
	return productOnGPU(spmv.CSR[T]{Rows: a.Rows, Cols: pieces.Rows, RowPtr: first, Col: sums.Col, Val: sums.Val},
		partial)
}
