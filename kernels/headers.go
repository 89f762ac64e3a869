// Package kernels is what users' own kernels are built with: package jit below it runs those in Go,
// and the folder include has the headers for those in CUDA C++.
package kernels

import "embed"

// Headers holds the folder include.
//
//go:embed include
var Headers embed.FS
