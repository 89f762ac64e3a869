package ops

import (
	"fmt"
	"io"
	"reflect"
	"slices"

	"github.com/gopherlab/gopherlab/internal/safefile"
	"github.com/gopherlab/gopherlab/ops/internal/input"
	"github.com/gopherlab/gopherlab/ops/internal/npy"
)

// ReadNPY reads a file of numpy.save onto the default device. It returns the entries with
// the last index running fastest, and the array's shape. Floats are rounded to T's precision.
// Any other number that T cannot hold exactly is an error, and so is one that is too large.
// A struct is read from records, by the names of its fields, and an array from the last axes.
func ReadNPY[T any](path string) (x *Vector[T], shape []int, err error) {
	planesOf[T]()
	dev, err := Current()
	if err != nil {
		return nil, nil, err
	}
	file, size, err := input.OpenRegular(path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	data, shape, err := npy.LoadEntries[T](dev, file, size)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return over(data), shape, nil
}

// ReadGrid2 is [ReadNPY] for an array of the shape (ny, nx): NumPy's a[j, i] is At(i, j).
func ReadGrid2[E any](path string) (*Grid2[E], error) {
	x, shape, err := readGrid[E](path, 2)
	if err != nil {
		return nil, err
	}
	return x.Grid2(shape[1], shape[0]), nil
}

// ReadGrid3 is [ReadNPY] for an array of the shape (nz, ny, nx): NumPy's a[k, j, i] is At(i, j, k).
func ReadGrid3[E any](path string) (*Grid3[E], error) {
	x, shape, err := readGrid[E](path, 3)
	if err != nil {
		return nil, err
	}
	return x.Grid3(shape[2], shape[1], shape[0]), nil
}

func readGrid[E any](path string, rank int) (*Vector[E], []int, error) {
	x, shape, err := ReadNPY[E](path)
	if err == nil && len(shape) != rank {
		x.Free()
		err = fmt.Errorf("%s: the array has the shape %v, but the grid has %d axes", path, shape, rank)
	}
	return x, shape, err
}

// Entries is a vector or a grid of T.
type Entries[T any] interface {
	// inNumPy returns the entries, and their shape with the fastest axis last.
	inNumPy() (*Vector[T], []int)
}

//nolint:unused // the linter misses calls through a generic interface
func (v *Vector[T]) inNumPy() (*Vector[T], []int) {
	return v, []int{live("ops.WriteNPY", "x", v).Len()}
}

//nolint:unused // as above
func (g *grid[E]) inNumPy() (*Vector[E], []int) {
	shape := g.Shape()
	slices.Reverse(shape)
	return &g.entries, shape
}

// WriteNPY writes a vector or a grid for numpy.load, with its own shape as [ReadGrid2] takes it,
// or with the given one, in which the last index runs fastest. The file is replaced only once
// all of it has been written.
func WriteNPY[T any](path string, from Entries[T], shape ...int) error {
	if from == nil || reflect.ValueOf(from).IsNil() {
		from = (*Vector[T])(nil) // which says that it is nil
	}
	x, own := from.inNumPy()
	data := live("ops.WriteNPY", "x", x)
	if len(shape) == 0 {
		shape = own
	}
	entries, valid := 1.0, len(shape) <= npy.MostDimensions
	for _, extent := range shape {
		entries, valid = entries*float64(extent), valid && extent >= 0
	}
	if !valid || entries != float64(x.Len()) {
		panic(fmt.Sprintf("ops.WriteNPY: shape %v for a vector of length %d", shape, x.Len()))
	}
	return safefile.Stream(path, 0o666, func(w io.Writer) error { return npy.Save(w, data, shape...) })
}
