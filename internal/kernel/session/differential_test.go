package session_test

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// TestProgramsCutIntoCells cuts each program in testdata into cells at random, and
// compares what they print with go run. Set GOPHERLAB_SEEDS for more cuts.
func TestProgramsCutIntoCells(t *testing.T) {
	seeds, _ := strconv.Atoi(os.Getenv("GOPHERLAB_SEEDS"))
	programs, _ := filepath.Glob("testdata/programs/*")
	for _, dir := range programs {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			t.Parallel()
			want := goRun(t, dir)
			for seed := range uint64(max(seeds, 2)) {
				cells := cut(t, filepath.Join(dir, "main.go"), rand.New(rand.NewPCG(seed, 0)))
				n := open(t)
				if got := n.printed(cells); got != want {
					t.Fatalf("seed %d prints\n%s\nwant\n%s\nfrom\n%s", seed, got, want, strings.Join(cells, "\n----\n"))
				}
				if seed == 0 {
					exported := t.TempDir()
					if err := n.Export(t.Context(), cells, exported); err != nil {
						t.Fatal(err)
					}
					if got := goRun(t, exported); got != want {
						t.Fatalf("the export prints\n%s\nwant\n%s", got, want)
					}
				}
				_ = n.Close()
			}
		})
	}
}

// cut returns a program's declarations and the statements of its main as cells.
// Each declaration may use only those above it. Some are run a second time among
// the statements, and the imports may be left out, which must change nothing.
func cut(t *testing.T, path string, random *rand.Rand) []string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, path, text, 0)
	if err != nil {
		t.Fatal(err)
	}
	source := func(n ast.Node) string {
		return string(text[fset.Position(n.Pos()).Offset:fset.Position(n.End()).Offset]) + "\n"
	}
	var pieces, repeatable, statements []string
	for _, decl := range file.Decls {
		group, _ := decl.(*ast.GenDecl)
		switch f, _ := decl.(*ast.FuncDecl); {
		case f != nil && f.Name.Name == "main":
			for _, s := range f.Body.List {
				statements = append(statements, source(s))
			}
		case group != nil && group.Tok == token.IMPORT && random.IntN(2) == 0:
		case group != nil && group.Tok == token.VAR:
			pieces = append(pieces, source(decl))
		default:
			pieces, repeatable = append(pieces, source(decl)), append(repeatable, source(decl))
		}
	}
	cells, density := []string{""}, 0.2+0.7*random.Float64()
	for i, piece := range slices.Concat(pieces, statements) {
		// The last expression of a cell would be shown.
		if random.Float64() < density {
			cells[len(cells)-1] += "_ = 0"
			if i >= len(pieces) && random.IntN(4) == 0 {
				cells = append(cells, repeatable[random.IntN(len(repeatable))])
			}
			cells = append(cells, fmt.Sprintln("// piece", i))
		}
		cells[len(cells)-1] += piece
	}
	return cells
}
