package table_test

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/gopherlab/gopherlab/internal/devtest"
	"github.com/gopherlab/gopherlab/internal/property"
	"github.com/gopherlab/gopherlab/ops"
	"github.com/gopherlab/gopherlab/ops/stats"
	"github.com/gopherlab/gopherlab/ops/table"
)

func TestFromStructs(t *testing.T) {
	type size struct{ nx, ny uint8 }
	type run struct {
		name string
		Grid *size
		step float32
		took time.Duration
		day  time.Weekday
		ok   bool
		seed uint64
		mean stats.Estimate
		list []int
		next *run
	}
	tab := table.FromStructs([]run{
		{"a", &size{2, 3}, 0.1, 1500 * time.Millisecond, time.Monday, true, 1<<63 + 1, stats.Estimate{Value: 1, Err: 0.5},
			[]int{4, 5}, nil},
		{},
	})
	want := `name,Grid.nx,Grid.ny,step,took,day,ok,seed,mean.Value,mean.Err,mean.Tau,mean.TauErr,mean.Short,list,next
a,2,3,0.1,1.5,Monday,true,9223372036854775809,1,0.5,0,0,false,"[4,5]",
,,,0,0,Sunday,false,0,0,0,0,0,false,[],
`
	if got := written(t, tab); got != want {
		t.Errorf("got\n%s", got)
	}
	for column, value := range map[string]any{"name": "a", "step": 0.1, "ok": true, "day": time.Monday,
		"seed": uint64(1<<63 + 1)} {
		if got := tab.Where(column, value); got.Len() != 1 || got.Row(0).Estimate("mean").Err != 0.5 {
			t.Errorf("%s = %v gives\n%v", column, value, got)
		}
	}
}

func TestWith(t *testing.T) {
	x := []float64{1, 2}
	tab := table.New().With("e", []stats.Estimate{{Value: 1}, {Value: 2}}).With("x", x)
	x[0], tab.Floats("x")[1] = 7, 7
	if got := written(t, tab.With("e", ops.FromSlice([]float32{3, 4}))); got != "e,x\n3,1\n4,2\n" ||
		tab.Floats("e")[0] != 1 {
		t.Errorf("got\n%s", got)
	}
	devtest.Panics(t, func() { tab.With("y", []int{1, 2, 3}) }, "3 values", "2 rows")
}

func TestSortAndGroupAreThoseOfSlices(t *testing.T) {
	type row struct {
		x     float64
		word  string
		index int
	}
	property.Check(t, func(t *rapid.T) {
		rows := make([]row, rapid.IntRange(0, 40).Draw(t, "rows"))
		for i := range rows {
			x := rapid.OneOf(rapid.Float64(),
				rapid.SampledFrom([]float64{0, math.Copysign(0, -1), -1, math.NaN(), math.Inf(-1)}))
			rows[i] = row{x.Draw(t, "x"), rapid.StringMatching("[ab]{0,2}").Draw(t, "word"), i}
		}
		tab := table.FromStructs(rows)
		slices.SortStableFunc(rows, func(a, b row) int { return cmp.Or(cmp.Compare(a.word, b.word), cmp.Compare(b.x, a.x)) })
		if got, want := tab.Sort("word", "-x").Floats("index"), table.FromStructs(rows).Floats("index"); !slices.Equal(got,
			want) {
			t.Fatalf("the order is %v, want %v", got, want)
		}
		total := 0
		for _, g := range tab.Group("word") {
			word := g.Row(0).Text("word")
			want := tab.Filter(func(r table.Row) bool { return r.Text("word") == word })
			if rows[total].word != word || !slices.Equal(g.Floats("index"), want.Floats("index")) {
				t.Fatalf("a group is\n%v", g)
			}
			total += g.Len()
		}
		if total != len(rows) {
			t.Fatalf("the groups have %d rows of %d", total, len(rows))
		}
	})
}

func TestAggregate(t *testing.T) {
	tab := table.New().With("L", []int{8, 4, 8, 4, 2}).With("x", []float64{1, 5, 3, 9, 0})
	if got := written(t, must(tab.Aggregate("x", slices.Max[[]float64], "L"))); got != "L,x\n2,0\n4,9\n8,3\n" {
		t.Errorf("got\n%s", got)
	}
	if _, err := tab.Aggregate("x", stats.Mean, "L"); err == nil ||
		!strings.Contains(err.Error(), "x at L = 2: stats.Mean") {
		t.Errorf("a group of one gives %v", err)
	}
	means := must(tab.Filter(func(r table.Row) bool { return r.Float("L") > 2 }).Aggregate("x", stats.Mean, "L"))
	if got := means.Estimates("x"); got[1] != must(stats.Mean([]float64{1, 3})) || got[0].Value != 7 {
		t.Errorf("got\n%v", means)
	}
}

func TestTextStaysText(t *testing.T) {
	tab := table.New().With("=<b>", []string{"<script>", "=1+1", "-2", "\x1b[2J"})
	if got := written(t, tab); got != "'=<b>\n<script>\n'=1+1\n-2\n\x1b[2J\n" {
		t.Errorf("the file has %q", got)
	}
	if page := tab.HTML(); !strings.Contains(page, "<th>=&lt;b&gt;</th>") ||
		!strings.Contains(page, "<td>&lt;script&gt;</td>") {
		t.Error("the page has", page)
	}
	if text := tab.String(); strings.Contains(text, "\x1b") {
		t.Errorf("a terminal gets %q", text)
	}
}

func TestALongTableShowsItsEnds(t *testing.T) {
	text := table.New().With("x", make([]int, 1000)).String()
	if strings.Count(text, "\n") != 12 || !strings.HasSuffix(text, "1000 rows, 1 columns") {
		t.Errorf("got\n%s", text)
	}
}

func Example() {
	type point struct {
		beta   float64
		energy stats.Estimate
	}
	t := table.FromStructs([]point{{6, stats.Estimate{Value: 0.5937, Err: 4e-4}},
		{5.7, stats.Estimate{Value: 0.549, Err: 1e-3}}})
	fmt.Println(t.Sort("beta"))
	// Output:
	// beta             energy
	//    5.7    0.5490 ± 0.0010
	//      6  0.59370 ± 0.00040
}

func TestBetweenTakesBothEndsAndNoNaN(t *testing.T) {
	tenth := 0.1
	tab := table.New().With("x", []float64{0.05, tenth, math.NaN(), 3 * tenth, 0.31, math.Inf(1)})
	for ends, want := range map[[2]float64]string{
		{0.1, 0.3}: "[0.1 0.30000000000000004]", {0.305, math.Inf(1)}: "[0.31 +Inf]", {1, 0}: "[]",
	} {
		if got := fmt.Sprint(tab.Between("x", ends[0], ends[1]).Floats("x")); got != want {
			t.Errorf("between %v are %s, want %s", ends, got, want)
		}
	}
	if got := tab.Where("x", math.NaN()).Len(); got != 1 {
		t.Errorf("%d rows are NaN", got)
	}
}
