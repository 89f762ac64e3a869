// Code generated from this package's kernels by Gopherlab's translator. DO NOT EDIT.

package basis

import (
	_jit "github.com/gopherlab/gopherlab/kernels/jit"
)

func translated1[P0, P1 interface{}](f func(p0 P0, p1 P1), addresses ...interface{}) func(p0 P0, p1 P1) {
	tag := _jit.NewTag(`[["func","","",15,null,null,[["temp",0,["closure",["func","","",0,[1,2],null,[["call",3,["bind",["builtin","github.com/gopherlab/gopherlab/internal/device.Array.Data",""],["outer",1]]],["call",4,["bind",["builtin","github.com/gopherlab/gopherlab/internal/device.Array.Data",""],["outer",2]]],["call",5,["bind",["builtin","github.com/gopherlab/gopherlab/internal/device.Array.Data",""],["outer",3]]],["let",6,["field",["var",3],0]],["let",7,["field",["var",4],0]],["let",8,["field",["var",5],0]],["let",9,["var",1]],["loop",1,[9],true,[],["binary","<",["var",9],["var",2]],[["block",2,[["let",10,["index",["var",6],["var",9]]],["temp",11,["var",8]],["temp",12,["len",["var",11]]],["let",13,["zero",["int"]]],["loop",3,null,true,[],["binary","<",["var",13],["var",12]],[["block",4,[["let",14,["var",13]],["set",[["var",10]],[["binary","+",["var",10],["binary","*",["index",["var",8],["var",14]],["index",["var",7],["binary","+",["binary","*",["var",14],["len",["var",6]]],["var",9]]]]]]]]]],[["set",[["var",13]],[["binary","+",["var",13],["const",["int"],"1","0"]]]]]],["set",[["index",["var",6],["var",9]]],[["var",10]]]]]],[["set",[["var",9]],[["binary","+",["var",9],["const",["int"],"1","0"]]]]]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0, p1 P1) { tag.Keep(); f(p0, p1) }
}
