package check

import (
	"go/types"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
)

// An Entity is one definition of a name.
type Entity struct {
	Key      string       // its name, or "T.m" for a method
	Obj      types.Object // nil if it is broken
	Decl     *Decl        // nil for a variable
	Broken   string       // why it no longer compiles
	Mentions goast.Set    // the notebook's names that it may refer to
	from     *Origin

	ID           string // changes with anything that the definition depends on
	Layout       string // of a type: changes with its fields but not with its methods
	whole, shape part   // what those two are hashes of

	// Of a function:
	Slot     string    // the variable that holds the latest definition with this signature; "" if Direct
	Direct   bool      // nothing can pass a call on to it: it is generic, recovers, or pins its arguments
	Recovers bool      // it calls recover itself
	Work     int       // as workOf counts, if it takes next to no time; otherwise 0
	Isolated bool      // it is quick, and sets no variable but its own
	hides    bool      // it may put a value where the worker cannot look
	assigns  goast.Set // the notebook's variables that it sets
	chance   string    // as in [effects]

	// Of a variable:
	Storage string // the same for all variables with this name whose types have the same layout
	Unnamed bool   // code cannot write its type, which another package does not export
	group   string // the names that were declared together with it
}

// A part is an entity's own share of a hash, and what else goes into it.
type part struct {
	text string
	refs []*Entity
}

// IsVariable reports whether e, which may be nil, is a variable.
func (e *Entity) IsVariable() bool { return e != nil && e.Decl == nil }

// IsType reports whether e is a type.
func (e *Entity) IsType() bool {
	_, ok := e.Obj.(*types.TypeName)
	return ok
}

// IsFunction reports whether e is a function or a method.
func (e *Entity) IsFunction() bool {
	_, ok := e.Obj.(*types.Func)
	return ok
}

// Signature returns that of a function, with a method's receiver as its first parameter.
func (e *Entity) Signature() *types.Signature {
	sig := e.Obj.(*types.Func).Signature()
	params := slices.Collect(sig.Params().Variables())
	if sig.Recv() != nil {
		params = slices.Insert(params, 0, sig.Recv())
	}
	return types.NewSignatureType(nil, nil, nil, types.NewTuple(params...), sig.Results(), sig.Variadic())
}

// Receiver returns the name of the type of a method, or "".
func (e *Entity) Receiver() string {
	name, _, isMethod := strings.Cut(e.Key, ".")
	if !isMethod {
		return ""
	}
	return name
}

// Symbol returns the entity's name in generated code. Types keep their first
// letter, for embedded fields. The rest must not be exported from a plugin.
func (e *Entity) Symbol() string {
	if e.IsType() {
		return e.Key + Mark + e.ID
	}
	return "_" + e.Key[strings.IndexByte(e.Key, '.')+1:] + Mark + e.ID
}

// Boxed reports whether a variable's storage only points to it. That is so for
// structs and arrays: each declaration makes a new one, and pointers keep the old.
func (e *Entity) Boxed() bool {
	switch e.Obj.Type().Underlying().(type) {
	case *types.Struct, *types.Array:
		return true
	}
	return false
}

// Uses returns the entities that a function names, or that a type or a variable's type is made of.
func (e *Entity) Uses() []*Entity { return e.whole.refs }

// TextHash changes with a function's own text, but not with what it uses.
func (e *Entity) TextHash() string { return e.whole.text }

// An Origin is a cell as it was run.
type Origin struct {
	ID        string // as in a [syntax.Cell]
	Count     int    // by which messages name it
	Text      string
	StandsFor string // as in a [syntax.Cell]
}

// A Decl is a declaration as the user wrote it, kept to be checked again.
type Decl struct {
	syntax.Chunk
	From     *Origin
	Imports  map[string]string // the packages that it refers to
	dots     []string
	receiver string    // of a method: its type, also if it is written as an alias
	mentions goast.Set // the notebook's names that it may refer to
}

const pinsArguments = "//go:uintptrescapes\n"

// Directives returns those lines of the declaration's comment that change what it does.
func (d *Decl) Directives() (lines string) {
	for _, directive := range []string{"//go:noinline\n", pinsArguments} {
		if strings.Contains(d.Doc, strings.TrimSpace(directive)) {
			lines += directive
		}
	}
	return lines
}

// PinsArguments reports whether e, which may be nil, is a function that keeps alive what its
// uintptr arguments point to. That works only for a call that names it.
func (e *Entity) PinsArguments() bool {
	return e != nil && e.Decl != nil && strings.Contains(e.Decl.Directives(), pinsArguments)
}
