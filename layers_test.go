package gopherlab_test

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/go/packages"
)

func TestImportsRunOneWay(t *testing.T) {
	const module = "github.com/gopherlab/gopherlab/"
	layer := func(path string) int {
		path = strings.NewReplacer(module+"internal/kernels", "kernels", module+"internal/cuda", "cuda", module, "").Replace(path)
		top, _, _ := strings.Cut(path, "/")
		return slices.Index([]string{"cuda", "kernels", "ops", "plots", "kernel", "cmd", "bench"}, top)
	}
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedImports}, "./...")
	if err != nil || len(loaded) < 2 {
		t.Fatal("the packages do not load:", err)
	}
	for _, p := range loaded {
		for path := range p.Imports {
			if own := layer(p.PkgPath); own >= 0 && layer(path) > own {
				t.Errorf("%s imports %s", p.PkgPath, path)
			}
		}
	}
}
