package philox_test

import (
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
)

func TestKernelsCompile(t *testing.T) {
	devtest.Compile(t, "philox/fill.cu", "fill<Uniform,float>", "fill<Uniform,double>", "fill<Normal,float>", "fill<Normal,double>",
		"fill<Exponential,float>", "fill<Exponential,double>", "integers<float>")
}
