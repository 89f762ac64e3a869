// Code generated from this package's kernels by Gopherlab's translator. DO NOT EDIT.

package solve

import (
	_jit "github.com/gopherlab/gopherlab/kernels/jit"
)

func translated1[P0 interface{}](f func(p0 P0), addresses ...interface{}) func(p0 P0) {
	tag := _jit.NewTag(`[["func","","",4,null,null,[["temp",0,["closure",["func","","",0,[1],null,[["call",2,["outer",1],["outer",2],["var",1]],["call",3,["bind",["builtin","ops.Set","y.Set"],["outer",0]],["var",1],["field",["var",2],0]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0) { tag.Keep(); f(p0) }
}

func translated2[P0, P1 interface{}](f func(p0 P0, p1 P1), addresses ...interface{}) func(p0 P0, p1 P1) {
	tag := _jit.NewTag(`[["func","","",5,null,null,[["temp",0,["closure",["func","","",0,[1,2],null,[["call",3,["outer",1],["outer",2],["var",1],["var",2]],["call",4,["bind",["builtin","ops.Set","y.Set"],["outer",0]],["var",1],["var",2],["field",["var",3],0]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0, p1 P1) { tag.Keep(); f(p0, p1) }
}

func translated3[P0, P1, P2 interface{}](f func(p0 P0, p1 P1, p2 P2), addresses ...interface{}) func(p0 P0, p1 P1, p2 P2) {
	tag := _jit.NewTag(`[["func","","",6,null,null,[["temp",0,["closure",["func","","",0,[1,2,3],null,[["call",4,["outer",1],["outer",2],["var",1],["var",2],["var",3]],["call",5,["bind",["builtin","ops.Set","y.Set"],["outer",0]],["var",1],["var",2],["var",3],["field",["var",4],0]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0, p1 P1, p2 P2) { tag.Keep(); f(p0, p1, p2) }
}
