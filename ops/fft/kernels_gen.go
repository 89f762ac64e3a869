// Code generated from this package's kernels by Gopherlab's translator. DO NOT EDIT.

package fft

import (
	_jit "github.com/gopherlab/gopherlab/kernels/jit"
)

func translated1[P0 interface{}](f func(p0 P0), addresses ...interface{}) func(p0 P0) {
	tag := _jit.NewTag(`[["func","","",13,null,null,[["temp",0,["closure",["func","","",0,[1],null,[["call",2,["bind",["builtin","ops.At","x.At"],["outer",0]],["var",1]],["let",3,["conv",["complex128"],["field",["var",2],0]]],["let",4,["real",["var",3]]],["let",5,["imag",["var",3]]],["let",6,["binary","%",["var",1],["outer",1]]],["let",7,["binary","==",["var",6],["const",["int"],"0","0"]]],["if",["var",7],null,[["set",[["var",7]],[["binary","==",["binary","*",["const",["int"],"2","0"],["var",6]],["outer",2]]]]]],["if",["var",7],[["let",8,["binary","%",["binary","/",["var",1],["outer",1]],["outer",3]]],["let",9,["binary","/",["binary","/",["var",1],["outer",1]],["outer",3]]],["call",10,["bind",["builtin","ops.At","x.At"],["outer",0]],["binary","+",["var",6],["binary","*",["outer",1],["binary","+",["binary","%",["binary","-",["outer",3],["var",8]],["outer",3]],["binary","*",["outer",3],["binary","%",["binary","-",["outer",4],["var",9]],["outer",4]]]]]]],["let",11,["conv",["complex128"],["field",["var",10],0]]],["set",[["var",4],["var",5]],[["binary","/",["binary","+",["var",4],["real",["var",11]]],["const",["float64"],"2","0"]],["binary","/",["binary","-",["var",5],["imag",["var",11]]],["const",["float64"],"2","0"]]]]],[]],["call",12,["bind",["builtin","ops.Set","out.Set"],["outer",5]],["var",1],["conv",["outertype",7],["complex",["binary","*",["outer",6],["var",4]],["binary","*",["outer",6],["var",5]]]]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0) { tag.Keep(); f(p0) }
}
