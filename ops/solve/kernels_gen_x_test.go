// Code generated from this package's kernels by Gopherlab's translator. DO NOT EDIT.

package solve_test

import (
	_jit "github.com/gopherlab/gopherlab/kernels/jit"
)

func translated201[P0, P1, P2, R0 interface{}](f func(p0 P0, p1 P1, p2 P2) R0, addresses ...interface{}) func(p0 P0, p1 P1, p2 P2) R0 {
	tag := _jit.NewTag(`[["func","","",18,null,null,[["temp",0,["closure",["func","","",0,[1,2,3],[[4,["outertype",0]]],[["call",5,["bind",["builtin","ops.At","x.At"],["var",1]],["var",2],["var",3]],["let",6,["binary","*",["binary","+",["const",["outertype",0],"4","0"],["outer",1]],["field",["var",5],0]]],["temp",7,["compose",["array",4,["array",2,["int"]]],[0,["compose",["array",2,["int"]],[0,["const",["int"],"-1","0"]],[1,["const",["int"],"0","0"]]]],[1,["compose",["array",2,["int"]],[0,["const",["int"],"1","0"]],[1,["const",["int"],"0","0"]]]],[2,["compose",["array",2,["int"]],[0,["const",["int"],"0","0"]],[1,["const",["int"],"-1","0"]]]],[3,["compose",["array",2,["int"]],[0,["const",["int"],"0","0"]],[1,["const",["int"],"1","0"]]]]]],["temp",8,["len",["var",7]]],["let",9,["zero",["int"]]],["loop",1,null,true,[],["binary","<",["var",9],["var",8]],[["block",2,[["let",10,["var",9]],["let",11,["index",["var",7],["var",9]]],["let",12,["binary","+",["var",2],["index",["var",11],["const",["int"],"0","0"]]]],["let",13,["binary","+",["var",3],["index",["var",11],["const",["int"],"1","0"]]]],["let",14,["binary",">=",["var",12],["const",["int"],"0","0"]]],["if",["var",14],[["set",[["var",14]],[["binary","<",["var",12],["outer",2]]]]],null],["let",15,["var",14]],["if",["var",15],[["set",[["var",15]],[["binary",">=",["var",13],["const",["int"],"0","0"]]]]],null],["let",16,["var",15]],["if",["var",16],[["set",[["var",16]],[["binary","<",["var",13],["outer",3]]]]],null],["if",["var",16],[["call",17,["bind",["builtin","ops.At","x.At"],["var",1]],["var",12],["var",13]],["set",[["var",6]],[["binary","-",["var",6],["field",["var",17],0]]]]],[]]]]],[["set",[["var",9]],[["binary","+",["var",9],["const",["int"],"1","0"]]]]]],["set",[["var",4]],[["var",6]]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0, p1 P1, p2 P2) R0 { tag.Keep(); return f(p0, p1, p2) }
}

func translated202[P0, P1, P2, P3, R0 interface{}](f func(p0 P0, p1 P1, p2 P2, p3 P3) R0, addresses ...interface{}) func(p0 P0, p1 P1, p2 P2, p3 P3) R0 {
	tag := _jit.NewTag(`[["func","","",14,null,null,[["temp",0,["closure",["func","","",0,[1,2,3,4],[[5,["float64"]]],[["call",6,["bind",["builtin","ops.At","w.At"],["outer",0]],["var",2],["var",3],["var",4]],["call",7,["bind",["builtin","ops.At","x.At"],["var",1]],["var",2],["var",3],["var",4]],["call",8,["bind",["builtin","ops.Wrap","x.Wrap"],["var",1]],["binary","-",["var",2],["const",["int"],"1","0"]],["var",3],["var",4]],["call",9,["bind",["builtin","ops.Wrap","x.Wrap"],["var",1]],["binary","+",["var",2],["const",["int"],"1","0"]],["var",3],["var",4]],["call",10,["bind",["builtin","ops.Wrap","x.Wrap"],["var",1]],["var",2],["binary","-",["var",3],["const",["int"],"1","0"]],["var",4]],["call",11,["bind",["builtin","ops.Wrap","x.Wrap"],["var",1]],["var",2],["binary","+",["binary","+",["var",3],["const",["int"],"1","0"]],["const",["int"],"15","0"]],["var",4]],["call",12,["bind",["builtin","ops.Wrap","x.Wrap"],["var",1]],["var",2],["var",3],["binary","-",["var",4],["const",["int"],"1","0"]]],["call",13,["bind",["builtin","ops.Wrap","x.Wrap"],["var",1]],["var",2],["var",3],["binary","+",["var",4],["const",["int"],"1","0"]]],["set",[["var",5]],[["binary","-",["binary","-",["binary","-",["binary","-",["binary","-",["binary","-",["binary","*",["binary","+",["const",["float64"],"6","0"],["field",["var",6],0]],["field",["var",7],0]],["field",["var",8],0]],["field",["var",9],0]],["field",["var",10],0]],["field",["var",11],0]],["field",["var",12],0]],["field",["var",13],0]]]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0, p1 P1, p2 P2, p3 P3) R0 { tag.Keep(); return f(p0, p1, p2, p3) }
}

func translated203[P0, P1, R0 interface{}](f func(p0 P0, p1 P1) R0, addresses ...interface{}) func(p0 P0, p1 P1) R0 {
	tag := _jit.NewTag(`[["func","","",7,null,null,[["temp",0,["closure",["func","","",0,[1,2],[[3,["float64"]]],[["call",4,["bind",["builtin","ops.Set","seen.Set"],["outer",0]],["var",2],["const",["float64"],"1","0"]],["call",5,["bind",["builtin","ops.At","weight.At"],["outer",1]],["var",2]],["call",6,["bind",["builtin","ops.At","x.At"],["var",1]],["var",2]],["set",[["var",3]],[["binary","*",["field",["var",5],0],["field",["var",6],0]]]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0, p1 P1) R0 { tag.Keep(); return f(p0, p1) }
}

func translated204[P0, P1, R0 interface{}](f func(p0 P0, p1 P1) R0, addresses ...interface{}) func(p0 P0, p1 P1) R0 {
	tag := _jit.NewTag(`[["func","","",6,null,null,[["temp",0,["closure",["func","","",0,[1,2],[[3,["float64"]]],[["call",4,["bind",["builtin","ops.At","x.At"],["var",1]],["var",2]],["call",5,["bind",["builtin","ops.At","x.At"],["var",1]],["binary","+",["var",2],["const",["int"],"1","0"]]],["set",[["var",3]],[["binary","-",["binary","*",["const",["float64"],"2","0"],["field",["var",4],0]],["field",["var",5],0]]]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0, p1 P1) R0 { tag.Keep(); return f(p0, p1) }
}
