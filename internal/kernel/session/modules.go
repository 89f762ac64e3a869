package session

import (
	"context"
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/gopherlab/gopherlab/internal/kernel/modules"
	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
	"github.com/gopherlab/gopherlab/kernel/display"
)

const requireCommand = "%require"

// versions is what a session knows of modules, beyond the life of one worker.
type versions struct {
	mu       sync.Mutex
	required modules.Versions // by cells
	imported modules.Versions
	done     []string // the %require lines that have run, with their cells' numbers
}

// Modules returns the versions that the notebook should carry from now on.
func (s *Session) Modules() modules.Versions {
	s.versions.mu.Lock()
	defer s.versions.mu.Unlock()
	return merged(s.cfg.Modules, s.versions.imported)
}

func merged(earlier, later modules.Versions) modules.Versions {
	all := modules.Versions{}
	maps.Copy(all, earlier)
	maps.Copy(all, later)
	return all
}

// newWorkspace returns a workspace with the notebook's versions.
func (s *Session) newWorkspace() (*toolchain.Workspace, error) {
	ws, err := s.install.NewWorkspace(s.cfg.Dir)
	if err != nil {
		return nil, err
	}
	return ws, ws.Pin(s.ctx, merged(s.cfg.Modules, s.versions.required))
}

// require carries out %require. When a cell is replayed, a later line for the same
// module stays in force.
func (s *Session) require(ctx context.Context, c syntax.Command, req Request) error {
	v, line := &s.versions, fmt.Sprint(req.Count, " ", c.Args)
	if slices.Contains(v.done, line) && req.Count > 0 {
		return nil
	}
	asked, err := s.worker.ws.Lookup(ctx, c.Args)
	if err == nil {
		err = s.worker.ws.Pin(ctx, asked)
	}
	if err == nil || errors.As(err, new(toolchain.ClashError)) {
		v.required, v.done = merged(v.required, asked), append(v.done, line)
	}
	if err != nil {
		return fmt.Errorf("cell %d, line %d: %s: %w", req.Count, syntax.Line(req.Code, c.Offset), requireCommand, err)
	}
	return nil
}

func isRequire(c syntax.Command) bool { return c.Name == requireCommand }

// requires reports whether a cell changes what imports stand for.
func requires(code string) bool {
	cell := syntax.Split(code, func(string) bool { return false })
	return slices.ContainsFunc(slices.Concat(cell.Leading, cell.Trailing), isRequire)
}

// takeRequires carries out and removes the %require lines of a cell that is not run.
func takeRequires(ctx context.Context, ws *toolchain.Workspace, cell *syntax.Cell, count int) error {
	for _, c := range slices.Concat(cell.Leading, cell.Trailing) {
		if !isRequire(c) {
			continue
		}
		asked, err := ws.Lookup(ctx, c.Args)
		if err == nil {
			err = ws.Pin(ctx, asked)
		}
		if err != nil {
			return fmt.Errorf("cell %d, line %d: %s: %w", count, syntax.Line(cell.Text, c.Offset), requireCommand, err)
		}
	}
	cell.Leading = slices.DeleteFunc(cell.Leading, isRequire)
	cell.Trailing = slices.DeleteFunc(cell.Trailing, isRequire)
	return nil
}

// importsOf returns the paths that a cell imports.
func importsOf(cell *syntax.Cell) (paths []string) {
	for _, chunk := range cell.Imports {
		// The cell's compiler reports what does not parse.
		file, err := parser.ParseFile(token.NewFileSet(), "", "package p\n"+chunk.Text, parser.ImportsOnly)
		if err == nil {
			for _, spec := range file.Imports {
				path, _ := strconv.Unquote(spec.Path.Value)
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// noteModules records the versions behind a cell's imports. It shows those that are
// not as asked for, and in Jupyter all, since only an output gets into the saved file.
func (s *Session) noteModules(cell *syntax.Cell) {
	if s.worker == nil {
		return
	}
	paths := importsOf(cell)
	found, lines, err := s.worker.ws.Versions(paths)
	if err != nil { // the import has failed with it too
		return
	}
	s.versions.mu.Lock()
	s.versions.imported = merged(s.versions.imported, found)
	s.versions.mu.Unlock()
	mark := map[string]any{"transient": true}
	if s.cfg.ShowModules && len(found) > 0 {
		mark["modules"], lines = found, append([]string{summary(found, paths)}, lines...)
	}
	if lines != nil {
		s.out.event(wire.Event{Display: &wire.Bundle{
			Data:     display.MIMEMap{display.MIMETypeText: strings.Join(lines, "\n")},
			Metadata: display.MIMEMap{"gopherlab": mark},
		}})
	}
}

// summary names the modules of some imports, and counts those that they depend on.
func summary(found modules.Versions, imports []string) string {
	var named []string
	for _, path := range found.Paths() {
		provides := func(p string) bool { return strings.HasPrefix(p+"/", path+"/") }
		if len(found) <= 3 || slices.ContainsFunc(imports, provides) {
			named = append(named, path+" "+found[path].String())
		}
	}
	if more := len(found) - len(named); more > 0 {
		named = append(named, fmt.Sprintf("dependencies (%d)", more))
	}
	return "using " + strings.Join(named, ", ")
}

// Resolve returns the versions that some cells would import, without running any,
// and a remark on each that is not as it was asked for.
func (s *Session) Resolve(ctx context.Context, cells []string) (modules.Versions, []string, error) {
	state, err := s.emptyState(ctx)
	if err != nil {
		return nil, nil, err
	}
	ws := state.Workspace()
	var paths []string
	for i, code := range cells {
		cell := syntax.Split(code, func(string) bool { return false })
		if err := takeRequires(ctx, ws, cell, i+1); err != nil {
			return nil, nil, err
		}
		paths = append(paths, importsOf(cell)...)
	}
	for _, path := range paths {
		if path == "display" || ws.ComesWithWorker(path) {
			continue
		}
		if _, err := ws.Import(ctx, path); err != nil {
			return nil, nil, fmt.Errorf("cannot import %q: %w", path, err)
		}
	}
	return ws.Versions(paths)
}
