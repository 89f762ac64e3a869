// Package fem has H(div) finite elements on quadrilaterals and hexahedra: enough to go from a mesh
// to a convergence table.
//
// Make a [Mesh] with [Box] or [ReadMesh], and a space on it with [NewRT]. A space turns Go
// functions into vectors of dofs ([RT.Project], [RT.Load]) and forms into matrix-free operators for
// package solve ([RT.Mass], [RT.GradDiv]). [RT.Field] turns dofs into a field that can be measured,
// drawn and saved.
//
// A space keeps its vectors and operators on the device that was the default when it was made.
// Meshes and fields are on the host, in float64. Nothing changes once it is made, so all of it can
// be shared between goroutines. Your functions are called only from the calling goroutine, and only
// before the call that takes them returns. Sums have the same bits on any number of cores.
package fem
