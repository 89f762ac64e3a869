package buildcsr

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// Only some of the tasks meet duplicates, so that their rows move by different amounts.
func TestDuplicatesInSomeRows(t *testing.T) {
	const rows, cols = 3*grain + 5, 4
	r := rand.New(rand.NewPCG(1, 2))
	var list Triplets[float64]
	want := make([]float64, rows*cols)
	add := func(i, j int) {
		v := r.Float64()
		list.Add(i, j, v)
		want[i*cols+j] += v
	}
	for i := range rows {
		add(i, 3)
		add(i, r.IntN(3))
		for k := 0; i/grain == 1 && i%1000 == 7 && k < 60; k++ {
			add(i, r.IntN(cols))
		}
	}
	for _, order := range []string{"by rows", "out of order"} {
		if a := FromTriplets(func() {}, rows, cols, list); !a.IsCanonical() || !slices.Equal(a.Dense(), want) {
			t.Errorf("entries given %s are assembled wrongly", order)
		}
		add(0, 0)
	}
}

func TestNarrowNamesTheFirstFault(t *testing.T) {
	for _, bad := range []int{-1, 5, 1 << 32, -1 << 63, 1<<63 - 1} {
		if _, err := Narrow("col", []int{0, 4, bad, bad}, 5); err == nil || !strings.HasPrefix(err.Error(), "col[2] = ") {
			t.Errorf("%d gives %v", bad, err)
		}
	}
}
