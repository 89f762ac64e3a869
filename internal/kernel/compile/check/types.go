package check

import (
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/gopherlab/gopherlab/internal/kernel/compile/goast"
)

// A NamedType is a named type or an alias.
type NamedType interface {
	types.Type
	Obj() *types.TypeName
	TypeArgs() *types.TypeList
}

// A typeMap rebuilds a type with other names in it.
type typeMap struct {
	name   func(t NamedType, arguments []types.Type) types.Type
	member func(types.Object) // is told of each field and method, if not nil
	// canonical gives identical types the same spelling. Otherwise the aliases of
	// other packages stay, since what they stand for may have no public name.
	canonical bool
}

func (m typeMap) apply(t types.Type) types.Type {
	switch t := t.(type) {
	case *types.Basic:
		if m.canonical {
			return types.Typ[t.Kind()]
		}
	case *types.Alias:
		if m.canonical || !goast.IsForeign(t.Obj()) || !t.Obj().Exported() {
			return m.apply(t.Rhs())
		}
		return m.name(t, m.all(slices.Collect(t.TypeArgs().Types())))
	case *types.Named:
		return m.name(t, m.all(slices.Collect(t.TypeArgs().Types())))
	case *types.Pointer:
		return types.NewPointer(m.apply(t.Elem()))
	case *types.Slice:
		return types.NewSlice(m.apply(t.Elem()))
	case *types.Array:
		return types.NewArray(m.apply(t.Elem()), t.Len())
	case *types.Map:
		return types.NewMap(m.apply(t.Key()), m.apply(t.Elem()))
	case *types.Chan:
		return types.NewChan(t.Dir(), m.apply(t.Elem()))
	case *types.Signature:
		return types.NewSignatureType(nil, nil, nil, m.tuple(t.Params()), m.tuple(t.Results()), t.Variadic())
	case *types.Struct:
		return m.structure(t)
	case *types.Interface:
		return m.iface(t)
	case *types.Union:
		var terms []*types.Term
		for term := range t.Terms() {
			terms = append(terms, types.NewTerm(term.Tilde(), m.apply(term.Type())))
		}
		return types.NewUnion(terms)
	}
	return t
}

func (m typeMap) all(list []types.Type) []types.Type {
	for i, t := range list {
		list[i] = m.apply(t)
	}
	return list
}

func (m typeMap) tuple(t *types.Tuple) *types.Tuple {
	var variables []*types.Var
	for v := range t.Variables() {
		variables = append(variables, types.NewParam(token.NoPos, nil, "", m.apply(v.Type())))
	}
	return types.NewTuple(variables...)
}

func (m typeMap) structure(t *types.Struct) types.Type {
	var fields []*types.Var
	var tags []string
	for i := range t.NumFields() {
		f := t.Field(i)
		if m.member != nil {
			m.member(f)
		}
		fieldType, embedded := m.apply(f.Type()), f.Embedded()
		if alias, ok := f.Type().(*types.Alias); ok && embedded && !m.canonical {
			fieldType = m.name(alias, m.all(slices.Collect(alias.TypeArgs().Types()))) // it names the field
		}
		fields = append(fields, types.NewField(f.Pos(), f.Pkg(), f.Name(), fieldType, embedded))
		tags = append(tags, t.Tag(i))
	}
	return types.NewStruct(fields, tags)
}

func (m typeMap) iface(t *types.Interface) types.Type {
	var methods []*types.Func
	var embedded []types.Type
	list := t.Methods()
	if !t.IsMethodSet() {
		list, embedded = t.ExplicitMethods(), m.all(slices.Collect(t.EmbeddedTypes()))
	}
	for f := range list {
		if m.member != nil {
			m.member(f)
		}
		methods = append(methods, types.NewFunc(f.Pos(), f.Pkg(), f.Name(), m.apply(f.Type()).(*types.Signature)))
	}
	return types.NewInterfaceType(methods, embedded)
}

// spell returns a type as text, with each name as the given function has it.
func (m typeMap) spell(t types.Type, name func(*types.TypeName) string) string {
	m.name = func(t NamedType, arguments []types.Type) types.Type {
		text := name(t.Obj())
		if len(arguments) > 0 {
			var list []string
			for _, argument := range arguments {
				list = append(list, argument.String())
			}
			text += "[" + strings.Join(list, ", ") + "]"
		}
		return types.NewNamed(types.NewTypeName(token.NoPos, nil, text, nil), types.Typ[types.Int], nil)
	}
	return m.apply(t).String()
}

// typeKey returns text that tells types apart, given such text for the
// notebook's own.
func (s *State) typeKey(t types.Type, own func(*Entity) string) string {
	return typeMap{canonical: true}.spell(t, func(obj *types.TypeName) string {
		if e := s.EntityOf(obj); e != nil {
			return e.Key + own(e)
		}
		return types.Id(obj.Pkg(), "."+obj.Name())
	})
}

func layoutOf(e *Entity) string { return e.Layout }

func idOf(e *Entity) string { return e.ID }

// TypesIn returns the notebook's types that a type is made of.
func (s *State) TypesIn(t types.Type) []*Entity {
	var found []*Entity
	s.typeKey(t, func(e *Entity) string {
		found = append(found, e)
		return ""
	})
	return found
}

// retype returns a type with the notebook's types in it replaced by their
// present definitions, where those have the same fields.
func (s *State) retype(t types.Type) types.Type {
	return typeMap{name: func(t NamedType, arguments []types.Type) types.Type {
		generic := t.Obj().Type()
		if e := s.EntityOf(t.Obj()); e != nil {
			if now := s.Names[e.Key]; now != nil && now.Layout == e.Layout {
				generic = now.Obj.Type()
			}
		}
		if len(arguments) == 0 {
			return generic
		}
		instance, err := types.Instantiate(nil, generic, arguments, false)
		if err != nil {
			return t
		}
		return instance
	}}.apply(t)
}

// OutdatedType returns the name of a type in a variable's type that has been
// given other fields, or "".
func (s *State) OutdatedType(variable *Entity) string {
	for _, t := range s.TypesIn(variable.Obj.Type()) {
		if now := s.Names[t.Key]; now == nil || now.Layout != t.Layout {
			return t.Key
		}
	}
	return ""
}

// Spell returns a type as Go source, with each name as the given function has it. It
// reports false if the type has a part that another package does not export.
func Spell(t types.Type, name func(*types.TypeName) string) (text string, ok bool) {
	ok = true
	visit := func(obj types.Object) { ok = ok && (obj.Exported() || !goast.IsForeign(obj)) }
	text = typeMap{member: visit}.spell(t, func(obj *types.TypeName) string {
		visit(obj)
		return name(obj)
	})
	return text, ok
}

func isNameable(t types.Type) bool {
	_, ok := Spell(t, (*types.TypeName).Name)
	return ok
}
