package mat3

import (
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
)

func TestKernelsCompile(t *testing.T) {
	names := []string{"fill<complex64>", "fillHaar<complex64>", "cast<float, double>", kernelName[complex64]("invert"), kernelName[complex64]("mul")}
	for _, f := range []string{"mul", "adjMul", "mulAdj", "realMul float", "mulVec", "outer", "mul2", "adj", "trace", "det", "column 1",
		"tracelessAntiHermitian", "su3::exp", "invert", "project", "check"} {
		names = append(names, kernelName[complex128](f))
	}
	devtest.Compile(t, file, names...)
}
