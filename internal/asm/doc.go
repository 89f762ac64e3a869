// Package asm has the programs that write the library's assembly, which make generate runs.
// It is a module of its own, so that users' builds do not depend on avo.
package asm

//go:generate go run ./fourier
//go:generate go run ./goroutine
//go:generate go run ./philox
//go:generate go run ./simd
//go:generate go run ./spalg
//go:generate go run ./spmv
//go:generate go run ./tensor
