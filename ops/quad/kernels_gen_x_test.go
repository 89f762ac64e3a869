// Code generated from this package's kernels by Gopherlab's translator. DO NOT EDIT.

package quad_test

import (
	_jit "github.com/gopherlab/gopherlab/kernels/jit"
)

func translated201[P0, R0 interface{}](f func(p0 P0) R0, addresses ...interface{}) func(p0 P0) R0 {
	tag := _jit.NewTag(`[["refused","","a kernel cannot use quad_test.gaussian, since it needs gaussian, which has no source in portable Go: compute that before the kernel, or write the formula out"]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0) R0 { tag.Keep(); return f(p0) }
}

func translated202[P0, R0 interface{}](f func(p0 P0) R0, addresses ...interface{}) func(p0 P0) R0 {
	tag := _jit.NewTag(`[["func","","",3,null,null,[["temp",0,["closure",["func","","",0,[1],[[2,["float64"]]],[["if",["binary","<",["binary","+",["binary","+",["binary","*",["index",["var",1],["const",["int"],"0","0"]],["index",["var",1],["const",["int"],"0","0"]]],["binary","*",["index",["var",1],["const",["int"],"1","0"]],["index",["var",1],["const",["int"],"1","0"]]]],["binary","*",["index",["var",1],["const",["int"],"2","0"]],["index",["var",1],["const",["int"],"2","0"]]]],["const",["float64"],"1","0"]],[["set",[["var",2]],[["const",["float64"],"1","0"]]]],[["set",[["var",2]],[["const",["float64"],"0","0"]]]]]]]]]]]]`, func() _jit.Addresses { return addresses })
	return func(p0 P0) R0 { tag.Keep(); return f(p0) }
}
