package goast

import (
	"go/constant"
	"go/token"
	"go/types"
	"math"
	"slices"
	"strings"
)

// IsForeign reports whether an object belongs to a package that cells import.
func IsForeign(obj types.Object) bool { return obj.Pkg() != nil && obj.Pkg().Path() != "main" }

// FullName returns a name such as os.Exit or (*os.File).Write, with the whole path of its package.
func FullName(obj types.Object) string {
	if f, ok := obj.(*types.Func); ok && f != nil {
		return f.FullName()
	} else if ok || obj == nil || obj.Pkg() == nil {
		return ""
	}
	return obj.Pkg().Path() + "." + obj.Name()
}

// ShortName qualifies names as a cell does.
func ShortName(p *types.Package) string {
	if p.Path() == "main" {
		return ""
	}
	return p.Name()
}

// IsAbstract reports whether f is the method of an interface.
func IsAbstract(f *types.Func) bool {
	recv := f.Signature().Recv()
	return recv != nil && types.IsInterface(recv.Type())
}

// IsError reports whether t is the type error itself.
func IsError(t types.Type) bool {
	return t != nil && types.Identical(t, types.Universe.Lookup("error").Type())
}

// IsBasic reports whether t is a number, a string or a boolean.
func IsBasic(t types.Type) bool {
	_, ok := t.Underlying().(*types.Basic)
	return ok
}

func isPointer(t types.Type) bool {
	_, ok := t.Underlying().(*types.Pointer)
	return ok
}

// isChannel reports whether t is a channel, or a type parameter that stands for one.
func isChannel(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Chan:
		return true
	case *types.Interface:
		return slices.ContainsFunc(slices.Collect(t.EmbeddedTypes()), isChannel)
	case *types.Union:
		return isChannel(t.Term(0).Type())
	}
	return false
}

// InPackages reports whether f, which may be nil, belongs to one of some packages.
func InPackages(f *types.Func, paths []string) bool {
	return f != nil && f.Pkg() != nil && slices.Contains(paths, f.Pkg().Path())
}

var (
	// Arithmetic lists the packages whose functions take nanoseconds and touch nothing else.
	Arithmetic = []string{"math", "math/bits", "math/cmplx"}
	// Computing lists those whose functions never wait.
	Computing = slices.Concat(Arithmetic, strings.Fields(`strings strconv bytes errors unicode unicode/utf8 cmp
		sync/atomic math/rand math/rand/v2`))
)

// FitsDefault reports whether a constant can be the value of a variable.
func FitsDefault(tv types.TypeAndValue) bool {
	basic, _ := tv.Type.(*types.Basic)
	switch {
	case basic == nil:
	case basic.Kind() == types.UntypedInt || basic.Kind() == types.UntypedRune:
		_, exact := constant.Int64Val(tv.Value)
		return exact
	case basic.Kind() == types.UntypedFloat:
		return constant.Compare(tv.Value, token.LEQ, constant.MakeFloat64(math.MaxFloat64)) &&
			constant.Compare(tv.Value, token.GEQ, constant.MakeFloat64(-math.MaxFloat64))
	}
	return true
}

// HoldsInterface reports whether t is an interface, or has one as its element or as a parameter.
func HoldsInterface(t types.Type) bool {
	switch t := t.(type) {
	case nil:
		return false
	case *types.Signature:
		for v := range t.Params().Variables() {
			if HoldsInterface(v.Type()) {
				return true
			}
		}
		return false
	case interface{ Elem() types.Type }:
		return HoldsInterface(t.Elem())
	}
	return types.IsInterface(t)
}
