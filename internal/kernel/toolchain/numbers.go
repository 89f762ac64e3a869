package toolchain

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"math"
	"slices"
	"strings"
	"sync"
)

// The compiler numbers the types that are declared within functions, in the order of
// the source, and the number is part of a type's symbol and of its hash. Each cell
// has its own copy of the functions that it calls. So unless a type has the same
// number in all copies, values from two of them differ in type.

// typeNumbers holds the numbers that local types have been given in one worker.
type typeNumbers struct {
	mu      sync.Mutex
	before  map[string]int // how many types precede those of a declaration, by their names
	count   int
	sources map[string]string // the results of apply
}

// apply returns a program whose declarations with local types come last, in the
// order of their numbers. Blank types fill the gaps.
func (n *typeNumbers) apply(source string) string {
	n.mu.Lock()
	defer n.mu.Unlock()
	if n.sources == nil {
		n.sources, n.before = map[string]string{}, map[string]int{}
	}
	if _, known := n.sources[source]; !known {
		n.sources[source] = n.arrange(source)
	}
	return n.sources[source]
}

func (n *typeNumbers) arrange(source string) string {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", source, parser.SkipObjectResolution)
	if err != nil {
		return source // the compiler reports it
	}
	type piece struct {
		text          string
		before, types int
	}
	var pieces []piece
	var arranged strings.Builder
	at, seen := 0, map[string]bool{}
	for _, decl := range file.Decls {
		end := fset.File(file.Pos()).Offset(decl.End())
		text, names := source[at:end], localTypes(decl) // with the directives above it
		key := strings.Join(names, " ")
		switch f, _ := decl.(*ast.FuncDecl); {
		case names == nil:
			arranged.WriteString(text)
		case f != nil && f.Name.Name == "Run" && f.Recv == nil, seen[key]: // no other cell has a copy
			pieces = append(pieces, piece{text, math.MaxInt, 0})
		default:
			if _, known := n.before[key]; !known {
				n.before[key], n.count = n.count, n.count+len(names)
			}
			pieces, seen[key] = append(pieces, piece{text, n.before[key], len(names)}), true
		}
		at = end
	}
	slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(a.before, b.before) })
	count := 0
	for _, p := range pieces {
		if p.before > count && p.before != math.MaxInt {
			fmt.Fprintf(&arranged, "\nfunc _() { %s}", strings.Repeat("type _ int; ", p.before-count))
		}
		arranged.WriteString("\n" + p.text)
		count = p.before + p.types
	}
	return arranged.String() + source[at:]
}

// localTypes returns the names of the types that are declared within a declaration.
func localTypes(decl ast.Decl) (names []string) {
	for node := range ast.Preorder(decl) {
		if statement, ok := node.(*ast.DeclStmt); ok {
			for _, spec := range statement.Decl.(*ast.GenDecl).Specs {
				if t, ok := spec.(*ast.TypeSpec); ok && !t.Assign.IsValid() {
					names = append(names, t.Name.Name)
				}
			}
		}
	}
	return names
}
