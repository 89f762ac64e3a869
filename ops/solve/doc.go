// Package solve solves linear systems A·x = b. [Solve] chooses the method; [CG], [MINRES],
// [BiCGStab] and [GMRES] are the Krylov methods, and [Build] makes preconditioners and
// direct factors. [Newton] solves nonlinear systems, and [Eigen] finds eigenvalues. Each works
// on either device and in all four scalar types, on a sparse matrix or any other [Operator].
//
// x is the guess and the answer. The zero [Options] work. A [Result] is always
// returned, and the error is nil exactly if it has converged, which means that
// the true residual b − A·x, and not only the method's estimate of it, meets
// the tolerance. Otherwise the error names the cause and x is no worse than the guess.
//
// Vectors of the wrong length or on another device panic.
package solve
