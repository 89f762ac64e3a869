package direct

// negligible is the size up to which a row of the scaled matrix is rounding error.
const negligible = 0x1p-52

// A front is a dense square, row by row. Its first ready rows and columns have had all
// that is due to them, and of those the first done are eliminated: they hold L and U,
// with the reciprocals of the pivots between them. A Hermitian one uses its upper triangle.
type front[W Wide] struct {
	values         []W
	n, ready, done int
	rows, cols     []int32 // the unknowns of the ready ones
	hermitian      bool
}

func (f *front[W]) row(i int) []W { return f.values[i*f.n:][:f.n] }

// eliminate takes as many pivots as are safe. It reports false if a Hermitian front is not definite.
func (w *worker[W]) eliminate(f *front[W]) bool {
	for untried := f.ready; f.done < untried; {
		lo := f.done
		for f.done < untried && f.done < lo+panel {
			switch {
			case f.hermitian:
				if !w.pivotOnDiagonal(f, lo) {
					return false
				}
			case !w.pivotInRow(f, lo):
				untried--
				f.swapRows(f.done, untried)
			}
		}
		w.update(f, lo)
	}
	if f.ready == f.n { // a root, where only a row of zeros has no pivot
		for ; f.done < f.n; f.done++ {
			clear(f.row(f.done)[f.done:])
			w.smallest = 0
		}
	}
	return true
}

// multipliers works out, in the columns [lo, hi) of a row, what it takes of those pivot rows.
func (f *front[W]) multipliers(row []W, i, lo, hi int) {
	if f.hermitian {
		for k := lo; k < hi; k++ {
			row[k] = conj(f.values[k*f.n+i]) * f.values[k*f.n+k]
		}
		return
	}
	for first := lo; first < hi; first += 4 {
		last := min(first+4, hi)
		for k := first; k < last; k++ {
			for j := first; j < k; j++ {
				row[k] -= row[j] * f.values[j*f.n+k]
			}
			row[k] *= f.values[k*f.n+k]
		}
		if last < hi {
			subtractRows(row[last:hi], row[first:last], f.values[first*f.n+last:], f.n)
		}
	}
}

// pivotOnDiagonal takes the next row of a Hermitian front, which lacks the pivots from lo on.
func (w *worker[W]) pivotOnDiagonal(f *front[W], lo int) bool {
	k := f.done
	row := f.row(k)
	f.multipliers(row, k, lo, k)
	subtractRows(row[k:], row[lo:k], f.values[lo*f.n+k:], f.n)
	pivot := realPart(row[k])
	switch {
	case pivot*w.sign > negligible:
		row[k], w.smallest = times(W(1), 1/pivot), min(w.smallest, pivot*w.sign)
	case k == f.n-1 && pivot*w.sign > -1e-9:
		row[k], w.smallest = 0, 0 // the very last of a singular matrix, which rounding gives either sign
	default:
		return false
	}
	f.done++
	return true
}

// pivotInRow takes the next row, which lacks the pivots from lo on, unless none of its ready
// entries is large enough. It prefers the diagonal, for which the order was chosen.
func (w *worker[W]) pivotInRow(f *front[W], lo int) bool {
	k := f.done
	row := f.row(k)
	w.saved = append(w.saved[:0], row[lo:]...)
	f.multipliers(row, k, lo, k)
	subtractRows(row[k:], row[lo:k], f.values[lo*f.n+k:], f.n)
	best, largest := k, 0.0
	for j, v := range row[k:] {
		if s := size(v); s > largest {
			if largest = s; k+j < f.ready {
				best = k + j
			}
		}
	}
	if size(row[k]) >= w.threshold*largest {
		best = k
	}
	if !(largest > negligible && size(row[best]) >= w.threshold*largest) {
		copy(row[lo:], w.saved)
		return false
	}
	if best != k {
		f.cols[k], f.cols[best] = f.cols[best], f.cols[k]
		for at := 0; at < len(f.values); at += f.n {
			f.values[at+k], f.values[at+best] = f.values[at+best], f.values[at+k]
		}
	}
	row[k], w.smallest = 1/row[k], min(w.smallest, size(row[k]))
	f.done++
	return true
}

func (f *front[W]) swapRows(i, j int) {
	f.rows[i], f.rows[j] = f.rows[j], f.rows[i]
	p, q := f.row(i), f.row(j)
	for k := range p {
		p[k], q[k] = q[k], p[k]
	}
}

// update brings the rest of a front up to date with the pivots from lo on.
func (w *worker[W]) update(f *front[W], lo int) {
	hi := f.done
	rest := f.n - hi
	if hi == lo {
		return
	}
	if hi-lo < 4 || rest < 16 {
		for i := hi; i < f.n; i++ {
			row, from := f.row(i), hi
			if f.hermitian {
				from = i
			}
			f.multipliers(row, i, lo, hi)
			subtractRows(row[from:], row[lo:hi], f.values[lo*f.n+from:], f.n)
		}
		return
	}
	w.packed = f.pack(w.packed, lo, hi)
	w.inRows(rest, func(from, to int) {
		for first := hi + from; first < hi+to; first += tileRows {
			last := min(first+tileRows, hi+to)
			for i := first; i < last; i++ {
				f.multipliers(f.row(i), i, lo, hi)
			}
			f.subtractProduct(w.packed, lo, hi, first, last)
		}
	})
}
