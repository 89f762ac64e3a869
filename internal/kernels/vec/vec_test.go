package vec_test

import (
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
)

// Package ops tests the results.
func TestKernelsCompile(t *testing.T) {
	devtest.Compile(t, "vec/reduce.cu", "reduce<Sum,float>", "reduce<SumAbs,complex64>", "reduce<SumSquares,double>",
		"reduce<Dot,complex128,complex128>", "reduce<DotU,float,float>", "reduce<Max,float>", "reduce<Min,double>", "reduce<MaxAbs,complex128>")
}
