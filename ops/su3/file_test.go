package su3_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/rng"
	"github.com/gopherlab/gopherlab/ops/su3"
)

type field = su3.Field[complex128]

func sample() *field { return su3.Hot[complex128](rng.New(17), 2, 3, 1, 2) }

// data encodes the links, and returns their 32-bit words too.
func data[R ops.Real](f *field, rows int, order binary.ByteOrder) (stored []byte, words []uint32) {
	for _, u := range f.Links(nil).Host() {
		reals := u.Reals()
		for _, x := range reals[:6*rows] {
			stored = must(binary.Append(stored, order, R(x)))
		}
	}
	words = make([]uint32, len(stored)/4)
	must(binary.Decode(stored, order, words))
	return stored, words
}

func nersc[R ops.Real](f *field, rows int, order binary.ByteOrder, format string) []byte {
	stored, words := data[R](f, rows, order)
	var sum uint32
	for _, w := range words {
		sum += w
	}
	header := fmt.Sprintf("BEGIN_HEADER\nDATATYPE = 4D_SU3_GAUGE%s\nDIMENSION_1 = 2\nDIMENSION_2 = 3\nDIMENSION_3 = 1\nDIMENSION_4 = 2\n"+
		"CHECKSUM = %x\nPLAQUETTE = %.4e\nLINK_TRACE = %.3f\nFLOATING_POINT = %s\nEND_HEADER\n",
		map[int]string{3: "_3x3"}[rows], sum, f.Plaquette(), f.LinkTrace(), format)
	return append([]byte(header), stored...)
}

func milc(f *field, order binary.ByteOrder) []byte {
	stored, words := data[float32](f, 3, order)
	header := [24]uint32{20103, 2, 3, 1, 2}
	for i, w := range words {
		header[22] ^= bits.RotateLeft32(w, i%29)
		header[23] ^= bits.RotateLeft32(w, i%31)
	}
	return append(must(binary.Append(nil, order, header)), stored...)
}

func limeRecord(kind string, payload []byte) []byte {
	header := make([]byte, 144)
	binary.BigEndian.PutUint64(header, 0x456789ab_0001_c000)
	binary.BigEndian.PutUint64(header[8:], uint64(len(payload)))
	copy(header[16:], kind)
	return slices.Concat(header, payload, make([]byte, -len(payload)&7))
}

// bareILDG has only what the standard requires, so no checksum.
func bareILDG(f *field, rows int) []byte {
	stored, _ := data[float32](f, rows, binary.BigEndian)
	format := fmt.Appendf(nil, "<?xml version='1.0' encoding='ISO-8859-1'?>\n<ildgFormat>\n <field> su3gauge </field> <rows>%d</rows> <precision> 32 </precision>\n"+
		" <lx> 2 </lx> <ly> 3 </ly> <lz> 1 </lz> <lt> 2 </lt>\n</ildgFormat>\x00", rows)
	return slices.Concat(limeRecord("ildg-format", format), limeRecord("ildg-binary-data", stored), limeRecord("ildg-data-lfn", []byte("lfn://x")))
}

func written(t testing.TB, write func(path string) error) []byte {
	path := filepath.Join(t.TempDir(), "field")
	if err := write(path); err != nil {
		t.Fatal(err)
	}
	return must(os.ReadFile(path))
}

// editHeader changes the text of a NERSC header.
func editHeader(file []byte, edit func(string) string) []byte {
	end := bytes.Index(file, []byte("END_HEADER\n")) + len("END_HEADER\n")
	return append([]byte(edit(string(file[:end]))), file[end:]...)
}

// checkedFiles returns the sample in every form that has a checksum.
func checkedFiles(t testing.TB) map[string][]byte {
	f := sample()
	files := map[string][]byte{
		"our NERSC": written(t, f.WriteNERSC),
		"our ILDG":  written(t, f.WriteILDG),
		"our run":   written(t, func(path string) error { return f.SaveRun(path, rng.New(1)) }),
	}
	for name, order := range map[string]binary.ByteOrder{"BIG": binary.BigEndian, "LITTLE": binary.LittleEndian} {
		files["MILC "+name] = milc(f, order)
		files["NERSC without an order, "+name] = nersc[float32](f, 2, order, "IEEE32")
		for rows := 2; rows <= 3; rows++ {
			files[fmt.Sprint("NERSC 32 ", name, rows)] = nersc[float32](f, rows, order, "IEEE32"+name)
			files[fmt.Sprint("NERSC 64 ", name, rows)] = nersc[float64](f, rows, order, "IEEE64"+name)
		}
	}
	return files
}

func reader(t testing.TB) func(content []byte) (*field, error) {
	path := filepath.Join(t.TempDir(), "misleading.txt")
	return func(content []byte) (*field, error) {
		if err := os.WriteFile(path, content, 0o600); err != nil {
			t.Fatal(err)
		}
		return su3.ReadFile[complex128](path)
	}
}

func TestEveryVariantReads(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		files, read := checkedFiles(t), reader(t)
		files["bare ILDG"], files["ILDG with two rows"] = bareILDG(sample(), 3), bareILDG(sample(), 2)
		files["NERSC as typed"] = editHeader(files["our NERSC"], func(h string) string {
			return "\ufeff\n" + strings.NewReplacer(" = ", "\t=", "\n", " \r\n\r\n").Replace(strings.ToLower(h[:len(h)-1])) + "\r\n"
		})
		for name, content := range files {
			f, err := read(content)
			if err != nil || !slices.Equal(f.Dims(), sample().Dims()) {
				t.Fatalf("%s: %v, %v", name, f, err)
			}
			tolerance := 2e-7
			if strings.Contains(name, "64") || strings.HasPrefix(name, "our") {
				tolerance = 1e-15
			}
			closeTo(t, name, entries(f), entries(sample()), tolerance)
		}
	})
}

func TestCarelessXMLReads(t *testing.T) {
	stored, _ := data[float64](sample(), 3, binary.BigEndian)
	const elements = "<field>su3gauge</field><precision>64</precision><lx>2</lx><ly>3</ly><lz>1</lz><lt>2</lt></ildgFormat>"
	for _, start := range []string{
		`<ildgFormat a="b>`, `<ildgFormat xmlns="x" xsi:y=z">`, `<?xml version="1.0?><ildgFormat>`, `<?xml version="1.1"?><ildgFormat>`,
		"<ildgFormat><note a='/><by>Ren\xe9 & co</by>", "<ildgFormat>\r\n<!-- <lx>9</lx> -->",
	} {
		f, err := reader(t)(slices.Concat(limeRecord("ildg-format", []byte(start+elements)), limeRecord("ildg-binary-data", stored)))
		if err != nil {
			t.Fatalf("%s: %v", start, err)
		}
		closeTo(t, start, entries(f), entries(sample()), 0)
	}
}

func TestDataAloneReadWithGivenExtents(t *testing.T) {
	path := filepath.Join(t.TempDir(), "field")
	wide, _ := data[float64](sample(), 3, binary.BigEndian)
	narrow, _ := data[float32](sample(), 2, binary.BigEndian)
	for _, stored := range [][]byte{wide, narrow} {
		if err := os.WriteFile(path, limeRecord("ildg-binary-data", stored), 0o600); err != nil {
			t.Fatal(err)
		}
		closeTo(t, "the links", entries(must(su3.ReadFile[complex128](path, 2, 3, 1, 2))), entries(sample()), 2e-7)
		for want, extents := range map[string][]int{"give them": nil, "do not fit": {2, 3, 1, 7}, "positive": {-2, -3, 1, 2}} {
			if _, err := su3.ReadFile[complex128](path, extents...); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("%v: got %v, want %q", extents, err, want)
			}
		}
	}
	if err := sample().WriteILDG(path); err != nil {
		t.Fatal(err)
	}
	if _, err := su3.ReadFile[complex128](path, 3, 2, 1, 2); err == nil || !strings.Contains(err.Error(), "[2 3 1 2], not") {
		t.Errorf("other extents than the file's give %v", err)
	}
}

// Grid aborts on a file that lacks one of these, and QIO expects this order.
func TestILDGFileHasEveryRecord(t *testing.T) {
	rest := written(t, sample().WriteILDG)
	for _, kind := range []string{"ildg-format", "ildg-data-lfn", "ildg-binary-data", "scidac-checksum"} {
		var found bool
		if _, rest, found = bytes.Cut(rest, []byte(kind+"\x00")); !found {
			t.Fatalf("%s is missing or out of order", kind)
		}
	}
}

func TestRoundTripOfManyChunks(t *testing.T) {
	devtest.Each(t, func(t *testing.T, _ ops.Device) {
		f, path := su3.Hot[complex64](rng.New(18), 11, 10, 9, 9), filepath.Join(t.TempDir(), "field")
		for _, write := range []func(string) error{f.WriteNERSC, f.WriteILDG} {
			if err := write(path); err != nil {
				t.Fatal(err)
			}
			closeTo(t, "the links", entries(must(su3.ReadFile[complex64](path))), entries(f), 0)
		}
	})
}

func TestDamageIsAnError(t *testing.T) {
	devtest.OnCPU(t)
	read := reader(t)
	for name, content := range checkedFiles(t) {
		cuts := []int{len(content) - 1, len(content) - 8, bytes.LastIndex(content, []byte("\x45\x67\x89\xab"))}
		for n := 0; n < len(content); n += 1 + n/8 {
			cuts = append(cuts, n)
		}
		for _, n := range cuts {
			if _, err := read(content[:max(n, 0)]); err == nil {
				t.Errorf("%s, cut to %d of %d bytes, is accepted", name, n, len(content))
			}
		}
		// A flipped bit is noticed, or is in a comment.
		for at := 0; at < len(content); at += 1 + at/30 {
			damaged := bytes.Clone(content)
			damaged[at] ^= 1 << (at % 8)
			if f, err := read(damaged); err == nil && !slices.Equal(entries(f), entries(must(read(content)))) {
				t.Errorf("%s is misread after damage to byte %d", name, at)
			}
		}
	}
}

func TestErrorsNameTheCause(t *testing.T) {
	files, read := checkedFiles(t), reader(t)
	edited := func(pairs ...string) []byte {
		return editHeader(files["our NERSC"], strings.NewReplacer(pairs...).Replace)
	}
	flipped := bytes.Clone(files["MILC BIG"])
	flipped[200] ^= 0x40
	unchecked := bareILDG(sample(), 3)
	unchecked[1000] ^= 0x40
	for want, content := range map[string][]byte{
		"empty":                  nil,
		"not a NERSC":            []byte("%%MatrixMarket"),
		"truncated":              edited("DIMENSION_3 = 1", "DIMENSION_3 = 9000000000000000000"),
		"too long":               edited("DIMENSION_2 = 3", "DIMENSION_2 = 2"),
		"not all positive":       edited("DIMENSION_1 = 2", "DIMENSION_1 = -2", "DIMENSION_2 = 3", "DIMENSION_2 = -3"),
		"DIMENSION_4":            edited("DIMENSION_4 = 2\n", ""),
		"has PLAQUETTE":          edited("DIMENSION_1 = 2", "DIMENSION_1 = 3", "DIMENSION_2 = 3", "DIMENSION_2 = 2"),
		"of 2×2 matrices":        files["our NERSC"][:len(files["our NERSC"])-48*(144-64)],
		"DATATYPE":               edited("SU3", "SU2"),
		"FLOATING_POINT":         edited("IEEE64", "VAX64"),
		"states the checksum":    flipped,
		"not in SU(3)":           unchecked,
		"has format version 2":   bytes.Replace(files["our run"], []byte("Run><version>1"), []byte("Run><version>2"), 1),
		"generator or the exten": bytes.Replace(files["our run"], []byte("<lx>2</lx><ly>3"), []byte("<lx>3</lx><ly>2"), 1),
	} {
		if _, err := read(content); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "misleading.txt") {
			t.Errorf("got %v, want %q and the path", err, want)
		}
	}
}

func TestFailedWriteLosesNothing(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "field")
	f, flat := sample(), su3.Cold[complex128](4, 4)
	if err := f.SaveRun(path, rng.New(1)); err != nil {
		t.Fatal(err)
	}
	before := must(os.ReadFile(path))
	interrupt(t, 2, func() { _ = f.WriteILDG(path) })
	if flat.WriteNERSC(path) == nil || flat.WriteILDG(path) == nil || f.WriteILDG(filepath.Join(path, "below")) == nil {
		t.Error("a write that cannot work gives no error")
	}
	if !bytes.Equal(must(os.ReadFile(path)), before) || len(must(os.ReadDir(dir))) != 1 {
		t.Error("a failed write has left traces")
	}
	if _, _, err := su3.LoadRun[complex64](path); err == nil || !strings.Contains(err.Error(), "complex128, not complex64") {
		t.Errorf("a run in another precision gives %v", err)
	}
}

// A run that was saved with format version 1 must always open.
func TestStoredRunOpens(t *testing.T) {
	f, g, err := su3.LoadRun[complex64](filepath.Join("testdata", "run-v1.lime"))
	if err != nil {
		t.Fatal(err)
	}
	h := rng.New(19)
	closeTo(t, "the links", entries(f), entries(su3.Hot[complex64](h, 2, 2)), 1e-6)
	closeTo(t, "the next draw", su3.Random[complex64](g, 1).Vector().Host(), su3.Random[complex64](h, 1).Vector().Host(), 0)
}

func FuzzReadFile(f *testing.F) {
	files := checkedFiles(f)
	for _, name := range []string{"our run", "MILC LITTLE", "NERSC without an order, BIG"} {
		f.Add(files[name])
	}
	f.Add(bareILDG(sample(), 2))
	f.Add(must(os.ReadFile(filepath.Join("testdata", "run-v1.lime"))))
	read := reader(f)
	f.Fuzz(func(t *testing.T, content []byte) {
		if field, err := read(content); err == nil {
			within(t, "the plaquette of an accepted file", field.Plaquette(), 0.25, 0.76)
		}
	})
}
