package sparse

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/device"
	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/kernels/spmv"
	"github.com/gopherlab/gopherlab/internal/newvec"
	"github.com/gopherlab/gopherlab/internal/safefile"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/internal/input"
	"github.com/gopherlab/gopherlab/ops/internal/need"
	"github.com/gopherlab/gopherlab/ops/internal/npy"
	"github.com/gopherlab/gopherlab/ops/sparse/internal/mtx"
	"github.com/gopherlab/gopherlab/ops/sparse/internal/npz"
)

// ReadMatrix reads a Matrix Market file, gzipped or not, or a file of
// scipy.sparse.save_npz onto the default device. The content says which it is.
// The other triangle of a symmetric file is filled in, and duplicates are added.
// A real file can be read as a complex T, but not the other way round.
func ReadMatrix[T ops.Scalar](path string) (*Matrix[T], error) {
	file, size, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return build(path, func(dev ops.Device) (none spmv.CSR[T], err error) {
		var a buildcsr.CSR[T]
		switch {
		case startsWith(file, npz.ArchiveMagic):
			a, err = npz.Read[T](file, size)
		case startsWith(file, npy.Magic):
			err = errors.New("the file holds a dense array; save a sparse one, with scipy.sparse.save_npz")
		default:
			a, err = mtx.Read[T](file)
		}
		if err != nil {
			return none, err
		}
		return spmv.Place(dev, a), nil
	})
}

// ReadVector reads one column or one row from a Matrix Market file, gzipped or
// not, or from a file of numpy.save onto the default device.
func ReadVector[T ops.Scalar](path string) (*ops.Vector[T], error) {
	dev, err := ops.Current()
	if err != nil {
		return nil, err
	}
	file, size, err := input.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	x, err := readVector[T](dev, file, size)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return newvec.Over(x), nil
}

func readVector[T ops.Scalar](dev ops.Device, file *os.File, size int64) (none device.Array[T], err error) {
	switch {
	case startsWith(file, npz.ArchiveMagic):
		return none, errors.New("the file is an archive; save the vector by itself, with numpy.save")
	case startsWith(file, npy.Magic):
		x, shape, err := npy.Load[T](dev, file, size)
		if err == nil && (len(shape) > 2 || len(shape) == 2 && !slices.Contains(shape, 1)) {
			x.Free()
			return none, fmt.Errorf("the file holds an array of shape %v, not a vector", shape)
		}
		return x, err
	}
	x, err := mtx.ReadVector[T](file)
	if err != nil {
		return none, err
	}
	return device.Place(dev, x), nil
}

func startsWith(file *os.File, magic string) bool {
	start := make([]byte, len(magic))
	_, err := file.ReadAt(start, 0)
	return err == nil && string(start) == magic
}

// A Form is a choice of how [WriteMatrix] writes a Matrix Market file.
type Form int

// The forms other than the default, which is general coordinates.
const (
	Symmetric     = Form(mtx.Symmetric)     // the lower triangle of A = Aᵀ
	SkewSymmetric = Form(mtx.SkewSymmetric) // the strict lower triangle of A = −Aᵀ
	Hermitian     = Form(mtx.Hermitian)     // the lower triangle of A = Aᴴ
	Array         = Hermitian + 1           // every entry, column by column
	Integer       = Hermitian + 2           // values that are whole numbers
	Pattern       = Hermitian + 3           // no values
)

// WriteMatrix writes a Matrix Market file, gzipped if path ends in ".gz", or a
// file for scipy.sparse.load_npz if it ends in ".npz". Values read back with the
// same bits. A form that does not fit the matrix is an error. The file is
// replaced only once all of it has been written.
func WriteMatrix[T ops.Scalar](path string, a *Matrix[T], forms ...Form) error {
	a.use("sparse.WriteMatrix")
	return writeFile(path, func(w io.Writer, extension string) error {
		if extension == ".npz" && len(forms) == 0 {
			return npz.Write(w, a.stored().Host())
		}
		if extension == ".npz" || extension == ".npy" {
			return errors.New("NumPy's format for a matrix is .npz, and it has no forms")
		}
		f := mtx.Form{Gzip: extension == ".gz"}
		for _, form := range forms {
			switch {
			case form == Array:
				f.Array = true
			case form == Integer:
				f.Integer = true
			case form == Pattern:
				f.Pattern = true
			case form < Symmetric || form > Hermitian || f.Symmetry != mtx.General:
				return errors.New("give at most one of Symmetric, SkewSymmetric and Hermitian")
			default:
				f.Symmetry = mtx.Symmetry(form)
			}
		}
		return mtx.Write(w, a.stored().Host(), f)
	})
}

// WriteVector writes a Matrix Market array of one column, gzipped if path ends
// in ".gz", or a file for numpy.load if it ends in ".npy". The file is replaced
// only once all of it has been written.
func WriteVector[T ops.Scalar](path string, x *ops.Vector[T]) error {
	data := need.Vector("sparse.WriteVector", "x", x)
	return writeFile(path, func(w io.Writer, extension string) error {
		switch extension {
		case ".npz":
			return errors.New("NumPy's format for a vector is .npy")
		case ".npy":
			return npy.Save(w, data, data.Len())
		}
		return mtx.WriteVector(w, data.OnHost(), extension == ".gz")
	})
}

func writeFile(path string, write func(w io.Writer, extension string) error) error {
	return safefile.Stream(path, 0o666, func(w io.Writer) error { return write(w, strings.ToLower(filepath.Ext(path))) })
}
