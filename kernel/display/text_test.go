package display

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"
)

func TestSmallValuesPrintAsFmtDoes(t *testing.T) {
	type inner struct {
		d time.Duration
		E error
	}
	for _, v := range []any{nil, 1.5, "text", []byte("ab"), &inner{time.Second, errors.New("e")}, map[int]string{2: "b", 1: "a"}, (*inner)(nil), make([]int, 1500)} {
		if got, want := Text(v), fmt.Sprint(v); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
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
