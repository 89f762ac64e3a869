// Package check is the first stage of compiling a cell: it parses the cell, finds
// its types with go/types, and works out what it means for the names that earlier
// cells have defined. It writes no code.
//
// Each definition of a name is an [Entity], with an ID that is a hash of all that
// it depends on. When a name is redefined, what depends on it is checked again and
// so gets a new ID. Equal IDs mean equal code, whichever cells they come from.
package check

import (
	"go/types"
	"maps"
	"slices"
	"sync"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
)

const (
	// Mark parts a name from the suffix that generated code gives it.
	Mark = toolchain.Mark
	// RuntimePath is the package that generated code calls.
	RuntimePath = toolchain.Module + "/kernel/cellrt"
	// DisplayPath is the package that shows values.
	DisplayPath = toolchain.Module + "/kernel/display"
)

// A State is what the cells so far have defined. It never changes: a cell leads
// from one state to the next, and so one that fails to compile changes nothing.
type State struct {
	*Notebook

	Names   map[string]*Entity // methods are under "T.m"
	Imports map[string]string  // paths by name, as cells have imported them
	Dots    []string           // paths imported with a dot
	guessed map[string]string  // paths by name, of packages used without an import
	pending []string           // names whose users have yet to be checked again

	Shared  goast.Set // storage that functions, closures or pointers can reach
	Pointed goast.Set // that which pointers can reach

	MethodsChanged bool                  // some type has been given other methods
	suspects       map[string][]*suspect // by the name of a type

	versions []version // of the cells that have an ID, in order
	orphans  goast.Set // names that only earlier versions of cells have defined
}

// A Notebook is what all the states of one worker have in common.
type Notebook struct {
	// The lock is held while types are in use, since go/types completes them lazily.
	sync.Mutex
	Workspace *toolchain.Workspace
	Pkg       *types.Package
	// MethodsFirst says that each type has all its methods from the start, as in one
	// program. Otherwise a new method makes a new type.
	MethodsFirst bool

	entities map[types.Object]*Entity
}

// New returns the state of an empty notebook.
func New(ws *toolchain.Workspace) *State {
	return &State{
		Notebook: &Notebook{Workspace: ws, Pkg: types.NewPackage("main", "main"), entities: map[types.Object]*Entity{}},
		Names:    map[string]*Entity{},
		Imports:  map[string]string{"display": DisplayPath}, guessed: map[string]string{},
		Shared: goast.Set{}, Pointed: goast.Set{}, suspects: map[string][]*suspect{}, orphans: goast.Set{},
	}
}

func (s *State) clone() *State {
	return &State{
		Notebook: s.Notebook, Names: maps.Clone(s.Names),
		Imports: maps.Clone(s.Imports), Dots: slices.Clone(s.Dots), guessed: maps.Clone(s.guessed),
		Shared: maps.Clone(s.Shared), Pointed: maps.Clone(s.Pointed),
		MethodsChanged: s.MethodsChanged, suspects: maps.Clone(s.suspects),
		versions: s.versions, orphans: maps.Clone(s.orphans),
	}
}

// Defines reports whether a cell has defined a name.
func (s *State) Defines(name string) bool { return s.Names[name] != nil }

// EntityOf returns the entity that an object is, or nil.
func (s *State) EntityOf(obj types.Object) *Entity {
	if f, ok := obj.(*types.Func); ok && f != nil {
		obj = f.Origin()
	}
	return s.entities[obj]
}
