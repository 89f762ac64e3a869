// Code generated from this package's kernels by Gopherlab's translator. DO NOT EDIT.

package fit_test

import (
	_jit "github.com/gopherlab/gopherlab/kernels/jit"
)

func translated201[P0, P1, R0 interface{}](f func(p0 P0, p1 P1) R0, addresses ...interface{}) func(p0 P0, p1 P1) R0 {
	tag := _jit.NewTag(`[["func","","",5,null,null,[["temp",0,["closure",["func","","",0,[1,2],[[3,["float64"]]],[["call",4,["builtin","math.Exp",""],["binary","/",["unary","-",["var",1]],["index",["var",2],["const",["int"],"1","0"]]]],["set",[["var",3]],[["binary","*",["index",["var",2],["const",["int"],"0","0"]],["field",["var",4],0]]]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0, p1 P1) R0 { tag.Keep(); return f(p0, p1) }
}

func translated202[P0, P1, R0 interface{}](f func(p0 P0, p1 P1) R0, addresses ...interface{}) func(p0 P0, p1 P1) R0 {
	tag := _jit.NewTag(`[["func","","",5,null,null,[["temp",0,["closure",["func","","",0,[1,2],[[3,["float64"]]],[["call",4,["bind",["builtin","ops.At","shape.At"],["outer",0]],["conv",["int"],["var",1]]],["set",[["var",3]],[["binary","*",["index",["var",2],["const",["int"],"0","0"]],["field",["var",4],0]]]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0, p1 P1) R0 { tag.Keep(); return f(p0, p1) }
}
