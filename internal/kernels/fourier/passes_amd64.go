package fourier

import "golang.org/x/sys/cpu"

// hasFast says whether the loops below can run. They give the values of the portable ones.
var hasFast = cpu.X86.HasAVX2

var fastPasses = [fastRadix + 1]fastPass{2: pass2, 3: pass3, 4: pass4, 5: pass5}

func pass2(y, x, twiddles *complex128, factors *factors, m, s int)
func pass3(y, x, twiddles *complex128, factors *factors, m, s int)
func pass4(y, x, twiddles *complex128, factors *factors, m, s int)
func pass5(y, x, twiddles *complex128, factors *factors, m, s int)

// firstPass4 is pass4 for one sequence and an even m.
func firstPass4(y, x, twiddles *complex128, factors *factors, m int)

// untangleFast does so many pairs of entries, the first of which is combined with the one that lies apart from it.
func untangleFast(dst, x, w *complex128, apart, pairs int, scale, sign float64)
