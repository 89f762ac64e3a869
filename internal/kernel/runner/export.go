package runner

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/gopherlab/gopherlab/internal/kernel/notebook"
	"github.com/gopherlab/gopherlab/internal/kernel/session"
)

// Export writes a Go module that does what the cells of nb do into dir. So that
// nothing is overwritten, dir must be new or empty.
func Export(ctx context.Context, nb *notebook.Notebook, dir string, cfg session.Config, params []session.Param) error {
	if entries, err := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s is not empty; remove it or choose another folder", dir)
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	s, err := Start(ctx, nb, cfg)
	if err != nil {
		return err
	}
	defer s.Close()
	if err := SetParameters(ctx, s, nb, params); err != nil {
		return err
	}
	var parameters []int
	for i, c := range Runnable(nb) {
		if holdsParameters(c) || c.HasTag(tagInjected) && parameters != nil {
			parameters = append(parameters, i)
		}
	}
	return s.Export(ctx, notebook.Sources(Runnable(nb)), dir, parameters...)
}
