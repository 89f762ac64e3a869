package session

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/export"
	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
	"github.com/gopherlab/gopherlab/internal/safefile"
)

// exported heads the files that Export writes, and may write again.
const exported = "// Exported from a notebook by gopherlab export.\n\n"

// Export writes into dir a Go module that prints what the cells print, with copies
// of the library and of the user's own packages if they are used. If the module
// does not build, nothing is written. parameters are as in an [export.Notebook].
func (s *Session) Export(ctx context.Context, cells []string, dir string, parameters ...int) error {
	for _, name := range []string{"main.go", "go.mod"} {
		text, err := os.ReadFile(filepath.Join(dir, name))
		if err == nil && !strings.HasPrefix(string(text), exported) {
			return fmt.Errorf("%s exists and was not written by an export: choose another folder",
				filepath.Join(dir, name))
		}
	}
	state, err := s.emptyState(ctx)
	if err != nil {
		return err
	}
	split := func(ctx context.Context, code string, defines func(string) bool, count int) (*syntax.Cell, error) {
		cell, err := asGo(ctx, code, defines, count)
		if err != nil {
			return nil, err
		}
		return cell, takeRequires(ctx, state.Workspace(), cell, count)
	}
	nb := export.Notebook{Cells: cells, Parameters: parameters, Split: split}
	program, err := export.Program(ctx, state.Workspace(), nb)
	if err != nil {
		return err
	}
	files, err := state.Workspace().BuildModule(ctx, program, exported, dir)
	if err != nil {
		return err
	}
	_ = os.Remove(filepath.Join(dir, "kernels_gen.go")) // of an earlier export
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		} else if entry.IsDir() {
			return os.MkdirAll(filepath.Join(dir, name), 0o777)
		}
		text, err := fs.ReadFile(files, name)
		if err != nil {
			return err
		}
		if name != entry.Name() { // the hundreds of copies are not worth a wait for the disk each
			return os.WriteFile(filepath.Join(dir, name), text, 0o666)
		}
		return safefile.Write(filepath.Join(dir, name), text, 0o666)
	})
}
