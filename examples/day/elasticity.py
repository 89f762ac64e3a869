"""elasticity.ipynb in scikit-fem and PyAMG, on the CPU. Scalar blocks assemble far faster than one vector form."""

import matplotlib.pyplot as plt
import numpy as np
import pyamg
import skfem
from scipy import sparse

mesh = skfem.Mesh.load("bracket.msh").refined()
young, poisson = 210e9, 0.3
mu, lam = young / (2 + 2 * poisson), young * poisson / (1 + poisson) / (1 - 2 * poisson)
V, axes = skfem.Basis(mesh, skfem.ElementTetP2(), intorder=2), range(3)
D = [[skfem.BilinearForm(lambda u, v, _: v.grad[i] * u.grad[j]).assemble(V) for j in axes] for i in axes]
laplace = D[0][0] + D[1][1] + D[2][2]
K = sparse.bmat([[lam * D[i][j] + mu * D[j][i] + (i == j) * mu * laplace for j in axes] for i in axes], "csr")
tip = mesh.facets_satisfying(lambda p: p[0] > 0.2 - 1e-9)  # refining has dropped the names
b = np.outer(skfem.LinearForm(lambda v, _: v).assemble(V.boundary(tip)), [0, 0, -1e6])
free = V.complement_dofs(V.get_dofs(lambda p: p[0] < 1e-9))
dofs, p = (free[:, None] + V.N * np.arange(3)).ravel(), V.doflocs.T[free]
rigid = np.array([m.ravel() for e in np.eye(3) for m in (e + 0 * p, np.cross(e, p))]).T
amg = pyamg.smoothed_aggregation_solver(K[dofs][:, dofs].tobsr((3, 3)), rigid, improve_candidates=None)
u = np.zeros((V.N, 3))
u[free] = amg.solve(b[free].ravel(), tol=1e-8, accel="cg", maxiter=1000).reshape(-1, 3)
grad = np.array([V.interpolate(c).grad for c in u.T])
s = mu * (grad + grad.swapaxes(0, 1)) + lam * np.multiply.outer(np.eye(3), np.trace(grad))
mises = np.sqrt(1.5 * (s * s).sum((0, 1)) - np.trace(s) ** 2 / 2).mean(1) / 1e6
print(f"sag {-1e3 * (V.probes(np.c_[[0.2, 0.03, 0.01]]) @ u[:, 2])[0]:.5f} mm, peak {mises.max():.1f} MPa")
faces = mesh.boundary_facets()
surface = plt.subplot(projection="3d").plot_trisurf(*mesh.p, triangles=mesh.facets[:, faces].T, cmap="viridis")
surface.set_array(mises[mesh.f2t[0, faces]])
plt.colorbar(surface, label="von Mises stress, MPa")
plt.savefig("elasticity.png")
