package runner

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/gopherlab/gopherlab/internal/kernel/notebook"
)

func TestAnimationIsSavedWhole(t *testing.T) {
	data := map[string]any{"text/html": `<div><img src="data:image/gif;base64,R0lGOA=="></div>`, "image/png": "UE5H"}
	dir := t.TempDir()
	nb := &notebook.Notebook{Cells: []*notebook.Cell{{Count: 1, Outputs: []*notebook.Output{{Data: data}}}}}
	paths, err := SaveFigures(nb, dir)
	if movie, _ := os.ReadFile(filepath.Join(dir, "cell-1-1.gif")); err != nil || len(paths) != 2 || string(movie) != "GIF8" {
		t.Errorf("saved %q, with the GIF %q: %v", paths, movie, err)
	}
}
