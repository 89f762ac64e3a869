// Package gopherlab carries the library's source code inside the gopherlab
// command, which builds the notebook's worker and its cells from it. The
// library itself starts at package ops.
package gopherlab

import "embed"

// Source is the part of this module that cells can import, and the code that
// builds them, so that its hash changes whenever their cache has to.
//
//go:embed go.mod go.sum cuda internal kernels ops plots kernel/cellrt kernel/commands kernel/display kernel/program
var Source embed.FS
