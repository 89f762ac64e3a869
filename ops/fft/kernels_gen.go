// Code generated from this package's kernels by Gopherlab's translator. DO NOT EDIT.

package fft

import (
	_jit "github.com/gopherlab/gopherlab/kernels/jit"
)

func translated1[P0, P1, P2 interface{}](f func(p0 P0, p1 P1, p2 P2), addresses ...interface{}) func(p0 P0, p1 P1, p2 P2) {
	tag := _jit.NewTag(`[["func","","",14,null,null,[["temp",0,["closure",["func","","",0,[1,2,3],null,[["let",4,["binary","+",["binary","*",["var",1],["outer",0]],["binary","*",["binary","+",["outer",0],["const",["int"],"1","0"]],["binary","+",["var",2],["binary","*",["outer",1],["var",3]]]]]],["let",5,["binary","+",["binary","*",["var",1],["outer",0]],["binary","*",["binary","+",["outer",0],["const",["int"],"1","0"]],["binary","+",["binary","%",["binary","-",["outer",1],["var",2]],["outer",1]],["binary","*",["outer",1],["binary","%",["binary","-",["outer",2],["var",3]],["outer",2]]]]]]],["if",["binary","<=",["var",4],["var",5]],[["call",6,["bind",["builtin","ops.At","x.At"],["outer",3]],["var",4]],["call",7,["bind",["builtin","ops.At","x.At"],["outer",3]],["var",5]],["let",8,["conv",["complex128"],["field",["var",6],0]]],["let",9,["conv",["complex128"],["field",["var",7],0]]],["let",10,["binary","/",["binary","+",["real",["var",8]],["real",["var",9]]],["const",["float64"],"2","0"]]],["let",11,["binary","/",["binary","-",["imag",["var",8]],["imag",["var",9]]],["const",["float64"],"2","0"]]],["call",12,["bind",["builtin","ops.Set","x.Set"],["outer",3]],["var",4],["conv",["outertype",4],["complex",["var",10],["var",11]]]],["call",13,["bind",["builtin","ops.Set","x.Set"],["outer",3]],["var",5],["conv",["outertype",4],["complex",["var",10],["unary","-",["var",11]]]]]],[]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0, p1 P1, p2 P2) { tag.Keep(); f(p0, p1, p2) }
}
