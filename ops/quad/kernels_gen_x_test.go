// Code generated from this package's kernels by Gopherlab's translator. DO NOT EDIT.

package quad_test

import (
	_jit "github.com/gopherlab/gopherlab/kernels/jit"
)

func translated201[P0, R0 interface{}](f func(p0 P0) R0, addresses ...interface{}) func(p0 P0) R0 {
	tag := _jit.NewTag(`[["func","","",10,null,null,[["temp",0,["closure",["func","","",0,[1],[[2,["float64"]]],[["let",3,["const",["float64"],"0","0"]],["temp",4,["var",1]],["temp",5,["len",["var",4]]],["let",6,["zero",["int"]]],["loop",1,null,true,[],["binary","<",["var",6],["var",5]],[["block",2,[["let",7,["var",6]],["let",8,["index",["var",4],["var",6]]],["set",[["var",3]],[["binary","+",["var",3],["binary","*",["var",8],["var",8]]]]]]]],[["set",[["var",6]],[["binary","+",["var",6],["const",["int"],"1","0"]]]]]],["call",9,["builtin","math.Exp",""],["unary","-",["var",3]]],["set",[["var",2]],[["field",["var",9],0]]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0) R0 { tag.Keep(); return f(p0) }
}

func translated202[P0, R0 interface{}](f func(p0 P0) R0, addresses ...interface{}) func(p0 P0) R0 {
	tag := _jit.NewTag(`[["func","","",3,null,null,[["temp",0,["closure",["func","","",0,[1],[[2,["float64"]]],[["if",["binary","<",["binary","+",["binary","+",["binary","*",["index",["var",1],["const",["int"],"0","0"]],["index",["var",1],["const",["int"],"0","0"]]],["binary","*",["index",["var",1],["const",["int"],"1","0"]],["index",["var",1],["const",["int"],"1","0"]]]],["binary","*",["index",["var",1],["const",["int"],"2","0"]],["index",["var",1],["const",["int"],"2","0"]]]],["const",["float64"],"1","0"]],[["set",[["var",2]],[["const",["float64"],"1","0"]]]],[["set",[["var",2]],[["const",["float64"],"0","0"]]]]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0) R0 { tag.Keep(); return f(p0) }
}
