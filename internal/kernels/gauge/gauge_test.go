package gauge

import (
	"testing"

	"github.com/gopherlab/gopherlab/internal/devtest"
)

func TestKernelsCompile(t *testing.T) {
	for file, names := range map[string][]string{
		"update.cu":   {"update<complex128, true>", "update<complex64, false>"},
		"measure.cu":  {"loops<complex128, 1, 4, true>", "loops<complex64, 3, 4, false>", "traces<complex64>", "polyakov<complex64>", "extend<complex64>", "clover<complex128>"},
		"smear.cu":    {"smear<complex128, false>", "smear<complex64, true>", "lengthwise<complex64>"},
		"transfer.cu": {"gather<complex64>", "scatter<complex64>", "cold<complex64>", "hot<complex128>", "transform<complex128>"},
	} {
		t.Run(file, func(t *testing.T) { devtest.Compile(t, "gauge/"+file, names...) })
	}
}

func TestEveryPlaquetteHasAllColours(t *testing.T) {
	for corner := range 16 {
		for nu := range 4 {
			for mu := range nu {
				seen := 1<<colours[corner][mu] | 1<<colours[corner^1<<mu][nu] | 1<<colours[corner^1<<nu][mu] | 1<<colours[corner][nu]
				if seen != 1<<Colours-1 {
					t.Errorf("the plaquette %d%d at corner %04b has the colours %04b", mu, nu, corner, seen)
				}
			}
		}
	}
}
