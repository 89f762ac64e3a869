package session

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/export"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
	"github.com/gopherlab/gopherlab/internal/safefile"
)

// exported heads the files that Export writes, and may write again.
const exported = "// Exported from a notebook by gopherlab export.\n\n"

// Export writes into dir a Go module that builds, and prints what the cells
// print. If they use the library, the module gets a copy of it.
func (s *Session) Export(ctx context.Context, cells []string, dir string) error {
	state, err := s.emptyState(ctx)
	if err != nil {
		return err
	}
	program, err := export.Program(ctx, state.Workspace(), export.Notebook{Cells: cells, Split: asGo})
	if err != nil {
		return err
	}
	for _, name := range []string{"main.go", "go.mod"} {
		if text, err := os.ReadFile(filepath.Join(dir, name)); err == nil && !strings.HasPrefix(string(text), exported) {
			return fmt.Errorf("%s exists and was not written by an export: choose another folder", filepath.Join(dir, name))
		}
	}
	mod, sums, err := state.Workspace().ModFile()
	if err != nil {
		return err
	}
	err = errors.Join(mod.AddModuleStmt("notebook"), os.MkdirAll(dir, 0o777))
	if slices.ContainsFunc(program.Imports, func(path string) bool { return strings.HasPrefix(path, toolchain.Module+"/") }) {
		err = errors.Join(err, mod.AddRequire(toolchain.Module, "v0.0.0"), mod.AddReplace(toolchain.Module, "", "./gopherlab", ""),
			toolchain.WriteSource(filepath.Join(dir, "gopherlab")))
	}
	modText, failure := mod.Format()
	if err = errors.Join(err, failure); err != nil {
		return err
	}
	for name, text := range map[string]string{"main.go": exported + program.Source, "go.mod": exported + string(modText), "go.sum": string(sums)} {
		err = errors.Join(err, safefile.Write(filepath.Join(dir, name), []byte(text), 0o666))
	}
	return err
}
