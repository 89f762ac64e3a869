package toolchain

import (
	"context"
	_ "embed" // for the checks
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"os"
	"strconv"
	"strings"

	"golang.org/x/tools/txtar"
)

// checks are small cells that try all that Gopherlab relies on in Go's runtime and
// linker and that Go does not promise. docs/linking.md lists it.
//
//go:embed checks.txtar
var checks []byte

// check runs those cells with each kind of link. Without a quick link cells are only
// slower, but a Go that fails with the full one would give wrong results.
func (in *Installation) check(ctx context.Context) error {
	in.Unusable = map[Link]string{}
	for _, link := range []Link{Full, Thin, Lean} {
		err := in.try(ctx, link, txtar.Parse(checks).Files)
		switch {
		case ctx.Err() != nil:
			return ctx.Err()
		case err != nil && link == Full:
			return fmt.Errorf("%s does not work as Gopherlab expects, and cells could give wrong results. "+
				"Update Gopherlab, or build it with Go 1.26 or 1.27: %w", in.Go.Version, err)
		case err != nil:
			in.Unusable[link] = fmt.Sprintf("%.1000v (remove %s to try again)", err, in.dir)
		}
	}
	return nil
}

// try builds the cells that have a link in their name, and runs them in a worker.
func (in *Installation) try(ctx context.Context, link Link, cells []txtar.File) (err error) {
	w, err := in.NewWorkspace(in.Source())
	if err != nil {
		return err
	}
	defer w.Close()
	defer func() { // an object file of another format can lead anywhere
		if value := recover(); value != nil {
			err = fmt.Errorf("the compiler's object file is not as expected: %v", value)
		}
	}()
	var plugins []string
	for _, cell := range cells[1:] {
		if !strings.Contains(cell.Name, string(link)) {
			continue
		}
		p, err := w.programOf(ctx, string(cell.Data)+string(cells[0].Data))
		if err == nil {
			plugins = append(plugins, w.Path(p, link))
			defer os.Remove(w.Path(p, link))
			err = w.Build(ctx, p, link)
		}
		if err != nil {
			return err
		}
	}
	worker := in.Go.command(ctx, w.scratch, in.Worker(), plugins...)
	worker.Env = append(worker.Env, "GOPHERLAB_DEVICE=cpu")
	if _, err := output(worker); err != nil {
		cause, _, _ := strings.Cut(err.Error(), "\n\n") // the stacks follow
		return errors.New(cause)
	}
	return nil
}

// programOf compiles what some source imports.
func (w *Workspace) programOf(ctx context.Context, source string) (Program, error) {
	p := Program{Source: source}
	file, err := parser.ParseFile(token.NewFileSet(), "", source, parser.ImportsOnly)
	if err != nil {
		return p, err
	}
	for _, spec := range file.Imports {
		if path, _ := strconv.Unquote(spec.Path.Value); path != "unsafe" {
			if _, err := w.Import(ctx, path); err != nil {
				return p, err
			}
			p.Imports = append(p.Imports, path)
		}
	}
	return p, nil
}

// Slowness says which quick links are not in use and why, or is nil.
func (in *Installation) Slowness() error {
	switch {
	case in.Unusable[Thin] != "":
		return fmt.Errorf("each new cell takes a second or more, since with %s and %s the quick links fail: %s",
			in.Go.Version, in.Linker, in.Unusable[Thin])
	case in.Unusable[Lean] != "":
		return fmt.Errorf("a new cell that calls the library takes seconds, since with %s the lean link fails: %s",
			in.Go.Version, in.Unusable[Lean])
	}
	return nil
}
