// Code generated from this package's kernels by Gopherlab's translator. DO NOT EDIT.

package ops_test

import (
	_jit "github.com/gopherlab/gopherlab/kernels/jit"
)

func translated201[P0, R0 interface{}](f func(p0 P0) R0, addresses ...interface{}) func(p0 P0) R0 {
	tag := _jit.NewTag(`[["func","","",3,null,null,[["temp",0,["closure",["func","","",0,[1],[[2,["int"]]],[["set",[["var",2]],[["conv",["int"],["field",["var",1],0]]]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0) R0 { tag.Keep(); return f(p0) }
}

func translated202[P0, R0 interface{}](f func(p0 P0) R0, addresses ...interface{}) func(p0 P0) R0 {
	tag := _jit.NewTag(`[["func","","",4,null,null,[["temp",0,["closure",["func","","",0,[1],[[2,["struct",["float64"],["float64"]]]],[["call",3,["bind",["builtin","ops.At","particles.At"],["outer",0]],["var",1]],["set",[["var",2]],[["field",["var",3],0]]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0) R0 { tag.Keep(); return f(p0) }
}
