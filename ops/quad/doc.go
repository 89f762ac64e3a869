// Package quad has integrals: [Adaptive] in one dimension, and [Tensor], [Sobol] and [MonteCarlo] in
// many, on the CPU or a GPU.
//
// It also evaluates Raviart–Thomas (RT) and scalar L2 fields at the tensor-product points of
// quadrilaterals and hexahedra. For that, start with [NewRT].
// An interpolator belongs to no device: it works where its arguments are, for
// as many elements as they hold. Each method returns its destination, and allocates one when given
// nil. Arguments of the wrong length, on different devices, or overlapping the destination panic.
//
// Arrays are laid out as in MFEM. Below, the first index runs fastest, e is the element, q stands
// for (qx, qy, qz), and 2D drops the z index. The reference element is [0, 1]^dim.
//
//	x(ix, iy, iz, c, e)  RT dofs: component c has order+2 Gauss–Lobatto nodes along axis c, and
//	                     order+1 Gauss–Legendre nodes along the others
//	x(ix, iy, iz, e)     L2 dofs, on order+1 Gauss–Legendre nodes along each axis
//	J(q, r, c, e)        the derivative of physical coordinate r by reference coordinate c
//	X(ix, iy, iz, r, e)  coordinate r of the corners of a straight-sided element
//	u(q, c, e)           vectors at the points, [ByNodes]
//	u(c, q, e)           vectors at the points, [ByVDim]
//	s(q, e)              scalars at the points
package quad
