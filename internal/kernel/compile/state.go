// Package compile turns a cell into a Go program that shares its names with
// earlier cells.
//
// Each cell becomes a package main of its own, which declares again whatever it
// uses of the notebook's constants, types and functions. Each definition is named
// after a hash of all that it depends on, so the dynamic loader makes equal types
// of different cells one type, and calls are direct and can be inlined. When a
// name is redefined, what depends on it is checked and compiled again. Variables
// are globals that the loader unites in the same way.
//
// What cannot be compiled again, because a value holds it, calls functions
// through their fronts. A front calls the definition that it was compiled with
// while that is current, and otherwise the latest one, which it finds in a slot.
package compile

import (
	"go/types"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/gopherlab/gopherlab/internal/kernel/syntax"
	"github.com/gopherlab/gopherlab/internal/kernel/toolchain"
	"github.com/gopherlab/gopherlab/internal/kernel/wire"
)

const (
	mark        = toolchain.Mark
	runtimePath = toolchain.Module + "/kernel/cellrt"
	displayPath = toolchain.Module + "/kernel/display"
)

// A State is what the cells so far have defined. It never changes: a cell leads
// from one state to the next, and so one that fails to compile changes nothing.
type State struct {
	*lineage

	names   map[string]*entity // methods are under "T.m"
	imports map[string]string  // paths by name, as cells have imported them
	guessed map[string]string  // the same for packages used without an import
	dots    []string           // paths imported with a dot
	grown   bool               // some type has been given other methods
	pending []string           // names whose users have yet to be checked again

	units    map[string]string // the generated declaration of each symbol
	places   map[string]place  // by the file name that generated code gives itself
	closures map[string]*closure
	shared   set // storage that functions, closures or pointers can reach
	pointed  set // that which pointers can reach

	boxed    set // the types whose values may be in interfaces that last
	hideouts map[string]*hideout
}

// A lineage is what all the states of one worker have in common.
type lineage struct {
	ws *toolchain.Workspace

	mu       sync.Mutex // held while a cell is checked or generated
	pkg      *types.Package
	entities map[types.Object]*entity
}

// New returns the state of an empty notebook.
func New(ws *toolchain.Workspace) *State {
	return &State{
		lineage: &lineage{ws: ws, pkg: types.NewPackage("main", "main"), entities: map[types.Object]*entity{}},
		names:   map[string]*entity{}, imports: map[string]string{"display": displayPath}, guessed: map[string]string{},
		units: maps.Clone(storageTypes), places: map[string]place{}, closures: map[string]*closure{}, shared: set{},
		pointed: set{}, boxed: set{}, hideouts: map[string]*hideout{},
	}
}

func (s *State) clone() *State {
	return &State{
		lineage: s.lineage, grown: s.grown,
		names: maps.Clone(s.names), imports: maps.Clone(s.imports), guessed: maps.Clone(s.guessed), dots: slices.Clone(s.dots),
		units: maps.Clone(s.units), places: maps.Clone(s.places), closures: maps.Clone(s.closures), shared: maps.Clone(s.shared),
		pointed: maps.Clone(s.pointed), boxed: maps.Clone(s.boxed), hideouts: maps.Clone(s.hideouts),
	}
}

// Workspace returns the packages that the notebook can import.
func (s *State) Workspace() *toolchain.Workspace { return s.ws }

// Defines reports whether a cell has defined a name.
func (s *State) Defines(name string) bool { return s.names[name] != nil }

// An origin is a cell as it was run.
type origin struct {
	count     int
	text      string
	standsFor string // as in a [syntax.Cell]
}

// A decl is a declaration as the user wrote it, kept to be checked again.
type decl struct {
	syntax.Chunk
	from     *origin
	receiver string            // of a method: its type, also if it is written as an alias
	mentions set               // the notebook's names that it may refer to
	imports  map[string]string // the packages that it refers to
	dots     []string
}

// An entity is one definition of a name.
type entity struct {
	key      string
	obj      types.Object // nil if it is broken
	decl     *decl        // nil for a variable
	broken   string       // why it no longer compiles
	mentions set

	whole, shape part   // what id and layout are hashes of
	id           string // changes with anything that the definition depends on
	layout       string // of a type: changes with its fields but not with its methods

	fixed  bool // a function without a front: it is generic or calls recover
	work   int  // of a function that takes next to no time, as workOf counts; otherwise 0
	sealed bool // a quick one that sets no variable but its own
	slot   string

	storage string // of a variable
	witness bool   // its type cannot be named
	group   string // the names that were declared together with it
}

// A part is an entity's own share of a hash, and what else goes into it.
type part struct {
	text string
	refs []*entity
}

func (e *entity) isVariable() bool { return e != nil && e.decl == nil }

func (e *entity) isType() bool {
	_, ok := e.obj.(*types.TypeName)
	return ok
}

func (e *entity) isFunction() bool {
	_, ok := e.obj.(*types.Func)
	return ok
}

// receiver returns the name of the type of a method, or "".
func (e *entity) receiver() string {
	name, _, isMethod := strings.Cut(e.key, ".")
	if !isMethod {
		return ""
	}
	return name
}

// symbol returns the entity's name in generated code. Types keep their first
// letter, for embedded fields. The rest must not be exported from a plugin.
func (e *entity) symbol() string {
	if e.isType() {
		return e.key + mark + e.id
	}
	return "_" + e.key[strings.IndexByte(e.key, '.')+1:] + mark + e.id
}

// entityOf returns the entity that an object is, or nil.
func (s *State) entityOf(obj types.Object) *entity {
	if f, ok := obj.(*types.Func); ok && f != nil {
		obj = f.Origin()
	}
	return s.entities[obj]
}

// A closure is a function literal whose values may outlive a redefinition.
type closure struct {
	owner   string // the place of the code around it
	subject string // what a warning calls it
	stamps  map[string]stamp
	state   wire.Closure
}

type set map[string]bool

func (s set) sorted() []string { return slices.Sorted(maps.Keys(s)) }
