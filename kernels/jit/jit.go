// Package jit runs kernels that are written in Go, on a GPU or as vector code on the CPU.
// Programs use it through ops.For and its kin; what they build calls [Define] and makes tags.
//
// A kernel takes three steps. When its program is built, package translate writes
// each function as forms, and marks each function value with them. At its first
// launch, package expand inlines all calls and finds what is read from the host.
// Then package cpu or gpu writes the result as C or CUDA C++, which is compiled once
// and kept on disk. Later launches only read the captured values again.
package jit

import "github.com/gopherlab/gopherlab/kernels/jit/internal/expand"

// A Tag holds the translation of a function value, in a closure around it.
type Tag struct{ tag expand.Tag }

// Addresses are pointers to the variables that a translation captures.
type Addresses = []any

// NewTag returns the tag for a translation. addresses, unless it is nil, is called at each launch.
func NewTag(code string, addresses func() Addresses) Tag {
	return Tag{expand.Tag{Magic: expand.Magic, Code: code, Addresses: addresses}}
}

// Keep does nothing. A closure that calls it before anything else has the tag where a launch looks for it.
func (Tag) Keep() {}

// Define makes a translation the latest definition of the function that has a key.
// It has a result so that it can run among the initializers of a package's variables.
func Define(key, code string, addresses func() Addresses) struct{} {
	expand.Define(key, NewTag(code, addresses).tag)
	return struct{}{}
}
