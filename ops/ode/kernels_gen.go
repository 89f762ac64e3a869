// Code generated from this package's kernels by Gopherlab's translator. DO NOT EDIT.

package ode

import (
	_jit "github.com/gopherlab/gopherlab/kernels/jit"
)

func translated1[P0 interface{}](f func(p0 P0), addresses ...interface{}) func(p0 P0) {
	tag := _jit.NewTag(`[["func","","",10,null,null,[["temp",0,["closure",["func","","",0,[1],null,[["call",2,["bind",["builtin","ops.At","a.At"],["outer",2]],["var",1]],["call",3,["bind",["builtin","ops.At","b.At"],["outer",3]],["var",1]],["call",4,["bind",["builtin","ops.At","c.At"],["outer",4]],["var",1]],["call",5,["bind",["builtin","ops.At","d.At"],["outer",5]],["var",1]],["call",6,["bind",["builtin","ops.At","e.At"],["outer",6]],["var",1]],["call",7,["bind",["builtin","ops.At","f.At"],["outer",7]],["var",1]],["call",8,["bind",["builtin","ops.At","g.At"],["outer",8]],["var",1]],["call",9,["bind",["builtin","ops.Set","dst.Set"],["outer",0]],["var",1],["binary","+",["binary","*",["index",["outer",1],["const",["int"],"0","0"]],["field",["var",2],0]],["binary","+",["binary","+",["binary","+",["binary","+",["binary","+",["binary","*",["index",["outer",1],["const",["int"],"1","0"]],["field",["var",3],0]],["binary","*",["index",["outer",1],["const",["int"],"2","0"]],["field",["var",4],0]]],["binary","*",["index",["outer",1],["const",["int"],"3","0"]],["field",["var",5],0]]],["binary","*",["index",["outer",1],["const",["int"],"4","0"]],["field",["var",6],0]]],["binary","*",["index",["outer",1],["const",["int"],"5","0"]],["field",["var",7],0]]],["binary","*",["index",["outer",1],["const",["int"],"6","0"]],["field",["var",8],0]]]]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0) { tag.Keep(); f(p0) }
}

func translated2[P0, R0 interface{}](f func(p0 P0) R0, addresses ...interface{}) func(p0 P0) R0 {
	tag := _jit.NewTag(`[["func","","",10,null,null,[["temp",0,["closure",["func","","",0,[1],[[2,["array",2,["float64"]]]],[["call",3,["bind",["builtin","ops.At","z.At"],["outer",1]],["var",1]],["call",4,["outer",0],["field",["var",3],0]],["let",5,["field",["var",4],0]],["call",6,["bind",["builtin","ops.At","e.At"],["outer",2]],["var",1]],["call",7,["outer",0],["field",["var",6],0]],["call",8,["bind",["builtin","ops.At","y.At"],["outer",5]],["var",1]],["call",9,["outer",0],["field",["var",8],0]],["set",[["var",2]],[["compose",["array",2,["float64"]],[0,["binary","/",["field",["var",7],0],["binary","+",["outer",3],["binary","*",["outer",4],["max",["field",["var",9],0],["var",5]]]]]],[1,["var",5]]]]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0) R0 { tag.Keep(); return f(p0) }
}

func translated3[P0, R0 interface{}](f func(p0 P0) R0, addresses ...interface{}) func(p0 P0) R0 {
	tag := _jit.NewTag(`[["func","","",1,null,null,[["temp",0,["function","github.com/gopherlab/gopherlab/ops/ode.size32","866230cb"]]]],["func","github.com/gopherlab/gopherlab/ops/ode.size32","866230cb",3,[0],[[1,["float64"]]],[["call",2,["builtin","math.Abs",""],["conv",["float64"],["var",0]]],["set",[["var",1]],[["field",["var",2],0]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0) R0 { tag.Keep(); return f(p0) }
}

func translated4[P0, R0 interface{}](f func(p0 P0) R0, addresses ...interface{}) func(p0 P0) R0 {
	tag := _jit.NewTag(`[["func","","",1,null,null,[["temp",0,["function","github.com/gopherlab/gopherlab/ops/ode.size64","b2ce5124"]]]],["func","github.com/gopherlab/gopherlab/ops/ode.size64","b2ce5124",3,[0],[[1,["float64"]]],[["call",2,["builtin","math.Abs",""],["var",0]],["set",[["var",1]],[["field",["var",2],0]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0) R0 { tag.Keep(); return f(p0) }
}

func translated5[P0, R0 interface{}](f func(p0 P0) R0, addresses ...interface{}) func(p0 P0) R0 {
	tag := _jit.NewTag(`[["func","","",1,null,null,[["temp",0,["function","github.com/gopherlab/gopherlab/ops/ode.sizeComplex64","c3dbc7bd"]]]],["func","github.com/gopherlab/gopherlab/ops/ode.sizeComplex64","c3dbc7bd",3,[0],[[1,["float64"]]],[["call",2,["function","github.com/gopherlab/gopherlab/ops/ode.sizeComplex128","238ad556"],["conv",["complex128"],["var",0]]],["set",[["var",1]],[["field",["var",2],0]]]]],["func","github.com/gopherlab/gopherlab/ops/ode.sizeComplex128","238ad556",4,[0],[[1,["float64"]]],[["call",2,["builtin","math.Abs",""],["real",["var",0]]],["call",3,["builtin","math.Abs",""],["imag",["var",0]]],["set",[["var",1]],[["max",["field",["var",2],0],["field",["var",3],0]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0) R0 { tag.Keep(); return f(p0) }
}

func translated6[P0, R0 interface{}](f func(p0 P0) R0, addresses ...interface{}) func(p0 P0) R0 {
	tag := _jit.NewTag(`[["func","","",1,null,null,[["temp",0,["function","github.com/gopherlab/gopherlab/ops/ode.sizeComplex128","238ad556"]]]],["func","github.com/gopherlab/gopherlab/ops/ode.sizeComplex128","238ad556",4,[0],[[1,["float64"]]],[["call",2,["builtin","math.Abs",""],["real",["var",0]]],["call",3,["builtin","math.Abs",""],["imag",["var",0]]],["set",[["var",1]],[["max",["field",["var",2],0],["field",["var",3],0]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0) R0 { tag.Keep(); return f(p0) }
}
