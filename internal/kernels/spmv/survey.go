package spmv

import (
	"math"
	"math/cmplx"
	"slices"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/kernels/each"
	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// maxOffsets is the most diagonals that a matrix stored by bands can have.
const maxOffsets = 32

// An Entry is a place in a matrix.
type Entry struct{ Row, Col int }

// A Survey is what one pass over a matrix finds.
type Survey struct {
	// NotFinite is the first NaN or infinity, if there is one.
	NotFinite *Entry
	// Asymmetric is the first entry of a square matrix that differs from the
	// conjugate of its mirror image by more than rounding can explain.
	Asymmetric *Entry
	// ZeroDiagonal is the first place on the diagonal that has no finite reciprocal.
	ZeroDiagonal *Entry

	mirrored bool  // the matrix equals its conjugate transpose exactly
	offsets  []int // column minus row of all entries, ascending; nil if more than maxOffsets
}

// findings is the Findings of survey.cu. A place is row·2³² + column.
type findings struct {
	notFinite, asymmetric, zeroDiagonal uint64
	inexact, tooMany                    int32
	offsets                             [maxOffsets]int32 // filled from the front
}

const (
	nowhere  = math.MaxUint64
	noOffset = math.MinInt32
)

func noFindings() findings {
	f := findings{notFinite: nowhere, asymmetric: nowhere, zeroDiagonal: nowhere}
	for k := range f.offsets {
		f.offsets[k] = noOffset
	}
	return f
}

func (f *findings) addOffset(offset int32) {
	for k, known := range &f.offsets {
		if known == offset || known == noOffset {
			f.offsets[k] = offset
			return
		}
	}
	f.tooMany = 1
}

func (f *findings) merge(g findings) {
	f.notFinite, f.asymmetric = min(f.notFinite, g.notFinite), min(f.asymmetric, g.asymmetric)
	f.zeroDiagonal = min(f.zeroDiagonal, g.zeroDiagonal)
	f.inexact, f.tooMany = f.inexact|g.inexact, f.tooMany|g.tooMany
	for _, offset := range g.offsets {
		if offset != noOffset {
			f.addOffset(offset)
		}
	}
}

// survey looks at every entry. With onlyIfBanded it gives up, and returns nil,
// once it has met too many diagonals.
func survey[T scalar.Type](a CSR[T], onlyIfBanded bool) *Survey {
	f, tolerance := noFindings(), math.Sqrt(scalar.Epsilon[T]())
	if dev := a.Device(); dev.IsGPU() {
		shared := device.Upload(dev, []findings{f})
		defer shared.Free()
		a.launch("spmv/survey.cu", scalar.Instance[T]("survey"), max(a.Val.Len(), a.Rows), tolerance, onlyIfBanded,
			shared)
		f = shared.At(0)
	} else {
		// Bands drop the lower triangle on the survey's word, so theirs is always looked up.
		square := a.Rows == a.Cols
		if f = a.surveyOnHost(square, true, tolerance); f.tooMany != 0 && !onlyIfBanded {
			f = a.surveyOnHost(square && !a.looksHermitian(), false, tolerance)
		}
	}
	if onlyIfBanded && f.tooMany != 0 {
		return nil
	}
	s := &Survey{NotFinite: entryAt(f.notFinite), Asymmetric: entryAt(f.asymmetric),
		ZeroDiagonal: entryAt(f.zeroDiagonal), mirrored: f.inexact == 0}
	for _, offset := range f.offsets {
		if offset != noOffset && f.tooMany == 0 {
			s.offsets = append(s.offsets, int(offset))
		}
	}
	slices.Sort(s.offsets)
	return s
}

func placeOf(i, j int) uint64 { return uint64(i)<<32 | uint64(j) }

func entryAt(place uint64) *Entry {
	if place == nowhere {
		return nil
	}
	return &Entry{int(place >> 32), int(uint32(place))}
}

func (a CSR[T]) surveyOnHost(findMirrors, onlyIfBanded bool, tolerance float64) findings {
	f, host := noFindings(), a.Host()
	for _, part := range parallel.Partials(a.Rows, a.Grain(), func(lo, hi int) findings {
		return surveyRows(&host, lo, hi, findMirrors, onlyIfBanded, tolerance)
	}) {
		f.merge(part)
	}
	return f
}

func surveyRows[T scalar.Type](a *buildcsr.CSR[T], lo, hi int, findMirrors, onlyIfBanded bool,
	tolerance float64) findings {
	f := noFindings()
	last := f.offsets
	abs := func(v T) float64 { return cmplx.Abs(scalar.Widen(v)) }
	isComplex := scalar.IsComplex[T]()
	for i := lo; i < hi && (!onlyIfBanded || f.tooMany == 0); i++ {
		var diagonal T
		col, val := a.Columns(i), a.Values(i)
		for k, v := range val {
			j := int(col[k])
			if v*0 != 0 {
				f.notFinite = min(f.notFinite, placeOf(i, j))
			}
			// In most rows of a banded matrix, the k-th entry is on the same diagonal as in the last.
			if recent := &last[uint(k)%maxOffsets]; f.tooMany == 0 && *recent != int32(j-i) {
				*recent = int32(j - i)
				f.addOffset(*recent)
			}
			mirror := v
			switch {
			case j == i:
				diagonal = v
			case !findMirrors || f.asymmetric != nowhere:
				continue
			default: // and its mirror image is as far from the end of its row
				if at := a.RowPtr[j+1] - 1 - int64(k); at >= a.RowPtr[j] && int(a.Col[at]) == i {
					mirror = a.Val[at]
				} else {
					mirror = a.At(j, i)
				}
			}
			if isComplex {
				mirror = scalar.Conj(mirror)
			}
			if v != mirror && findMirrors {
				f.inexact = 1
				if abs(v-mirror) > tolerance*(abs(v)+math.Sqrt(abs(a.At(i, i)))*math.Sqrt(abs(a.At(j, j)))) {
					f.asymmetric = min(f.asymmetric, placeOf(i, j))
				}
			}
		}
		if i < a.Cols && 1/diagonal*0 != 0 {
			f.zeroDiagonal = min(f.zeroDiagonal, placeOf(i, i))
		}
	}
	return f
}

// Diagonal returns a new array with the entries (i, i).
func (a CSR[T]) Diagonal() device.Array[T] {
	d := device.Make[T](a.Device(), min(a.Rows, a.Cols))
	each.Range(a.Device(), d.Len(), a.Grain(), translated5(func(lo, hi int) {
		rows, dst := a.Data(), d.Data()
		for i := lo; i < hi; i++ {
			dst[i] = rows.At(i, i)
		}
	}, (*T)(nil), &a, &d))
	return d
}
