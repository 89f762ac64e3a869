package mtx

import (
	"archive/tar"
	"bytes"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/gopherlab/gopherlab/internal/hostmem"
	"github.com/gopherlab/gopherlab/internal/observe"
)

const (
	general = "%%MatrixMarket matrix coordinate real general\n"
	clean   = general + "2 3 3\n1 1 0.5\n2 3 150\n1 2 -2\n"
)

func spellings() map[string]string {
	return map[string]string{
		"clean":            clean,
		"CRLF":             strings.ReplaceAll(clean, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(clean, "\n", "\r"),
		"byte-order mark":  "\ufeff" + clean,
		"UTF-16":           string(hostmem.Cast[byte](utf16.Encode([]rune("\ufeff" + clean)))),
		"tabs":             strings.ReplaceAll(clean, " ", "\t"),
		"upper case":       strings.ToUpper(clean),
		"lower case":       strings.ToLower(clean),
		"blank lines":      "\n" + strings.ReplaceAll(clean, "\n", " \n\n\t\n  "),
		"no last line end": strings.TrimSpace(clean),
		"gzip":             string(compress([]byte("\ufeff" + clean))),
		"comments":         general + "% a\n%\n2 3 3 % b\n% c\n1 1 0.5 % d\n2 3 150\n1 2 -2\n% e",
		"Fortran":          general + "2 3 4\n1 1 .5\n2 3 1.5D+02\n1 2 -2.\n2 1 0.0-100\n",
		"MATLAB":           general + "2 3 3\n1.0e+00 1.0 +5E-1\n+2 03 0.15d3\n1 2 -2\n",
		"duplicates":       general + "2 3 4\n2 3 100\n1 1 0.5\n2 3 50\n1 2 -2\n",
		"array":            "%%MatrixMarket matrix array real general\n2 3\n.5\n0\n-2\n0\n0\n150\n",
	}
}

func TestSpellingsReadAlike(t *testing.T) {
	for name, text := range spellings() {
		a, err := Read[float64](strings.NewReader(text))
		if want := []float64{0.5, -2, 0, 0, 0, 150}; err != nil || a.Rows != 2 || !slices.Equal(a.Dense(), want) {
			t.Errorf("%s: got %v, %v; want %v", name, a.Dense(), err, want)
		}
	}
}

func TestSymmetriesAreFilledIn(t *testing.T) {
	for text, want := range map[string][]complex128{
		"matrix coordinate integer symmetric\n2 2 2\n1 1 1\n1 2 3":     {1, 3, 3, 0},
		"matrix coordinate real symmetric\n3 3 2\n2 1 1\n2 3 2":        {0, 1, 0, 1, 0, 2, 0, 2, 0},
		"matrix coordinate pattern symmetric\n2 2 1\n2 1":              {0, 1, 1, 0},
		"matrix coordinate complex hermitian\n2 2 2\n1 1 1 0\n2 1 2 3": {1, 2 - 3i, 2 + 3i, 0},
		"matrix coordinate complex symmetric\n2 2 1\n2 1 2 3":          {0, 2 + 3i, 2 + 3i, 0},
		"matrix array real skew-symmetric\n3 3\n1\n2\n3":               {0, -1, -2, 1, 0, -3, 2, 3, 0},
		"matrix array complex hermitian\n2 2\n1 0\n2 3\n4 0":           {1, 2 - 3i, 2 + 3i, 4},
		"vector coordinate real general\n3 1\n2 7":                     {0, 7, 0},
		"vector array real general\n2\n1\n-inf":                        {1, complex(math.Inf(-1), 0)},
		"matrix coordinate pattern general\n2 2 2\n1 1 1\n2 1 0.5":     {1, 0, 1, 0},
		"matrix coordinate real general\n0 0 0":                        {},
	} {
		a, err := Read[complex128](strings.NewReader("%%MatrixMarket " + text))
		if err != nil || !slices.Equal(a.Dense(), want) {
			t.Errorf("%q: got %v, %v; want %v", text, a.Dense(), err, want)
		}
	}
}

func faults() map[string]string {
	const banner = "%%MatrixMarket matrix "
	zipped := compress([]byte(clean))
	return map[string]string{
		"":                               "line 1: the file ends before",
		"1 1 1\n1 1 1\n":                 "line 1: \"1 1 1\" is not a Matrix Market banner",
		banner + "sparse real general\n": "line 1: the format is \"sparse\"",
		banner + "array text general\n":  "line 1: the field is \"text\"",
		banner + "array real upper\n":    "line 1: the symmetry is \"upper\"",
		banner + "array complex general\n1 1\n1 2\n":                "line 1: the file holds complex numbers",
		banner + "array real symmetric\n2 3\n":                      "line 2: a symmetric matrix must be square",
		banner + "array real general\n2 2\n1 2\n3 4\n":              "line 3: the banner calls for 1 numbers",
		banner + "array real general\n1000000 1000000\n1\n":         "line 3: the file is truncated",
		banner + "coordinate real skew-symmetric\n2 2 1\n1 1 1\n":   "line 3: a skew-symmetric matrix has only zeros",
		banner + "coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1\n": "both (1, 2) and (2, 1)",
		general + "%%AMGX rhs\n2 2 1\n1 1 1\n2\n5\n6\n7\n":          "AmgX's rhs",
		general + "%%AMGX rhs\n2 2 1\n1 1 1\n2 2 1\n5\n6\n":         "line 5: after the 1 entries",
		general + "%%AMGX diagonal\n2 2 1\n1 2 1\n5\n6\n":           "line 2: AmgX's option \"diagonal\"",
		general + "%%AMGX 2 2 rhs\n2 2 1\n1 1 1 2 3 4\n":            "line 2: AmgX's option \"2\"",
		general + "2 2\n":                        "line 2: want the counts of rows, columns, entries",
		general + "2 -2 1\n":                     "line 2: the count of columns is negative",
		general + "3000000000 2 1\n":             "line 2: a matrix cannot be 3000000000×2",
		general + "2000000000 2 1\n1 1 1\n":      "line 2: 1 entries are too few",
		general + "9 9 1000000000000\n1 1 1\n":   "line 3: the file is truncated: it ends after 1 of the 1000000000000",
		general + "2 2 1\n1 1 1\n2 2 2\n":        "line 2: the file holds more than the 1 entries",
		general + "2 2 2\n1 1 1\n2 2":            "line 4: the banner calls for 3 numbers",
		general + "2 2 1\n1 1 1 0\n":             "line 3: the banner calls for 3 numbers",
		general + "2 2 1\n\n3 1 1\n":             "line 4: row 3 is out of range",
		general + "2 2 1\n1 0 1\n":               "line 3: column 0 is out of range",
		general + "2 2 1\n1 4294967297 1\n":      "line 3: column 4294967297 is out of range",
		general + "2 2 1\n1.5 1 1\n":             "line 3: \"1.5\" is not a whole number",
		general + "2 2 1\n1 1 1,5\n":             "write decimals with a point",
		general + "2 2 1\n1 1 1.5e\n":            "line 3: \"1.5e\" is not a number",
		general + "2 2 1\n1 1 1e999\n":           "too large for float64",
		general + "2 2 1\n1 1 1e39\n":            "line 3: 1e+39 is too large for single precision",
		string(zipped[:len(zipped)-9]):           "the file is truncated",
		string(zipped[:len(zipped)-1]) + "wrong": "checksum",
	}
}

func TestFaultsAreNamedCheaply(t *testing.T) {
	all := faults()
	all[general+"1 1 1\n"+strings.Repeat("1", 2*blockSize)] = "line 3: the line is longer than"
	for text, want := range all {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := Read[float32](strings.NewReader(text))
		runtime.ReadMemStats(&after)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.80q: got %v, want %q", text, err, want)
		}
		if bytes := after.TotalAlloc - before.TotalAlloc; bytes > 4*blockSize {
			t.Errorf("%.80q: allocated %d bytes", text, bytes)
		}
	}
}

// longFile returns the lines of a diagonal matrix that fills several blocks.
func longFile() []string {
	const n = 200000
	lines := []string{general, fmt.Sprintln(n, n, n)}
	for i := n; i > 0; i-- {
		lines = append(lines, fmt.Sprintln(i, i, float64(i)/7))
	}
	return lines
}

func TestLongFile(t *testing.T) {
	lines := longFile()
	a, err := Read[float64](strings.NewReader(strings.Join(lines, "")))
	if err != nil || len(a.Val) != len(lines)-2 {
		t.Fatal(len(a.Val), err)
	}
	for i, v := range a.Val {
		if v != float64(i+1)/7 || int(a.Col[i]) != i {
			t.Fatalf("entry %d is %v in column %d", i, v, a.Col[i])
		}
	}
	lines[150000], lines[190000] = "x y z\n", "1\n"
	if _, err := Read[float64](strings.NewReader(strings.Join(lines, ""))); err == nil || !strings.HasPrefix(err.Error(), "line 150001:") {
		t.Errorf("got %v, want the first bad line", err)
	}
}

// stopper interrupts at a given poll.
type stopper struct {
	observe.Observer
	polls int
}

func (s *stopper) Poll() {
	if s.polls--; s.polls == 0 {
		panic(s)
	}
}

func TestReadingCanBeInterrupted(t *testing.T) {
	s := &stopper{polls: 3}
	observe.Set(s)
	defer func() {
		if observe.Set(nil); recover() != s {
			t.Error("the reader went on")
		}
	}()
	_, _ = Read[float64](strings.NewReader(strings.Join(longFile(), "")))
}

// Whatever reads is well formed, and is the same after writing and reading again.
func FuzzRead(f *testing.F) {
	for _, text := range spellings() {
		f.Add([]byte(text))
	}
	for text := range faults() {
		f.Add([]byte(text))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		a, err := Read[complex128](bytes.NewReader(data))
		if err != nil || a.Rows > 1<<16 {
			return
		}
		var first, second bytes.Buffer
		if err := Write(&first, a, Form{}); err != nil {
			t.Fatal(err)
		}
		b, err := Read[complex128](bytes.NewReader(first.Bytes()))
		if err != nil {
			t.Fatal(err)
		}
		if err := Write(&second, b, Form{}); err != nil || first.String() != second.String() {
			t.Fatalf("%q became %q, %v", &first, &second, err)
		}
	})
}

func TestATarArchiveIsNamed(t *testing.T) {
	var archive bytes.Buffer
	if err := tar.NewWriter(&archive).WriteHeader(&tar.Header{Name: "A/A.mtx"}); err != nil {
		t.Fatal(err)
	}
	if _, err := Read[float64](bytes.NewReader(compress(archive.Bytes()))); err == nil || !strings.Contains(err.Error(), "tar archive") {
		t.Errorf("got %v", err)
	}
}

func TestAmgXSystems(t *testing.T) {
	const entries = "\n2 2 2\n1 1 3\n\n% a comment\n2 2 4\n"
	for _, text := range []string{
		"%%AMGX rhs" + entries + "2\n6\n8\n",
		"%%AMGX 1 1 sorted rhs" + entries + "6\r\n8",
		"%%NVAMG rhs solution" + entries + "2\n6\n8\n\n2\n0\n0\n",
		"%%amgx RHS" + entries + "2 1\n6\n8\n",
	} {
		a, err := Read[float64](strings.NewReader(general + text))
		b, errB := ReadVector[float64](strings.NewReader(general + text))
		if err != nil || errB != nil || !slices.Equal(a.Dense(), []float64{3, 0, 0, 4}) || !slices.Equal(b, []float64{6, 8}) {
			t.Errorf("%q: got %v and %v, with %v and %v", text, a.Dense(), b, err, errB)
		}
	}
}
