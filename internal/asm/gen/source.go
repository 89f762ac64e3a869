// Package gen is what the generators of assembly share. Each of them reads the signatures,
// constants and structs of the Go package that it writes for, so the two cannot drift apart.
package gen

import (
	"go/ast"
	gobuild "go/build"
	"go/constant"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	. "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/gotypes"
	. "github.com/mmcloughlin/avo/operand"
	. "github.com/mmcloughlin/avo/reg"
)

var (
	source    *types.Package
	info      = types.Info{Types: map[ast.Expr]types.TypeAndValue{}}
	signature *types.Signature // of the function that is being written
	sizes     = types.SizesFor("gc", "amd64")
)

// Write puts the functions that body defines into a file of a family of primitives.
func Write(name, file string, body func()) {
	dir := filepath.Join("..", "kernels", name)
	source = check(dir)
	body()
	path := filepath.Join(dir, file)
	os.Args = []string{os.Args[0], "-out", path} // avo takes its options from there
	Generate()
	// avo turns to the registers of AVX-512 when it runs out of others.
	if text := must(os.ReadFile(path)); regexp.MustCompile(`\b[XY](1[6-9]|[23]\d)\b`).Match(text) {
		log.Fatalf("%s needs more than the 16 vector registers of AVX2", path)
	}
}

// check returns the declarations of a package. Its imports are not needed, so their errors are passed over.
func check(dir string) *types.Package {
	target := gobuild.Default
	target.GOARCH = "amd64"
	fset := token.NewFileSet()
	var files []*ast.File
	for _, name := range must(target.ImportDir(dir, 0)).GoFiles {
		files = append(files, must(parser.ParseFile(fset, filepath.Join(dir, name), nil, 0)))
	}
	config := types.Config{Importer: onlyUnsafe{}, IgnoreFuncBodies: true, Sizes: sizes, Error: func(error) {}}
	p, _ := config.Check(dir, fset, files, &info)
	return p
}

type onlyUnsafe struct{}

func (onlyUnsafe) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	return nil, os.ErrNotExist
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}

func lookup(name string) types.Object {
	object := source.Scope().Lookup(name)
	if object == nil {
		log.Fatalf("package %s declares no %s", source.Name(), name)
	}
	return object
}

// Const returns the value of one of the package's integer constants.
func Const(name string) int {
	value, _ := constant.Int64Val(lookup(name).(*types.Const).Val())
	return int(value)
}

// Numbers returns the constants in a field of the literal that one of the package's variables starts with.
func Numbers(variable, field string) (numbers []float64) {
	for _, start := range info.InitOrder {
		for n := range ast.Preorder(start.Rhs) {
			pair, ok := n.(*ast.KeyValueExpr)
			if !ok || start.Lhs[0] != lookup(variable) || types.ExprString(pair.Key) != field {
				continue
			}
			for _, e := range pair.Value.(*ast.CompositeLit).Elts {
				x, _ := constant.Float64Val(info.Types[e].Value)
				numbers = append(numbers, x)
			}
		}
	}
	return numbers
}

// Layout returns the size of one of the package's generic structs, and the offsets of its fields.
func (p Precision) Layout(name string) (size int, offsets map[string]int) {
	argument := types.Typ[Pick(p, types.Float32, types.Float64)]
	t := must(types.Instantiate(nil, lookup(name).Type(), []types.Type{argument}, false))
	fields := slices.Collect(t.Underlying().(*types.Struct).Fields())
	offsets = map[string]int{}
	for i, offset := range sizes.Offsetsof(fields) {
		offsets[fields[i].Name()] = int(offset)
	}
	return int(sizes.Sizeof(t)), offsets
}

// Func begins a function that the package declares without a body.
func Func(name string) {
	signature = lookup(name).Type().(*types.Signature)
	var parameters []string
	for v := range signature.Params().Variables() {
		t := v.Type().Underlying() // avo knows no named types
		if _, is := t.(*types.Pointer); is || t == types.Typ[types.UnsafePointer] {
			t = types.Typ[types.Uintptr]
		}
		parameters = append(parameters, v.Name()+" "+t.String())
	}
	TEXT(name, NOSPLIT, "func("+strings.Join(parameters, ", ")+") "+signature.Results().String())
}

// Arg loads a parameter of 64 bits.
func Arg(name string) GPVirtual { return Word(Param(name)) }

// Word loads 64 bits of a parameter.
func Word(c gotypes.Component) GPVirtual {
	r := GP64()
	MOVQ(Place(c), r)
	return r
}

// Place returns where a parameter lies, for those that get no register.
func Place(c gotypes.Component) Mem { return must(c.Resolve()).Addr }

// Switch branches on a parameter. It must have a case, which returns, for each constant of that one's type.
func Switch(parameter string, cases map[string]func()) {
	var constants []string
	for v := range signature.Params().Variables() {
		for _, name := range source.Scope().Names() {
			if c, ok := lookup(name).(*types.Const); ok && v.Name() == parameter && c.Type() == v.Type() {
				constants = append(constants, name)
			}
		}
	}
	slices.SortFunc(constants, func(a, b string) int { return Const(a) - Const(b) })
	if len(cases) != len(constants) || slices.ContainsFunc(constants, func(c string) bool { return cases[c] == nil }) {
		log.Fatalf("the cases of %s are not %v", parameter, constants)
	}
	value := Arg(parameter)
	for _, name := range constants[1:] {
		CMPQ(value, Int(Const(name)))
		JEQ(LabelRef("case_" + name))
	}
	for i, name := range constants {
		if i > 0 {
			Label("case_" + name)
		}
		cases[name]()
	}
}
