// Package sparse has sparse matrices on either device, and the ways to get them
// in and out.
//
// A [Matrix] comes from a [Builder] or a [Stencil], from arrays ([FromTriplets], [FromCSR], [FromLDU]), from
// gonum ([FromGonum]), from a file ([ReadMatrix]) or from a generator such as
// [Poisson3D]. It is made on the default device, and its entries never change,
// so any number of goroutines may use it; [Axpby] and [Mul] make new ones.
// Indices count from 0 everywhere but inside Matrix Market files.
//
// Data that is not valid gives an error that says where; misuse, such as a
// negative grid size, panics.
package sparse
