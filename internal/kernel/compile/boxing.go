package compile

import (
	"go/ast"
	"go/types"
	"slices"
)

// boxes reports whether a value of type t can lose its type by going to the other.
func boxes(to, t types.Type) bool {
	_, isParameter := to.(*types.TypeParam)
	return to != nil && types.IsInterface(to) && !types.IsInterface(t) && (isParameter || types.AssignableTo(t, to))
}

// noteTypeArguments counts the types with which a name instantiates one of the
// notebook's generics among those in interfaces, where its code may put them.
func (c *cell) noteTypeArguments(x ast.Expr) {
	if name, ok := x.(*ast.Ident); ok && c.Next.entityOf(c.info.Uses[name]) != nil {
		for t := range c.info.Instances[name].TypeArgs.Types() {
			for _, e := range c.Next.typesIn(t) {
				c.Next.boxed[e.key] = true
			}
		}
	}
}

// hasTypeParameter reports whether t is a type parameter, or is made of one.
func hasTypeParameter(t types.Type) bool {
	switch t := types.Unalias(t).(type) {
	case *types.TypeParam:
		return true
	case *types.Named:
		return slices.ContainsFunc(slices.Collect(t.TypeArgs().Types()), hasTypeParameter)
	}
	return slices.ContainsFunc(partsOf(t), hasTypeParameter)
}

func isBasic(t types.Type) bool {
	_, ok := t.Underlying().(*types.Basic)
	return ok
}

// destinations returns the types to which the last of some nodes may assign its operands.
func (c *cell) destinations(stack []ast.Node) (all []types.Type) {
	switch n := stack[len(stack)-1].(type) {
	case *ast.CallExpr:
		if e := c.Next.entityOf(c.info.Uses[calledName(n.Fun)]); e != nil && e.isFunction() {
			return partsOf(e.obj.Type()) // with its type parameters
		}
		return append(partsOf(c.info.TypeOf(n.Fun)), c.info.TypeOf(n.Fun))
	case *ast.AssignStmt:
		for _, x := range n.Lhs {
			all = append(all, c.info.TypeOf(x))
		}
	case *ast.ValueSpec:
		return []types.Type{c.info.TypeOf(n.Type)}
	case *ast.SendStmt:
		return partsOf(c.info.TypeOf(n.Chan))
	case *ast.IndexExpr:
		return partsOf(c.info.TypeOf(n.X))
	case *ast.CompositeLit:
		return partsOf(c.info.TypeOf(n))
	case *ast.KeyValueExpr, *ast.ParenExpr:
		return c.destinations(stack[:len(stack)-1])
	case *ast.ReturnStmt:
		for _, outer := range stack {
			if f, ok := outer.(*ast.FuncDecl); ok {
				all = c.fieldTypes(f.Type.Results)
			} else if f, ok := outer.(*ast.FuncLit); ok {
				all = c.fieldTypes(f.Type.Results)
			}
		}
	}
	return all
}

func (c *cell) fieldTypes(list *ast.FieldList) (all []types.Type) {
	if list != nil {
		for _, field := range list.List {
			all = append(all, c.info.TypeOf(field.Type))
		}
	}
	return all
}

// partsOf returns the types of a type's elements, keys, fields or parameters.
func partsOf(t types.Type) (parts []types.Type) {
	if t == nil {
		return nil
	}
	switch t := t.Underlying().(type) {
	case *types.Map:
		return []types.Type{t.Key(), t.Elem()}
	case interface{ Elem() types.Type }:
		return []types.Type{t.Elem()}
	case *types.Struct:
		for f := range t.Fields() {
			parts = append(parts, f.Type())
		}
	case *types.Signature:
		for v := range t.Params().Variables() {
			parts = append(parts, v.Type())
		}
		if t.Variadic() {
			parts = append(parts, partsOf(parts[len(parts)-1])...)
		}
	}
	return parts
}

// interfacesIn returns the interfaces that a value of type t can lead to, also
// within other packages' structs if foreign is set.
func interfacesIn(t types.Type, foreign bool, seen map[types.Type]bool) (all []*types.Interface) {
	if _, isParameter := t.(*types.TypeParam); t == nil || isParameter || seen[t] {
		return nil
	}
	seen[t] = true
	switch u := t.Underlying().(type) {
	case *types.Interface:
		return []*types.Interface{u}
	case *types.Signature, *types.Chan: // what goes into them is followed there
		return nil
	case *types.Struct:
		if named, ok := types.Unalias(t).(*types.Named); ok && isForeign(named.Obj()) && !foreign {
			return nil
		}
	}
	for _, part := range partsOf(t) {
		all = append(all, interfacesIn(part, foreign, seen)...)
	}
	return all
}
