// Code generated from this package's kernels by Gopherlab's translator. DO NOT EDIT.

package fit

import (
	_jit "github.com/gopherlab/gopherlab/kernels/jit"
)

func translated1[P0 interface{}](f func(p0 P0), addresses ...interface{}) func(p0 P0) {
	tag := _jit.NewTag(`[["func","","",7,null,null,[["temp",0,["closure",["func","","",0,[1],null,[["let",2,["outer",0]],["call",3,["bind",["builtin","ops.At","w.At"],["outer",2]],["var",1]],["call",4,["bind",["builtin","ops.At","x.At"],["outer",4]],["var",1]],["call",5,["outer",3],["field",["var",4],0],["slice",["var",2],null,["outer",5],null]],["call",6,["bind",["builtin","ops.Set","y.Set"],["outer",1]],["var",1],["binary","*",["field",["var",3],0],["field",["var",5],0]]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0) { tag.Keep(); f(p0) }
}
