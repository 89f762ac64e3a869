package ops_test

import (
	"testing"

	"github.com/gopherlab/gopherlab/ops"
)

func BenchmarkShortAdd(b *testing.B) {
	x, y := ops.Zeros[float64](1000), ops.Zeros[float64](1000)
	b.ReportAllocs()
	for b.Loop() {
		ops.Add(y, x, y)
	}
}
