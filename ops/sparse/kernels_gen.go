// Code generated from this package's kernels by Gopherlab's translator. DO NOT EDIT.

package sparse

import (
	_jit "github.com/gopherlab/gopherlab/kernels/jit"
)

func translated1[P0, P1, P2, R0, R1, R2 interface{}](f func(p0 P0, p1 P1, p2 P2) (R0, R1, R2), addresses ...interface{}) func(p0 P0, p1 P1, p2 P2) (R0, R1, R2) {
	tag := _jit.NewTag(`[["func","","",8,null,null,[["temp",0,["closure",["func","","",0,[1,2,3],[[4,["float64"]],[5,["float64"]],[6,["float64"]]],[["call",7,["outer",0],["var",1],["var",2]],["set",[["var",4],["var",5],["var",6]],[["field",["var",7],0],["const",["float64"],"0","0"],["const",["float64"],"0","0"]]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0, p1 P1, p2 P2) (R0, R1, R2) { tag.Keep(); return f(p0, p1, p2) }
}

func translated2[P0, P1, P2, R0, R1, R2 interface{}](f func(p0 P0, p1 P1, p2 P2) (R0, R1, R2), addresses ...interface{}) func(p0 P0, p1 P1, p2 P2) (R0, R1, R2) {
	tag := _jit.NewTag(`[["func","","",8,null,null,[["temp",0,["closure",["func","","",0,[1,2,3],[[4,["float64"]],[5,["float64"]],[6,["float64"]]],[["call",7,["outer",0],["var",1],["var",2],["var",3]],["set",[["var",4],["var",5],["var",6]],[["field",["var",7],0],["const",["float64"],"0","0"],["const",["float64"],"0","0"]]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0, p1 P1, p2 P2) (R0, R1, R2) { tag.Keep(); return f(p0, p1, p2) }
}

func translated3[P0, P1, P2, R0, R1, R2 interface{}](f func(p0 P0, p1 P1, p2 P2) (R0, R1, R2), addresses ...interface{}) func(p0 P0, p1 P1, p2 P2) (R0, R1, R2) {
	tag := _jit.NewTag(`[["func","","",8,null,null,[["temp",0,["closure",["func","","",0,[1,2,3],[[4,["float64"]],[5,["float64"]],[6,["float64"]]],[["call",7,["outer",0],["var",1],["var",2]],["set",[["var",4],["var",5]],[["field",["var",7],0],["field",["var",7],1]]],["set",[["var",4],["var",5],["var",6]],[["var",4],["var",5],["const",["float64"],"0","0"]]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0, p1 P1, p2 P2) (R0, R1, R2) { tag.Keep(); return f(p0, p1, p2) }
}

func translated4[P0, P1, P2 interface{}](f func(p0 P0, p1 P1, p2 P2), addresses ...interface{}) func(p0 P0, p1 P1, p2 P2) {
	tag := _jit.NewTag(`[["func","","",17,null,null,[["temp",0,["closure",["func","","",0,[1,2,3],null,[["call",4,["bind",["function","github.com/gopherlab/gopherlab/ops/sparse.problem.coordinate","34240bb2"],["outer",1]],["var",1]],["call",5,["bind",["function","github.com/gopherlab/gopherlab/ops/sparse.problem.coordinate","34240bb2"],["outer",1]],["var",2]],["call",6,["bind",["function","github.com/gopherlab/gopherlab/ops/sparse.problem.coordinate","34240bb2"],["outer",1]],["var",3]],["call",7,["outer",0],["field",["var",4],0],["field",["var",5],0],["field",["var",6],0]],["let",8,["field",["var",7],0]],["let",9,["field",["var",7],1]],["let",10,["field",["var",7],2]],["temp",11,["compose",["array",3,["float64"]],[0,["var",8]],[1,["var",9]],[2,["var",10]]]],["temp",12,["len",["var",11]]],["let",13,["zero",["int"]]],["loop",1,null,true,[],["binary","<",["var",13],["var",12]],[["block",2,[["let",14,["var",13]],["let",15,["index",["var",11],["var",13]]],["if",["binary","<",["var",14],["outer",2]],[["call",16,["bind",["builtin","ops.Set","values.Set"],["outer",3]],["binary","+",["binary","*",["binary","+",["binary","*",["binary","+",["binary","*",["var",3],["field",["field",["outer",1],0],1]],["var",2]],["field",["field",["outer",1],0],1]],["var",1]],["outer",2]],["var",14]],["var",15]]],[]]]]],[["set",[["var",13]],[["binary","+",["var",13],["const",["int"],"1","0"]]]]]]]]]]]],["func","github.com/gopherlab/gopherlab/ops/sparse.problem.coordinate","34240bb2",3,[0,1],[[2,["float64"]]],[["set",[["var",2]],[["binary","/",["conv",["float64"],["binary","+",["var",1],["const",["int"],"1","0"]]],["conv",["float64"],["binary","+",["field",["field",["var",0],0],1],["const",["int"],"1","0"]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0, p1 P1, p2 P2) { tag.Keep(); f(p0, p1, p2) }
}

func translated5[P0 interface{}](f func(p0 P0), addresses ...interface{}) func(p0 P0) {
	tag := _jit.NewTag(`[["func","","",9,null,null,[["temp",0,["closure",["func","","",0,[1],null,[["call",2,["bind",["builtin","ops.At","ptr.At"],["outer",0]],["var",1]],["let",3,["conv",["int"],["field",["var",2],0]]],["loop",1,[3],false,[["call",4,["bind",["builtin","ops.At","ptr.At"],["outer",0]],["binary","+",["var",1],["const",["int"],"1","0"]]]],["binary","<",["var",3],["conv",["int"],["field",["var",4],0]]],[["block",2,[["call",5,["bind",["builtin","ops.At","col.At"],["outer",3]],["var",3]],["call",6,["bind",["builtin","ops.At","val.At"],["outer",1]],["var",3]],["call",7,["outer",2],["var",1],["conv",["int"],["field",["var",5],0]],["field",["var",6],0]],["call",8,["bind",["builtin","ops.Set","val.Set"],["outer",1]],["var",3],["field",["var",7],0]]]]],[["set",[["var",3]],[["binary","+",["var",3],["const",["int"],"1","0"]]]]]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0) { tag.Keep(); f(p0) }
}
