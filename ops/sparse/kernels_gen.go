// Code generated from this package's kernels by Gopherlab's translator. DO NOT EDIT.

package sparse

import (
	_jit "github.com/gopherlab/gopherlab/kernels/jit"
)

func translated1[P0 interface{}](f func(p0 P0), addresses ...interface{}) func(p0 P0) {
	tag := _jit.NewTag(`[["func","","",9,null,null,[["temp",0,["closure",["func","","",0,[1],null,[["call",2,["bind",["builtin","ops.At","ptr.At"],["outer",0]],["var",1]],["let",3,["conv",["int"],["field",["var",2],0]]],["loop",1,[3],false,[["call",4,["bind",["builtin","ops.At","ptr.At"],["outer",0]],["binary","+",["var",1],["const",["int"],"1","0"]]]],["binary","<",["var",3],["conv",["int"],["field",["var",4],0]]],[["block",2,[["call",5,["bind",["builtin","ops.At","col.At"],["outer",3]],["var",3]],["call",6,["bind",["builtin","ops.At","val.At"],["outer",1]],["var",3]],["call",7,["outer",2],["var",1],["conv",["int"],["field",["var",5],0]],["field",["var",6],0]],["call",8,["bind",["builtin","ops.Set","val.Set"],["outer",1]],["var",3],["field",["var",7],0]]]]],[["set",[["var",3]],[["binary","+",["var",3],["const",["int"],"1","0"]]]]]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0) { tag.Keep(); f(p0) }
}
