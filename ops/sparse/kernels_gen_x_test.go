// Code generated from this package's kernels by Gopherlab's translator. DO NOT EDIT.

package sparse_test

import (
	_jit "github.com/gopherlab/gopherlab/kernels/jit"
)

func translated201[P0, P1, R0, R1 interface{}](f func(p0 P0, p1 P1) (R0, R1), addresses ...interface{}) func(p0 P0, p1 P1) (R0, R1) {
	tag := _jit.NewTag(`[["func","","",5,null,null,[["temp",0,["closure",["func","","",0,[1,2],[[3,["float64"]],[4,["float64"]]],[["set",[["var",3],["var",4]],[["binary","-",["var",2],["const",["float64"],"0.5","0"]],["binary","*",["const",["float64"],"3","0"],["var",1]]]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0, p1 P1) (R0, R1) { tag.Keep(); return f(p0, p1) }
}

func translated202[P0, P1, P2, R0 interface{}](f func(p0 P0, p1 P1, p2 P2) R0, addresses ...interface{}) func(p0 P0, p1 P1, p2 P2) R0 {
	tag := _jit.NewTag(`[["func","","",6,null,null,[["temp",0,["closure",["func","","",0,[1,2,3],[[4,["float64"]]],[["call",5,["bind",["builtin","ops.At","weights.At"],["outer",0]],["var",2]],["set",[["var",4]],[["binary","*",["binary","*",["var",3],["field",["var",5],0]],["conv",["float64"],["var",1]]]]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0, p1 P1, p2 P2) R0 { tag.Keep(); return f(p0, p1, p2) }
}
