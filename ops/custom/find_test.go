package custom

import (
	"strings"
	"testing"
)

func FuzzFindFunctions(f *testing.F) {
	f.Add("namespace a { template <class T> __global__ void k(T* x, Pair<int, 2> p[3]) { '{'; \"}\"; } }")
	f.Add("}} __global__ ( ) ) { #define A \\\n /* R\"(")
	f.Fuzz(func(t *testing.T, source string) {
		for _, found := range findFunctions(source) {
			if found.name == "" || found.line < 1 || found.line > 1+strings.Count(source, "\n") {
				t.Errorf("found %+v", found)
			}
		}
	})
}
