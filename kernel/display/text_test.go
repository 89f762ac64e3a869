package display

import (
	"errors"
	"fmt"
	"math/big"
	"strings"
	"sync"
	"testing"
	"time"
)

func TestSmallValuesPrintAsFmtDoes(t *testing.T) {
	for _, v := range []any{nil, 1.5, "text", []byte("ab"), map[int]string{2: "b", 1: "a"}, (*run)(nil), new(1),
		make([]int, 1500), []error{errors.New("e"), nil}, big.NewInt(5)} {
		if got, want := Text(v), fmt.Sprint(v); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestFieldsHaveNamesAndPointersAreFollowed(t *testing.T) {
	type node struct {
		Took time.Duration
		Next *node
		F    func(int)
	}
	ring := &node{Took: time.Second, F: func(int) {}}
	ring.Next = &node{Next: ring}
	if got, want := Text(ring), "&{Took:1s Next:&{Took:0s Next:&… F:<nil>} F:func(int)}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if got := Text([]any{new(sync.Map), new(2.5)}); got != "[&sync.Map{…} &2.5]" {
		t.Errorf("got %s", got)
	}
}

func TestHugeAndCyclicValuesAreAbbreviated(t *testing.T) {
	cycle, wide := map[string]any{}, map[int]int{}
	cycle["self"] = cycle
	for i := range 1 << 16 {
		wide[i] = i
	}
	rows := make([][]float64, 1<<10)
	for i := range rows {
		rows[i] = make([]float64, 1<<10)
	}
	for _, v := range []any{cycle, wide, rows, &struct{ a [][]float64 }{rows}, strings.Repeat("é", 1<<20), []string{strings.Repeat("x", 1<<20)}} {
		if text := Text(v); len(text) > maxBytes || !strings.Contains(text, "…") {
			t.Errorf("a %T takes %d bytes", v, len(text))
		}
	}
}
