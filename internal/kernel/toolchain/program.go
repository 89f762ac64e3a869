package toolchain

import (
	"context"
	"errors"
	"fmt"
	"go/types"
	"go/version"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/gopherlab/gopherlab/internal/kernel/modules"
	"github.com/gopherlab/gopherlab/internal/translate"
	"github.com/gopherlab/gopherlab/internal/translate/rewrite"
)

// BuildModule makes a program into a module that stands on its own, with copies of
// the library and of the user's packages if it imports them. If that builds, it
// returns the files, which last as long as the workspace. header heads its own
// two, and home is where they are going to lie.
func (w *Workspace) BuildModule(ctx context.Context, p Program, header, home string) (fs.FS, error) {
	dir, err := os.MkdirTemp(w.scratch, "")
	if err != nil {
		return nil, err
	}
	mod, sums, overlay, err := w.modFile()
	if err != nil {
		return nil, err
	}
	packages := w.closure(p.Imports)
	err = errors.Join(mod.AddModuleStmt("notebook"), copyFolders(mod, overlay, packages, dir))
	if language := version.Lang(release(w.Go.Version)); version.Compare(language, "go"+mod.Go.Version) > 0 {
		err = errors.Join(err, mod.AddGoStmt(strings.TrimPrefix(language, "go"))) // in which the cells are written
	}
	if slices.ContainsFunc(packages, func(p *Package) bool { return p.Module != nil && p.Module.Path == Module }) {
		err = errors.Join(err, mod.AddRequire(Module, "v0.0.0"), mod.AddReplace(Module, "", "./gopherlab", ""),
			WriteSource(filepath.Join(dir, "gopherlab")))
	}
	mod.Cleanup()
	text, failure := mod.Format()
	err = errors.Join(err, failure, writeFile(filepath.Join(dir, "main.go"), []byte(header+p.Source)),
		writeFile(filepath.Join(dir, "go.mod"), append([]byte(header), text...)),
		writeFile(filepath.Join(dir, "go.sum"), sortedLines(sums)))
	if err != nil {
		return nil, err
	}
	// The go command completes go.mod and go.sum as it builds.
	if _, err := w.Go.run(ctx, dir, "build", "-mod=mod", "-ldflags=-s -w", "-o", os.DevNull, "."); err != nil {
		return nil, errors.Join(ctx.Err(), fmt.Errorf("the program does not build:\n%s",
			withLines(err.Error(), header+p.Source)))
	}
	if slices.ContainsFunc(packages, func(p *Package) bool { return p.ImportPath == translate.Runtime }) {
		if err := w.markKernels(ctx, dir); err != nil {
			return nil, err
		}
	}
	if modules.InWorkspace(home) { // which would have to list it
		err = writeFile(filepath.Join(dir, "go.work"), fmt.Appendf(nil, "%sgo %s\n\nuse .\n", header, mod.Go.Version))
	}
	return os.DirFS(dir), err
}

// markKernels writes the translations of a program's kernels into it, so that the go command alone builds it for a GPU.
func (w *Workspace) markKernels(ctx context.Context, dir string) error {
	files, err := rewrite.Program(ctx, w.job(ctx, dir, nil, "."))
	if err != nil || files == nil {
		return err
	}
	if err := files.Write(); err != nil {
		return err
	}
	_, err = w.Go.run(ctx, dir, "build", "-mod=mod", "-ldflags=-s -w", "-o", os.DevNull, ".")
	return err
}

func (w *Workspace) job(ctx context.Context, dir string, flags []string, patterns ...string) rewrite.Job {
	return rewrite.Job{Go: w.Go.Path(), Dir: dir, Env: w.Go.command(ctx, dir, "").Env, Flags: flags, Patterns: patterns}
}

// Sources returns the reader of the packages whose functions the notebook's kernels call.
func (w *Workspace) Sources() *translate.Sources {
	return &translate.Sources{Importer: importer{w}, Dir: func(path string) (string, error) {
		if p := w.Package(path); p != nil {
			return p.Dir, nil
		}
		return "", fmt.Errorf("%s has not been imported", path)
	}}
}

type importer struct{ *Workspace }

func (i importer) Import(path string) (*types.Package, error) {
	if path != "unsafe" && i.Package(path) == nil {
		return nil, fs.ErrNotExist // it is only for another processor
	}
	return i.Workspace.Import(context.Background(), path)
}

func sortedLines(text []byte) []byte {
	lines := slices.Compact(slices.Sorted(strings.Lines(string(text))))
	return []byte(strings.TrimLeft(strings.Join(lines, ""), "\n"))
}

// copyFolders copies into dir/local what the packages need of the modules that
// go.mod takes from folders, and points go.mod there.
func copyFolders(mod *modfile.File, overlay map[string][]byte, packages []*Package, dir string) (err error) {
	copyFile := func(from, to string) error {
		text, shown := overlay[from]
		if !shown {
			var err error
			if text, err = os.ReadFile(from); err != nil {
				return err
			}
		}
		return writeFile(filepath.Join(dir, to), text)
	}
	for _, r := range slices.Clone(mod.Replace) {
		if r.New.Version != "" {
			// A pin is needed only against a module that asks for more.
			if slices.ContainsFunc(packages, func(p *Package) bool {
				return p.Module != nil && p.Module.Path == r.Old.Path &&
					r.New.String() == p.Module.Path+"@"+p.Module.Version
			}) {
				err = errors.Join(err, mod.DropReplace(r.Old.Path, r.Old.Version))
			}
			continue
		}
		old, from, to := r.Old, r.New.Path, "./local/"+strings.ReplaceAll(r.Old.String(), "@", "-")
		// A directive that nothing uses may lead nowhere.
		if copyFile(filepath.Join(from, "go.mod"), to+"/go.mod") != nil {
			err = errors.Join(err, mod.DropReplace(old.Path, old.Version))
			continue
		}
		r.Syntax.Token[len(r.Syntax.Token)-1] = modfile.AutoQuote(to) // AddReplace would drop those for single versions
		for _, p := range packages {
			if !p.Module.InFolder() || p.Module.Path != old.Path || p.Module.Replace.Path != from {
				continue
			}
			for _, name := range p.Files {
				inside := filepath.Join(strings.TrimPrefix(p.ImportPath, old.Path), name)
				err = errors.Join(err, copyFile(filepath.Join(p.Dir, name), filepath.Join(to, inside)))
			}
		}
	}
	return err
}

var mainLine = regexp.MustCompile(`(?m)^\./main\.go:(\d+):.*$`)

// withLines adds to the compiler's messages the lines of main.go that they are about.
func withLines(messages, source string) string {
	lines := strings.Split(source, "\n")
	return mainLine.ReplaceAllStringFunc(strings.TrimPrefix(messages, "# notebook\n"), func(message string) string {
		if n, _ := strconv.Atoi(mainLine.FindStringSubmatch(message)[1]); n >= 1 && n <= len(lines) {
			return fmt.Sprintf("%s\n    %.200s", message, strings.TrimSpace(lines[n-1]))
		}
		return message
	})
}
