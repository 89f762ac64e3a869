// Code generated from this package's kernels by Gopherlab's translator. DO NOT EDIT.

package ops

import (
	_jit "github.com/gopherlab/gopherlab/kernels/jit"
)

func translated1[P0, P1 interface{}](f func(p0 P0, p1 P1), addresses ...interface{}) func(p0 P0, p1 P1) {
	tag := _jit.NewTag(`[["func","","",7,null,null,[["temp",0,["closure",["func","","",0,[1,2],null,[["let",3,["zero",["outertype",0]]],["let",4,["var",1]],["loop",1,[4],false,[],["binary","<",["var",4],["outer",1]],[["block",2,[["call",5,["bind",["builtin","ops.At","x.At"],["outer",2]],["binary","+",["binary","*",["var",2],["outer",1]],["var",4]]],["set",[["var",3]],[["binary","+",["var",3],["conv",["outertype",0],["field",["var",5],0]]]]]]]],[["set",[["var",4]],[["binary","+",["var",4],["outer",3]]]]]],["call",6,["bind",["builtin","ops.Set","dst.Set"],["outer",4]],["binary","+",["binary","*",["var",2],["outer",3]],["var",1]],["conv",["outertype",5],["var",3]]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0, p1 P1) { tag.Keep(); f(p0, p1) }
}

func translated2[P0 interface{}](f func(p0 P0), addresses ...interface{}) func(p0 P0) {
	tag := _jit.NewTag(`[["func","","",5,null,null,[["temp",0,["closure",["func","","",0,[1],null,[["call",2,["bind",["builtin","ops.At","x.At"],["outer",2]],["var",1]],["call",3,["outer",1],["field",["var",2],0]],["call",4,["bind",["builtin","ops.Set","dst.Set"],["outer",0]],["var",1],["field",["var",3],0]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0) { tag.Keep(); f(p0) }
}

func translated3[P0 interface{}](f func(p0 P0), addresses ...interface{}) func(p0 P0) {
	tag := _jit.NewTag(`[["func","","",6,null,null,[["temp",0,["closure",["func","","",0,[1],null,[["call",2,["bind",["builtin","ops.At","x.At"],["outer",2]],["var",1]],["call",3,["bind",["builtin","ops.At","y.At"],["outer",3]],["var",1]],["call",4,["outer",1],["field",["var",2],0],["field",["var",3],0]],["call",5,["bind",["builtin","ops.Set","dst.Set"],["outer",0]],["var",1],["field",["var",4],0]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0) { tag.Keep(); f(p0) }
}

func translated4[P0 interface{}](f func(p0 P0), addresses ...interface{}) func(p0 P0) {
	tag := _jit.NewTag(`[["func","","",7,null,null,[["temp",0,["closure",["func","","",0,[1],null,[["call",2,["bind",["builtin","ops.At","x.At"],["outer",2]],["var",1]],["call",3,["bind",["builtin","ops.At","y.At"],["outer",3]],["var",1]],["call",4,["bind",["builtin","ops.At","z.At"],["outer",4]],["var",1]],["call",5,["outer",1],["field",["var",2],0],["field",["var",3],0],["field",["var",4],0]],["call",6,["bind",["builtin","ops.Set","dst.Set"],["outer",0]],["var",1],["field",["var",5],0]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0) { tag.Keep(); f(p0) }
}
