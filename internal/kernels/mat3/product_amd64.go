package mat3

import "golang.org/x/sys/cpu"

var useAVX = cpu.X86.HasAVX

// The functions with a count n take at least one matrix.

//go:noescape
func productsAVX(c, a, b *Wide, n int, form Form)

//go:noescape
func addStaplesAVX(sum *Wide, m *[6]*Wide)

//go:noescape
func closedAVX(sides *[4]*Wide) float64

//go:noescape
func blocksAVX(w *Mat2[complex128], ai, aj, bi, bj *[3]complex128, n int)

//go:noescape
func mixRowsAVX(ai, aj *[3]complex128, w *Mat2[complex128], n int)

//go:noescape
func widenAVX(w *Wide, a *Mat[complex64])
