package compile

import (
	"context"
	"errors"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/assist"
	"github.com/gopherlab/gopherlab/internal/kernel/compile/export"
	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
)

func workspace(t testing.TB) *toolchain.Workspace {
	in, err := toolchain.Install(t.Context(), "", func(string) {})
	if err != nil {
		t.Fatal(err)
	}
	ws, err := in.NewWorkspace(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = ws.Close(), in.Close() })
	return ws
}

// last returns the plan of the last of some cells.
func last(t *testing.T, ws *toolchain.Workspace, cells ...string) (plan *Plan) {
	t.Helper()
	for i, state := 0, New(ws); i < len(cells); i, state = i+1, plan.Next {
		var err error
		if plan, err = state.Plan(t.Context(), syntax.Split(cells[i], state.Defines), i+1); err != nil {
			t.Fatal(err)
		}
	}
	return plan
}

// The cache goes by the generated source, so these cells need no compiler.
func TestWhatKeepsACellsProgram(t *testing.T) {
	ws := workspace(t)
	const definitions = "type T struct{ n int }\nfunc (t T) f() int { return t.n * k }\nconst k = 2\nt := T{1}\ng := func() int { return t.f() }"
	const sweep = "n, s := 10, \"a\"\nconst h = 0.5\nfor i := range 100 { fmt.Println(s, i*n, h) }"
	for name, pair := range map[string][2][]string{
		"running it again":   {{definitions}, {definitions, "func user() int { return t.f() }", definitions}},
		"other cells before": {{sweep}, {definitions, "x := 1", sweep}},
		"edited constants":   {{sweep}, {strings.NewReplacer("100", "5000", "10,", "-3,", `"a"`, `"bcd"`, "0.5", "1e-9").Replace(sweep)}},
	} {
		if a, b := last(t, ws, pair[0]...), last(t, ws, pair[1]...); a.Program.Source != b.Program.Source {
			t.Errorf("%s changes\n%s\ninto\n%s", name, a.Program.Source, b.Program.Source)
		}
	}
	if source := last(t, ws, definitions, "x := 1").Program.Source; strings.Contains(source, "func (") {
		t.Errorf("a cell holds code that it does not use:\n%s", source)
	}
}

func TestHugeCellIsRefused(t *testing.T) {
	state := New(workspace(t))
	_, err := state.Plan(t.Context(), syntax.Split("s := `"+strings.Repeat("x", 8<<20)+"`", state.Defines), 1)
	if err == nil || !strings.Contains(err.Error(), "up to 8 MB") {
		t.Error(err)
	}
}

// FuzzCells checks that no notebook makes the cell compiler panic, and that what it
// accepts becomes valid Go, for the worker and in an export.
func FuzzCells(f *testing.F) {
	expectation := regexp.MustCompile(`(?m)^(=>|>>|!!|\?\?|##) .*\n`)
	files, _ := filepath.Glob("../session/testdata/*.txtar")
	for _, file := range files {
		archive, err := txtar.ParseFile(file)
		if err != nil {
			f.Fatal(err)
		}
		for i, notebook := range archive.Files {
			f.Add(expectation.ReplaceAllString(string(notebook.Data), ""), uint16(7*i))
		}
	}
	ws := workspace(f)
	if _, err := ws.Import(f.Context(), toolchain.Module+"/kernel/program"); err != nil {
		f.Fatal(err)
	}
	ctx, cancel := context.WithCancel(f.Context())
	cancel() // so that no package is fetched or compiled
	f.Fuzz(func(t *testing.T, notebook string, cursor uint16) {
		state, accepted := New(ws), []string(nil)
		for i, code := range strings.Split(notebook, "\n----\n") {
			offset := int(cursor) % (len(code) + 1)
			assist.Complete(state.Checked, code, offset)
			assist.Inspect(state.Checked, code, offset, true)
			plan, err := state.Plan(ctx, syntax.Split(code, state.Defines), i+1)
			if err != nil {
				continue
			}
			accepted = append(accepted, code)
			state = plan.After(make([]int, min(len(plan.Cell.Declared), int(cursor%2))))
			if cursor%8 > 1 {
				state = plan.Next
			}
			if err := typeCheck(ctx, ws, plan.Program.Source); plan.Program.Source != "" && err != nil {
				t.Fatalf("%v\n%s\nfrom cell %d:\n%s", err, plan.Program.Source, i+1, code)
			}
		}
		if program, err := exported(ctx, ws, accepted); err == nil {
			if err := typeCheck(ctx, ws, program.Source); err != nil {
				t.Fatalf("%v\n%s\nexported from:\n%s", err, program.Source, notebook)
			}
		} else if !errors.As(err, new(Problems)) {
			t.Fatalf("%v, exported from:\n%s", err, notebook)
		}
	})
}

func typeCheck(ctx context.Context, ws *toolchain.Workspace, source string) error {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", source, parser.SkipObjectResolution)
	if err == nil {
		config := types.Config{Importer: importer(func(path string) (*types.Package, error) { return ws.Import(ctx, path) })}
		_, err = config.Check("main", fset, []*ast.File{file}, nil)
	}
	return err
}

type importer func(path string) (*types.Package, error)

func (i importer) Import(path string) (*types.Package, error) { return i(path) }

func exported(ctx context.Context, ws *toolchain.Workspace, cells []string) (toolchain.Program, error) {
	split := func(_ context.Context, code string, defines func(string) bool, _ int) (*syntax.Cell, error) {
		return syntax.Split(code, defines), nil
	}
	return export.Program(ctx, ws, export.Notebook{Cells: cells, Split: split})
}
