package npz

import (
	"archive/zip"
	"encoding/binary"
	"fmt"
	"io"
	"slices"
	"strings"
	"unsafe"

	"github.com/gopherlab/gopherlab/kernels"
	"github.com/gopherlab/gopherlab/ops/observe"
	"github.com/gopherlab/gopherlab/ops/sparse/internal/assemble"
)

// Write writes a matrix in the CSR format, uncompressed.
func Write[T kernels.Scalar](w io.Writer, a assemble.CSR[T]) error {
	files := zip.NewWriter(w)
	for _, member := range []struct {
		name string
		*array
	}{
		{"format", &array{"S3", nil, []byte("csr")}},
		{"shape", newArray('i', []int64{int64(a.Rows), int64(a.Cols)})},
		{"indptr", newArray('i', a.RowPtr)},
		{"indices", newArray('i', a.Col)},
		{"data", newArray(kind[T](), a.Val)},
	} {
		file, err := files.CreateHeader(&zip.FileHeader{Name: member.name + ".npy", Method: zip.Store})
		if err != nil {
			return err
		}
		if err := member.write(file); err != nil {
			return err
		}
	}
	return files.Close()
}

// WriteVector writes a .npy file.
func WriteVector[T kernels.Scalar](w io.Writer, x []T) error { return newArray(kind[T](), x).write(w) }

func kind[T kernels.Scalar]() rune {
	if kernels.IsComplex[T]() {
		return 'c'
	}
	return 'f'
}

func newArray[E any](kind rune, s []E) *array {
	return &array{fmt.Sprintf("%c%d", kind, unsafe.Sizeof(s[0])), []int{len(s)}, kernels.Cast[byte](s)}
}

func (a *array) write(w io.Writer) error {
	const dictionaryLength = 118 // so that the data starts at byte 128
	var shape strings.Builder
	for _, extent := range a.shape {
		fmt.Fprintf(&shape, "%d,", extent)
	}
	dictionary := fmt.Sprintf("{'descr': '<%s', 'fortran_order': False, 'shape': (%s), }", a.dtype, &shape)
	header := binary.LittleEndian.AppendUint16([]byte(ArrayMagic+"\x01\x00"), dictionaryLength)
	if _, err := w.Write(fmt.Appendf(header, "%-*s\n", dictionaryLength-1, dictionary)); err != nil {
		return err
	}
	for piece := range slices.Chunk(a.data, 16<<20) {
		observe.Poll()
		if _, err := w.Write(piece); err != nil {
			return err
		}
	}
	return nil
}
