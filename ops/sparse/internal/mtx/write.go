package mtx

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"
	"runtime"
	"slices"
	"sort"
	"strconv"

	"github.com/klauspost/compress/gzip"

	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

// A Form says how a file is written. The zero Form is general coordinates.
type Form struct {
	Symmetry                Symmetry
	Array, Integer, Pattern bool
	Gzip                    bool
}

// batch is the count of lines that one core formats at a go.
const batch = 1 << 15

// Write writes a matrix, unless the form could not hold it.
func Write[T scalar.Type](w io.Writer, a buildcsr.CSR[T], f Form) error {
	if f.Symmetry == Hermitian && !scalar.IsComplex[T]() {
		f.Symmetry = Symmetric
	}
	entries, err := survey(a, f)
	if err != nil {
		return err
	}
	if f.Array {
		return writeArray(w, f, a.Rows, a.Cols, a.At)
	}
	head := fmt.Sprintf("%s\n%d %d %d\n", banner[T](f), a.Rows, a.Cols, entries)
	return writeLines(w, f, head, len(a.Val), func(text []byte, lo, hi int) []byte {
		i := sort.Search(a.Rows, func(i int) bool { return a.RowPtr[i+1] > int64(lo) })
		row := fmt.Append(nil, i+1, " ")
		for k := lo; k < hi; k++ {
			for a.RowPtr[i+1] <= int64(k) {
				i++
				row = append(strconv.AppendInt(row[:0], int64(i+1), 10), ' ')
			}
			if j := int(a.Col[k]); i >= f.Symmetry.top(j) {
				text = strconv.AppendInt(append(text, row...), int64(j+1), 10)
				if !f.Pattern {
					text = appendValue(append(text, ' '), a.Val[k], f)
				}
				text = append(text, '\n')
			}
		}
		return text
	})
}

// WriteVector writes an array of one column.
func WriteVector[T scalar.Type](w io.Writer, x []T, gzipped bool) error {
	return writeArray(w, Form{Array: true, Gzip: gzipped}, len(x), 1, func(i, _ int) T { return x[i] })
}

func writeArray[T scalar.Type](w io.Writer, f Form, rows, cols int, at func(i, j int) T) error {
	head := fmt.Sprintf("%s\n%d %d\n", banner[T](f), rows, cols)
	return writeLines(w, f, head, rows*cols, func(text []byte, lo, hi int) []byte {
		for k := lo; k < hi; k++ {
			if i, j := k%rows, k/rows; i >= f.Symmetry.top(j) {
				text = append(appendValue(text, at(i, j), f), '\n')
			}
		}
		return text
	})
}

func banner[T scalar.Type](f Form) string {
	format, field := "coordinate", "real"
	if f.Array {
		format = "array"
	}
	switch {
	case f.Pattern:
		field = "pattern"
	case f.Integer:
		field = "integer"
	case scalar.IsComplex[T]():
		field = "complex"
	}
	return fmt.Sprintf("%%%%MatrixMarket matrix %s %s %s", format, field, symmetryNames[f.Symmetry])
}

// survey counts the coordinate entries to write, and finds what the form would lose.
func survey[T scalar.Type](a buildcsr.CSR[T], f Form) (entries int, err error) {
	name := symmetryNames[f.Symmetry]
	switch {
	case f.Pattern && (f.Array || f.Integer || f.Symmetry > Symmetric):
		return 0, errors.New("a pattern has no values, so it cannot be an array, integer, skew-symmetric or hermitian")
	case f.Symmetry != General && a.Rows != a.Cols:
		return 0, fmt.Errorf("a %d×%d matrix is not %s", a.Rows, a.Cols, name)
	case f.Symmetry == General && !f.Integer:
		return len(a.Val), nil
	}
	for i := range a.Rows {
		for k, col := range a.Columns(i) {
			j, v := int(col), a.Values(i)[k]
			if i >= f.Symmetry.top(j) {
				entries++
			}
			if z := scalar.Widen(v); f.Integer && (z != complex(math.Trunc(real(z)), 0) || math.Abs(real(z)) >= 1<<63) {
				return 0, fmt.Errorf("entry (%d, %d) is %v, which is not a 64-bit integer", i, j, v)
			}
			if f.Symmetry == General {
				continue
			}
			if image, stored := a.Find(j, i); f.Pattern && !stored || !f.Pattern && image != reflect(f.Symmetry, v) {
				return 0, fmt.Errorf("the matrix is not %s: entry (%d, %d) is %v and entry (%d, %d) is %v", name, i,
					j, v, j, i, image)
			}
		}
	}
	return entries, nil
}

// appendValue spells v so that it reads back with the same bits.
func appendValue[T scalar.Type](text []byte, v T, f Form) []byte {
	z := scalar.Widen(v)
	if f.Integer {
		return strconv.AppendInt(text, int64(real(z)), 10)
	}
	digits := -1
	if scalar.IsSingle[T]() {
		digits = 9 // fewer may be rounded twice by a reader that goes through float64
	}
	text = strconv.AppendFloat(text, real(z), 'g', digits, 64)
	if scalar.IsComplex[T]() {
		text = strconv.AppendFloat(append(text, ' '), imag(z), 'g', digits, 64)
	}
	return text
}

// writeLines writes head and then the text of n items, which every core formats
// and compresses in batches. A series of gzip members is itself a gzip file.
func writeLines(w io.Writer, f Form, head string, n int, format func(text []byte, lo, hi int) []byte) (err error) {
	ready, texts := [][]byte(nil), make([][]byte, 4*runtime.GOMAXPROCS(0))
	spare := slices.Clone(texts)
	for lo, batches := 0, max((n+batch-1)/batch, 1); err == nil && batches+len(ready) > 0; lo += batch * len(texts) {
		count := min(len(texts), batches)
		buildcsr.Each(observe.Poll, 1+count, func(task int) {
			if task == 0 { // the round before goes out meanwhile
				for k := 0; k < len(ready) && err == nil; k++ {
					_, err = w.Write(ready[k])
				}
				return
			}
			k := task - 1
			from, text := lo+k*batch, texts[k][:0]
			if from == 0 {
				text = append(text, head...)
			}
			if texts[k] = format(text, from, min(from+batch, n)); f.Gzip {
				texts[k] = append(texts[k][:0], compress(texts[k])...)
			}
		})
		ready, texts, spare, batches = texts[:count], spare, texts, batches-count
	}
	return err
}

// compress cannot fail, as it writes to memory at a valid level.
func compress(text []byte) []byte {
	var out bytes.Buffer
	z, _ := gzip.NewWriterLevel(&out, 3)
	_, _ = z.Write(text)
	_ = z.Close()
	return out.Bytes()
}
