//go:build !amd64

package mat3

const useAVX = false

// These are never called.

func productsAVX(_, _, _ *Wide, _ int, _ Form)                        {}
func addStaplesAVX(*Wide, *[6]*Wide)                                  {}
func closedAVX(*[4]*Wide) float64                                     { return 0 }
func blocksAVX(_ *Mat2[complex128], _, _, _, _ *[3]complex128, _ int) {}
func mixRowsAVX(_, _ *[3]complex128, _ *Mat2[complex128], _ int)      {}
func widenAVX(*Wide, *Mat[complex64])                                 {}
