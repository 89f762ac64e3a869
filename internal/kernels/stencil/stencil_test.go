package stencil_test

import (
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
)

// The matrices are tested through package sparse.
func TestKernelsCompile(t *testing.T) {
	devtest.Compile(t, "stencil/stencil.cu", "build<float>", "build<double>", "build<complex64>", "build<complex128>")
}
