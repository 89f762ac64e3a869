package display

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/mat"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/sparse"
)

type run struct {
	Name string
	Err  float64
	Took time.Duration
}

// wantRows compares a value's plain text with lines that follow a line break.
func wantRows(t *testing.T, value any, want string) {
	t.Helper()
	d := Render(value)
	if got := plainText(d); got != want[1:] {
		t.Errorf("a %T is shown as\n%s\nwant%s", value, got, want)
	}
	if page, _ := d.Data[MIMETypeHTML].(string); !strings.Contains(page, "<td") {
		t.Errorf("a %T has no table in HTML", value)
	}
}

func TestMatricesAreAlignedRows(t *testing.T) {
	a := mat.NewDense(2, 3, []float64{1, 2.5, 3, -40, 1.0 / 3, 6})
	wantRows(t, a, "\n2×3 mat.Dense\n  1       2.5  3\n-40  0.333333  6")
	wantRows(t, a.T(), "\n3×2 mat.Transpose\n  1       -40\n2.5  0.333333\n  3         6")
	wantRows(t, mat.NewCDense(1, 2, []complex128{1, 2i}), "\n1×2 mat.CDense\n(1+0i)  (0+2i)")
	wantRows(t, map[string]mat.Matrix{"a": mat.NewDense(1, 2, []float64{1, 2}).T()}, "\na  [[1] [2]]")
	wantRows(t, [][]float64{{1, 20}, {300}, {}, {4, 5}}, "\n  1  20\n300\n\n  4   5")
	wantRows(t, &[2][2]int{{1, 2}, {3, 4}}, "\n1  2\n3  4")
}

func TestGridsAndSparseMatricesShowTheirEntries(t *testing.T) {
	devtest.Each(t, func(t *testing.T, dev ops.Device) {
		v := ops.FromSlice([]int8{1, 2, 3, 4, 5, 6})
		wantRows(t, v.Grid2(3, 2), fmt.Sprintf(`
Grid2[int8] of 3×2 on %v
     x=0  x=1  x=2
y=0    1    2    3
y=1    4    5    6`, dev))
		if got := plainText(Render(v.Grid3(1, 3, 2))); !strings.HasSuffix(got, "z=1 y=1    5\nz=1 y=2    6") {
			t.Errorf("a 3D grid is shown as\n%s", got)
		}
		particles := ops.FromSlice([]struct{ X, V float32 }{{1, 2}})
		if got := plainText(Render(particles)); !strings.HasSuffix(got, "X  V\n0  1  2") {
			t.Errorf("a vector of structs is shown as\n%s", got)
		}
		a := sparse.Poisson2D[float64](2)
		wantRows(t, a, fmt.Sprintf("\n%v\n 4  -1  -1   ·\n-1   4   ·  -1\n-1   ·   4  -1\n ·  -1  -1   4", a))
		freed := v.Grid2(3, 2)
		freed.Free()
		a.Free()
		for _, value := range []any{freed, a, sparse.Poisson2D[float64](6), new(ops.Grid2[int]), new(ops.Vector[int])} {
			if got := plainText(Render(value)); got != fmt.Sprint(value) {
				t.Errorf("%v is shown as %s", value, got)
			}
		}
	})
}

func TestStructsAndMapsAreTables(t *testing.T) {
	runs := []*run{{"CG", 0.125, time.Second}, nil, {"two\nlines", 1e-9, 0}}
	wantRows(t, runs, `
   Name          Err  Took
0  CG          0.125    1s
1  <nil>
2  two\nlines  1e-09    0s`)
	wantRows(t, map[string]run{"b": *runs[0]}, "\n   Name    Err  Took\nb  CG    0.125    1s")
	wantRows(t, map[[2]int]float64{{10, 0}: 1, {9, 0}: 22}, "\n[9 0]   22\n[10 0]   1")
	wantRows(t, map[string]any{"a": runs[0], "bb": nil}, "\na   &{Name:CG Err:0.125 Took:1s}\nbb  <nil>")
	long := strings.Repeat("x", maxWidth)
	wantRows(t, run{Name: long}, "\nName  "+long+"\nErr   0\nTook  0s")
}

func TestLargeTablesAreAbbreviated(t *testing.T) {
	wide, rows := map[int]int{}, make([][]int, 1000)
	for i := range rows {
		wide[i], rows[i] = i, make([]int, 1000)
		rows[i][999] = i
	}
	for want, value := range map[string]any{
		"1000 rows of 1000\n":            rows,
		"0  0  0  0  …  0  0  0  999":    rows,
		"\n7      7\n⋮\n992  992\n":      wide,
		"1000000 entries\n":              make([]run, 1e6),
		"\n999999  ":                     make([]run, 1e6),
		"x=3  …  x=296":                  ops.NewGrid2[float64](300, 300),
		"1000×1000 mat.Dense\n0  0  0  ": mat.NewDense(1000, 1000, nil),
	} {
		if got := plainText(Render(value)); !strings.Contains(got, want) || strings.Count(got, "\n") > 20 {
			t.Errorf("no %q in\n%s", want, got)
		}
	}
}

func TestTextInATableStaysText(t *testing.T) {
	page := Render(map[string]run{"<b>": {Name: "<script>&"}}).Data[MIMETypeHTML].(string)
	if strings.Contains(page, "<b>") || !strings.Contains(page, "&lt;script&gt;&amp;") {
		t.Error(page)
	}
}

func TestSmallValuesStayOnALine(t *testing.T) {
	for _, value := range []any{[]run{}, map[int]int{}, [][]int{}, (*mat.Dense)(nil), []any{1, "a"},
		[]time.Duration{1}, make([]float64, 500), time.Time{}, run{}} {
		if d := Render(value); len(d.Data) != 1 || plainText(d) != Text(value) {
			t.Errorf("a %T is shown as %v", value, d.Data)
		}
	}
}

type broken struct{}

func (broken) String() string { panic("no text") }

func TestPanicInStringIsTheCellsOwn(t *testing.T) {
	devtest.Panics(t, func() { Render([]broken{{}}) }, "no text")
	if text := Text(broken{}); !strings.Contains(text, "no text") { // which describes panics, and so must not
		t.Error(text)
	}
}
