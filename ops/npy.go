package ops

import (
	"fmt"
	"io"

	"github.com/gopherlab/gopherlab/internal/safefile"
	"github.com/gopherlab/gopherlab/ops/internal/input"
	"github.com/gopherlab/gopherlab/ops/internal/npy"
)

// ReadNPY reads a file of numpy.save onto the default device. It returns the
// entries with the last index running fastest, and the array's shape. Integers,
// booleans and the other precision are converted to T; a complex number for a
// real T, or one that is too large for it, is an error.
func ReadNPY[T Scalar](path string) (x *Vector[T], shape []int, err error) {
	dev, err := Current()
	if err != nil {
		return nil, nil, err
	}
	file, size, err := input.OpenRegular(path)
	if err != nil {
		return nil, nil, err
	}
	defer file.Close()
	data, shape, err := npy.Load[T](dev, file, size)
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", path, err)
	}
	return Adopt(data), shape, nil
}

// WriteNPY writes x for numpy.load, with one dimension or the given shape, in
// which the last index runs fastest. The file is replaced only once all of it
// has been written.
func WriteNPY[T Scalar](path string, x *Vector[T], shape ...int) error {
	data := live("ops.WriteNPY", "x", x)
	if len(shape) == 0 {
		shape = []int{x.Len()}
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
