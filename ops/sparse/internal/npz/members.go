package npz

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/klauspost/compress/flate"

	"github.com/gopherlab/gopherlab/internal/parallel"
	"github.com/gopherlab/gopherlab/ops/internal/npy"
)

// deflateRatio is the most by which a member of an archive can expand.
const deflateRatio = 1032

// members are the arrays in an archive.
type members struct {
	files *zip.Reader
	size  int64
	ahead map[string]member
}

type member struct {
	array *npy.Array
	err   error
}

func openMembers(r io.ReaderAt, size int64) (*members, error) {
	files, err := zip.NewReader(onAllCores{r}, size)
	if err != nil {
		return nil, fmt.Errorf("the file is truncated or damaged: %w", err)
	}
	files.RegisterDecompressor(zip.Deflate, flate.NewReader)
	return &members{files, size, map[string]member{}}, nil
}

// readAhead unpacks some arrays side by side. Their errors wait until they are asked for.
func (m *members) readAhead(names ...string) {
	for k, read := range parallel.Partials(len(names), 1, func(k, _ int) (read member) {
		read.array, read.err = m.array(names[k])
		return read
	}) {
		m.ahead[names[k]] = read
	}
}

func (m *members) array(name string) (*npy.Array, error) {
	if read, ok := m.ahead[name]; ok {
		return read.array, read.err
	}
	k := slices.IndexFunc(m.files.File, func(file *zip.File) bool { return file.Name == name+".npy" })
	if k < 0 {
		return nil, fmt.Errorf("the archive has no array %q, so scipy.sparse.save_npz did not write it", name)
	}
	file := m.files.File[k]
	a, err := readMember(file, int64(min(file.UncompressedSize64, uint64(m.size)*deflateRatio)))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file.Name, err)
	}
	return a, nil
}

func readMember(file *zip.File, limit int64) (*npy.Array, error) {
	r, err := file.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	a, err := npy.Read(r, limit)
	if err != nil {
		return nil, err
	}
	// Reading to the end verifies the checksum.
	if n, err := io.CopyN(io.Discard, r, 1); n != 0 || !errors.Is(err, io.EOF) {
		return nil, errors.New("the file is damaged: the array's length or checksum is wrong")
	}
	return a, nil
}

func (m *members) integers(name string) ([]int64, error) {
	a, err := m.array(name)
	if err != nil {
		return nil, err
	}
	return a.Integers()
}

// onAllCores shares long reads out.
type onAllCores struct{ io.ReaderAt }

func (r onAllCores) ReadAt(p []byte, offset int64) (int, error) {
	const piece = 1 << 20
	if len(p) > piece && cmp.Or(parallel.Partials(len(p), piece, func(lo, hi int) error {
		_, err := r.ReaderAt.ReadAt(p[lo:hi], offset+int64(lo))
		return err
	})...) == nil {
		return len(p), nil
	}
	return r.ReaderAt.ReadAt(p, offset) // which also says how far a read that fails has come
}
