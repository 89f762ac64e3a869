// Package fem has finite elements on triangles, quadrilaterals, tetrahedra and hexahedra.
//
// Make a [Mesh] with [ReadMesh], [Box], [SimplexBox] or [NewMesh], and a space on it with [NewH1],
// [NewVectorH1], [NewRT] or [NewL2]. [H1.SolvePoisson] and [RT.SolveDarcy] solve a whole problem. For an equation
// of your own, a space turns a weak form into an [Operator], and a load into a vector of dofs. Its Field turns
// dofs into something that can be measured, drawn and saved.
//
// A space keeps its vectors and operators on the device that was the default when it was made.
// Meshes and fields are on the host, in float64. Nothing changes once it is made, so all of it can
// be shared between goroutines. Your functions are called only before the call that takes them returns: a
// form, coefficient or load that is a kernel on the space's device, and all others from the calling goroutine.
// Sums have the same bits on any number of cores.
package fem
