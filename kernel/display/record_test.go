package display

import (
	"encoding/json"
	"math/big"
	"strings"
	"testing"
	"time"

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
		if got, err := recorded(value); string(got.Value) != want {
			t.Errorf("got %s, %v; want %s", got.Value, err, want)
		}
	}
	if got, err := recorded(strings.NewReader("hidden")); err == nil {
		t.Errorf("a value without public fields is recorded as %s", got.Value)
	}
}

func TestTimingsAreFoundByType(t *testing.T) {
	type Timed struct{ Took, Flow time.Duration }
	for want, value := range map[string]any{
		`null`:                            struct{ FlowTime, Seconds float64 }{},
		`true`:                            time.Second,
		`{"1":true}`:                      []any{1, time.Second},
		`{"a":{"Flow":true,"Took":true}}`: map[string]*Timed{"a": {}, "b": nil},
		`{"Timed":{"Flow":true,"Took":true},"Took":true}`: struct {
			Timed
			Flow float64
		}{},
	} {
		r, _ := recorded(value)
		if got, _ := json.Marshal(r.Timings); string(got) != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
