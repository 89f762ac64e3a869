package gauge

import "testing"

func TestEveryPlaquetteHasAllColours(t *testing.T) {
	for corner := range 16 {
		for nu := range 4 {
			for mu := range nu {
				seen := 1<<colours[corner][mu] | 1<<colours[corner^1<<mu][nu] | 1<<colours[corner^1<<nu][mu] | 1<<colours[corner][nu]
				if seen != 1<<colourCount-1 {
					t.Errorf("the plaquette %d%d at corner %04b has the colours %04b", mu, nu, corner, seen)
				}
			}
		}
	}
}
