// Code generated from this package's kernels by Gopherlab's translator. DO NOT EDIT.

package fem

import (
	_jit "github.com/gopherlab/gopherlab/kernels/jit"
)

func translated1[P0, P1, R0 interface{}](f func(p0 P0, p1 P1) R0, addresses ...interface{}) func(p0 P0, p1 P1) R0 {
	tag := _jit.NewTag(`[["func","","",4,null,null,[["temp",0,["closure",["func","","",0,[1,2],[[3,["outertype",0]]],[["if",["binary","==",["binary","!=",["var",2],["const",["outertype",0],"0","0"]],["outer",1]],[["set",[["var",3]],[["var",1]]]],[["set",[["var",3]],[["const",["outertype",0],"0","0"]]]]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0, p1 P1) R0 { tag.Keep(); return f(p0, p1) }
}

func translated2[P0 interface{}](f func(p0 P0), addresses ...interface{}) func(p0 P0) {
	tag := _jit.NewTag(`[["func","","",6,null,null,[["temp",0,["closure",["func","","",0,[1],null,[["call",2,["bind",["builtin","ops.At","d.At"],["outer",0]],["var",1]],["if",["binary","!=",["field",["var",2],0],["const",["outertype",1],"0","0"]],[["call",3,["bind",["builtin","ops.At","d.At"],["outer",0]],["var",1]],["call",4,["bind",["builtin","ops.At","x.At"],["outer",3]],["var",1]],["call",5,["bind",["builtin","ops.Set","y.Set"],["outer",2]],["var",1],["binary","*",["field",["var",3],0],["field",["var",4],0]]]],[]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0) { tag.Keep(); f(p0) }
}

func translated3[P0, P1, P2, R0 interface{}](f func(p0 P0, p1 P1, p2 P2) R0, addresses ...interface{}) func(p0 P0, p1 P1, p2 P2) R0 {
	tag := _jit.NewTag(`[["func","","",5,null,null,[["temp",0,["closure",["func","","",0,[1,2,3],[[4,["outertype",0]]],[["if",["binary","!=",["var",3],["const",["outertype",0],"0","0"]],[["set",[["var",4]],[["var",1]]]],[["set",[["var",4]],[["binary","-",["var",2],["var",1]]]]]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0, p1 P1, p2 P2) R0 { tag.Keep(); return f(p0, p1, p2) }
}

func translated4[P0, P1, R0 interface{}](f func(p0 P0, p1 P1) R0, addresses ...interface{}) func(p0 P0, p1 P1) R0 {
	tag := _jit.NewTag(`[["func","","",4,null,null,[["temp",0,["closure",["func","","",0,[1,2],[[3,["outertype",0]]],[["if",["binary","!=",["var",2],["const",["outertype",0],"0","0"]],[["set",[["var",3]],[["var",2]]]],[["set",[["var",3]],[["var",1]]]]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0, p1 P1) R0 { tag.Keep(); return f(p0, p1) }
}

func translated5[P0 interface{}](f func(p0 P0), addresses ...interface{}) func(p0 P0) {
	tag := _jit.NewTag(`[["func","","",5,null,null,[["temp",0,["closure",["func","","",0,[1],null,[["call",2,["bind",["builtin","ops.At","dofs.At"],["outer",2]],["var",1]],["call",3,["bind",["builtin","ops.At","x.At"],["outer",1]],["conv",["int"],["field",["var",2],0]]],["call",4,["bind",["builtin","ops.Set","y.Set"],["outer",0]],["var",1],["field",["var",3],0]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0) { tag.Keep(); f(p0) }
}

func translated6[P0 interface{}](f func(p0 P0), addresses ...interface{}) func(p0 P0) {
	tag := _jit.NewTag(`[["func","","",5,null,null,[["temp",0,["closure",["func","","",0,[1],null,[["call",2,["bind",["builtin","ops.At","dofs.At"],["outer",1]],["var",1]],["call",3,["bind",["builtin","ops.At","y.At"],["outer",2]],["var",1]],["call",4,["bind",["builtin","ops.Set","x.Set"],["outer",0]],["conv",["int"],["field",["var",2],0]],["field",["var",3],0]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0) { tag.Keep(); f(p0) }
}

func translated7[P0 interface{}](f func(p0 P0), addresses ...interface{}) func(p0 P0) {
	tag := _jit.NewTag(`[["func","","",4,null,null,[["temp",0,["closure",["func","","",0,[1],null,[["call",2,["bind",["builtin","ops.At","own.At"],["outer",1]],["min",["max",["binary","-",["var",1],["outer",2]],["const",["int"],"0","0"]],["outer",3]]],["call",3,["bind",["builtin","ops.Set","starts.Set"],["outer",0]],["var",1],["field",["var",2],0]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0) { tag.Keep(); f(p0) }
}

func translated8[P0 interface{}](f func(p0 P0), addresses ...interface{}) func(p0 P0) {
	tag := _jit.NewTag(`[["func","","",4,null,null,[["temp",0,["closure",["func","","",0,[1],null,[["call",2,["bind",["builtin","ops.At","columns.At"],["outer",0]],["var",1]],["call",3,["bind",["builtin","ops.Set","columns.Set"],["outer",0]],["var",1],["binary","+",["field",["var",2],0],["conv",["int32"],["outer",1]]]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0) { tag.Keep(); f(p0) }
}
