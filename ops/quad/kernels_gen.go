// Code generated from this package's kernels by Gopherlab's translator. DO NOT EDIT.

package quad

import (
	_jit "github.com/gopherlab/gopherlab/kernels/jit"
)

func translated1[P0, R0 interface{}](f func(p0 P0) R0, addresses ...interface{}) func(p0 P0) R0 {
	tag := _jit.NewTag(`[["func","","",4,null,null,[["temp",0,["closure",["func","","",0,[1],[[2,["float64"]]],[["call",3,["outer",0],["var",1]],["set",[["var",2]],[["field",["var",3],0]]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0) R0 { tag.Keep(); return f(p0) }
}

func translated2[P0, R0 interface{}](f func(p0 P0) R0, addresses ...interface{}) func(p0 P0) R0 {
	tag := _jit.NewTag(`[["func","","",6,null,null,[["temp",0,["closure",["func","","",0,[1],[[2,["array",3,["float64"]]]],[["call",3,["outer",0],["var",1]],["let",4,["binary","-",["field",["var",3],0],["outer",1]]],["let",5,["binary","*",["binary","*",["outer",2],["var",4]],["binary","*",["outer",2],["var",4]]]],["set",[["var",2]],[["compose",["array",3,["float64"]],[0,["var",4]],[1,["var",5]],[2,["binary","*",["var",5],["var",5]]]]]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0) R0 { tag.Keep(); return f(p0) }
}
