// Package mtx reads and writes the Matrix Market exchange format
// (Boisvert, Pozo and Remington, NISTIR 5935, 1996).
package mtx

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/gzip"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/observe"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops/internal/narrow"
)

// Read reads a matrix, gzipped or not, and fills in what its symmetry implies.
// The zeros of an array are not stored.
func Read[T scalar.Type](r io.Reader) (buildcsr.CSR[T], error) {
	h, text, err := open[T](r)
	if err != nil {
		return buildcsr.CSR[T]{}, err
	}
	return readMatrix[T](h, text)
}

// ReadVector reads a matrix of one column or one row, or the right side in a file of AmgX.
func ReadVector[T scalar.Type](r io.Reader) ([]T, error) {
	h, text, err := open[T](r)
	switch {
	case err != nil:
		return nil, err
	case slices.Contains(h.appended, "rhs"):
		_, rhs, err := readSystem[T](h, text)
		return rhs, err
	case h.rows != 1 && h.cols != 1:
		return nil, atLine(h.sizeLine, fmt.Errorf("the file holds a %d×%d matrix, not a vector", h.rows, h.cols))
	case !h.dense || h.symmetry != General:
		a, err := readMatrix[T](h, text)
		return a.Dense(), err
	}
	parts, err := readBody[T](h, text)
	values := make([][]T, len(parts))
	for k, part := range parts {
		values[k] = part.Val
	}
	return slices.Concat(values...), err
}

// open reads the header, and returns it with the rest of the text.
func open[T scalar.Type](r io.Reader) (*header, *bufio.Reader, error) {
	text, err := openText(r)
	if err != nil {
		return nil, nil, err
	}
	h, err := readHeader(text)
	if err == nil && h.values == 2 && !scalar.IsComplex[T]() {
		err = atLine(h.bannerLine, narrow.ErrComplex)
	}
	return h, text, err
}

func readMatrix[T scalar.Type](h *header, text *bufio.Reader) (buildcsr.CSR[T], error) {
	parts, _, err := readSystem[T](h, text)
	if err != nil {
		return buildcsr.CSR[T]{}, err
	}
	if h.dense {
		placeArray(h, parts)
	}
	if h.symmetry != General {
		if err := checkOneTriangle(h, parts); err != nil {
			return buildcsr.CSR[T]{}, err
		}
		parts = append(parts, mirror(h.symmetry, parts)...)
	}
	return buildcsr.FromTriplets(observe.Poll, h.rows, h.cols, parts...), nil
}

// The SuiteSparse collection hands out its matrices in tar archives.
const tarMagic, tarMagicEnd = "\x00ustar", 262

// openText undoes compression, a byte-order mark and lone carriage returns.
func openText(r io.Reader) (*bufio.Reader, error) {
	text := bufio.NewReaderSize(r, blockSize)
	startsWith := func(prefix string) bool {
		start, _ := text.Peek(len(prefix)) // an error comes back at the next read
		return string(start) == prefix
	}
	if startsWith("\x1f\x8b") {
		plain, err := gzip.NewReader(text)
		if err != nil {
			return nil, readError(err)
		}
		text = bufio.NewReaderSize(plain, blockSize)
	}
	if !startsWith("%") {
		if start, _ := text.Peek(tarMagicEnd); len(start) == tarMagicEnd && bytes.HasSuffix(start, []byte(tarMagic)) {
			return nil, errors.New("the file is a tar archive; unpack it, and read the .mtx file in it")
		}
		text = bufio.NewReaderSize(transform.NewReader(text, unicode.BOMOverride(transform.Nop)), blockSize)
	}
	if start, _ := text.Peek(256); bytes.Contains(start, []byte("\r")) && !bytes.Contains(start, []byte("\n")) {
		text = bufio.NewReaderSize(returnsAsFeeds{text}, blockSize)
	}
	return text, nil
}

// returnsAsFeeds reads text whose lines end in a carriage return alone.
type returnsAsFeeds struct{ io.Reader }

func (r returnsAsFeeds) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	for i, c := range p[:n] {
		if c == '\r' {
			p[i] = '\n'
		}
	}
	return n, err
}

// placeArray gives indices to values that run down the columns, and drops the zeros.
func placeArray[T scalar.Type](h *header, parts []buildcsr.Triplets[T]) {
	i, j := h.symmetry.top(0), 0
	for k, part := range parts {
		kept := buildcsr.Triplets[T]{Row: make([]int32, 0, len(part.Val)), Col: make([]int32, 0, len(part.Val)),
			Val: part.Val[:0]}
		for _, v := range part.Val {
			if v != 0 {
				kept.Add(i, j, v)
			}
			if i++; i == h.rows {
				j++
				i = h.symmetry.top(j)
			}
		}
		parts[k] = kept
	}
}

// checkOneTriangle refuses a file that declares a symmetry and yet holds an
// entry together with its mirror image, since adding them would double both.
func checkOneTriangle[T scalar.Type](h *header, parts []buildcsr.Triplets[T]) error {
	var lower, upper bool
	for _, part := range parts {
		for k, i := range part.Row {
			lower, upper = lower || i > part.Col[k], upper || i < part.Col[k]
		}
	}
	if !lower || !upper {
		return nil
	}
	a := buildcsr.FromTriplets(observe.Poll, h.rows, h.cols, parts...)
	for i := range h.rows {
		for _, j := range a.Columns(i) {
			if _, both := a.Find(int(j), i); both && i != int(j) {
				return atLine(h.bannerLine, fmt.Errorf(
					"a %s file holds one triangle, but this one has both (%d, %d) and (%d, %d); if it holds the whole matrix, declare it general",
					symmetryNames[h.symmetry], i+1, j+1, j+1, i+1))
			}
		}
	}
	return nil
}

// mirror returns the entries across the diagonal.
func mirror[T scalar.Type](s Symmetry, parts []buildcsr.Triplets[T]) []buildcsr.Triplets[T] {
	images := make([]buildcsr.Triplets[T], len(parts))
	buildcsr.Each(observe.Poll, len(parts), func(p int) {
		part := parts[p]
		image := buildcsr.NewTriplets[T](len(part.Val))
		for k, v := range part.Val {
			if i, j := part.Row[k], part.Col[k]; i != j {
				image.Add(int(j), int(i), reflect(s, v))
			}
		}
		images[p] = image
	})
	return images
}

// reflect returns the entry that faces v across the diagonal.
func reflect[T scalar.Type](s Symmetry, v T) T {
	switch s {
	case SkewSymmetric:
		return -v
	case Hermitian:
		return scalar.Conj(v)
	}
	return v
}
