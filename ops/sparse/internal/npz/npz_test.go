package npz

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/kernels/buildcsr"
	"github.com/gopherlab/gopherlab/internal/scalar"
)

var (
	dense   = []float64{1, 2, 0, 0, 0, 3, 0, 4, 0, 0, 0, 0, 0, 0, 5, 6, 0, 0, 7, 0, 0, 8, 0, 9}
	samples = []string{"csr.npz", "csc.npz", "coo.npz", "bsr.npz", "dia.npz", "foreign.npz"}
)

func sample(t testing.TB, name string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func read[T scalar.Type](data []byte) (buildcsr.CSR[T], error) {
	return Read[T](bytes.NewReader(data), int64(len(data)))
}

func TestSciPysFormats(t *testing.T) {
	for _, name := range samples {
		if a, err := read[float64](sample(t, name)); err != nil || a.Rows != 4 || !slices.Equal(a.Dense(), dense) {
			t.Errorf("%s: got %v, %v", name, a, err)
		}
	}
	if a, err := read[complex64](sample(t, "complex.npz")); err != nil || a.Dense()[1] != 2+4i {
		t.Errorf("got %v, %v", a, err)
	}
}

func TestLongArrays(t *testing.T) {
	const n = 300_000
	a := buildcsr.CSR[float64]{Rows: 1, Cols: n, RowPtr: []int64{0, n}}
	for j := range int32(n) {
		a.Col, a.Val = append(a.Col, j), append(a.Val, 1/float64(j+1))
	}
	var file bytes.Buffer
	if err := Write(&file, a); err != nil {
		t.Fatal(err)
	}
	if b, err := read[float64](file.Bytes()); err != nil || !slices.Equal(b.Dense(), a.Val) {
		t.Errorf("the values differ: %v", err)
	}
	file.Bytes()[file.Len()-2000]++
	if _, err := read[float64](file.Bytes()); err == nil || !strings.Contains(err.Error(), "checksum") {
		t.Errorf("a changed byte gives %v", err)
	}
}

func TestComplexColumnsAreNotConjugated(t *testing.T) {
	var file bytes.Buffer
	if err := Write(&file, buildcsr.CSR[complex128]{Rows: 2, Cols: 2, RowPtr: []int64{0, 2, 2}, Col: []int32{1, 1}, Val: []complex128{1i, 2}}); err != nil {
		t.Fatal(err)
	}
	byColumns := edit(t, file.Bytes(), func(_ int, member []byte) []byte { return bytes.Replace(member, []byte("csr"), []byte("csc"), 1) })
	if a, err := read[complex128](byColumns); err != nil || !slices.Equal(a.Dense(), []complex128{0, 0, 2 + 1i, 0}) {
		t.Errorf("got %v, %v", a, err)
	}
}

// edit returns an archive in which change has rewritten each member, with valid checksums.
func edit(t testing.TB, archive []byte, change func(k int, member []byte) []byte) []byte {
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	if err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for k, file := range files.File {
		r, _ := file.Open()
		member, _ := io.ReadAll(r)
		to, _ := w.CreateHeader(&zip.FileHeader{Name: file.Name})
		_, _ = to.Write(change(k, member))
	}
	_ = w.Close()
	return out.Bytes()
}

func TestFaultsAreNamed(t *testing.T) {
	csr := sample(t, "csr.npz")
	replace := func(old, new string) []byte {
		return edit(t, csr, func(_ int, member []byte) []byte { return bytes.Replace(member, []byte(old), []byte(new), 1) })
	}
	for want, data := range map[string][]byte{
		"holds complex numbers":          sample(t, "complex.npz"),
		"truncated":                      csr[:len(csr)/2],
		"checksum":                       bytes.Replace(sample(t, "csc.npz"), []byte("\x80\x3f"), []byte("\x81\x3f"), 1),
		"cannot hold an array of shape":  replace("(9,), }            ", "(1000000000000,), }"),
		`format "lil"`:                   replace("csr", "lil"),
		`type "f2"`:                      replace("<f8', 'fortran_order': False, 'shape': (9,), } ", "<f2', 'fortran_order': False, 'shape': (36,), }"),
		"indices[2] = 6 is out of range": replace("\x01\x00\x00\x00\x05", "\x01\x00\x00\x00\x06"),
	} {
		if _, err := read[float64](data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// The fuzzer replaces one member of a sample, since it could not forge checksums.
func FuzzRead(f *testing.F) {
	var archives [][]byte
	for i, name := range samples {
		archives = append(archives, edit(f, sample(f, name), func(k int, member []byte) []byte {
			f.Add(uint8(i), uint8(k), member)
			return member
		}))
	}
	f.Fuzz(func(t *testing.T, which, replaced uint8, data []byte) {
		a, err := read[complex64](edit(t, archives[int(which)%len(archives)], func(k int, member []byte) []byte {
			if k == int(replaced)%6 {
				return data
			}
			return member
		}))
		for i := 0; err == nil && i < a.Rows; i++ {
			if col := a.Columns(i); !slices.IsSorted(col) || len(col) > 0 && (col[0] < 0 || int(col[len(col)-1]) >= a.Cols) {
				t.Fatalf("row %d has the columns %v", i, col)
			}
		}
	})
}
