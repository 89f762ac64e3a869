package vec_test

import (
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
)

// Package ops tests the results.
func TestKernelsCompile(t *testing.T) {
	devtest.Compile(t, "vec/map.cu", "map<Fill,float,float>", "map<Convert,float,complex64,complex128>", "map<Convert,double,complex128,float>",
		"map<Scale,float,complex64,complex64>", "map<Conj,double,double,double>", "map<RealPart,float,float,complex128>",
		"map<ImagPart,double,double,complex64>", "map<Abs2,float,float,complex64>", "map<Axpy,float,float,float,float>",
		"map<Axpby,complex128,complex128,complex128,complex128>", "map<Axy,double,double,double,double>", "map<Join,float,complex64,double,double>")
	devtest.Compile(t, "vec/reduce.cu", "reduce<Sum,float>", "reduce<SumAbs,complex64>", "reduce<SumSquares,double>",
		"reduce<Dot,complex128,complex128>", "reduce<DotU,float,float>", "reduce<Max,float>", "reduce<Min,double>", "reduce<MaxAbs,complex128>")
}
