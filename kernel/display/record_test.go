package display

import (
	"math/big"
	"strings"
	"testing"

	"github.com/gopherlab/gopherlab/ops"
)

func TestRecordsLoseNothing(t *testing.T) {
	for want, value := range map[string]any{
		`[1,2]`:               ops.FromSlice([]float32{1, 2}),
		`{"X":["(1+2i)"]}`:    struct{ X any }{ops.FromSlice([]complex128{1 + 2i})},
		`{"0.5":1,"5.7":0.2}`: map[float64]float64{0.5: 1, 5.7: 0.2},
		`{"[1 2]":true}`:      map[[2]int]bool{{1, 2}: true},
		`5`:                   big.NewInt(5),
	} {
		if got, err := recorded(value); string(got) != want {
			t.Errorf("got %s, %v; want %s", got, err, want)
		}
	}
	if got, err := recorded(strings.NewReader("hidden")); err == nil {
		t.Errorf("a value without public fields is recorded as %s", got)
	}
}
