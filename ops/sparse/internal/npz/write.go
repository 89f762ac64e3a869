package npz

import (
	"archive/zip"
	"io"

	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/scalar"
	"github.com/gopherlab/gopherlab/ops/internal/npy"
)

// Write writes a matrix in the CSR format, uncompressed.
func Write[T scalar.Type](w io.Writer, a buildcsr.CSR[T]) error {
	files := zip.NewWriter(w)
	for _, member := range []struct {
		name string
		*npy.Array
	}{
		{"format", &npy.Array{Dtype: "S3", Data: []byte("csr")}},
		{"shape", npy.Of([]int64{int64(a.Rows), int64(a.Cols)})},
		{"indptr", npy.Of(a.RowPtr)},
		{"indices", npy.Of(a.Col)},
		{"data", npy.Of(a.Val)},
	} {
		file, err := files.CreateHeader(&zip.FileHeader{Name: member.name + ".npy", Method: zip.Store})
		if err != nil {
			return err
		}
		if err := member.Write(file); err != nil {
			return err
		}
	}
	return files.Close()
}
