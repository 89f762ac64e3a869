"""Solves the benchmark's Poisson problem with scikit-fem and PyAMG, for a mesh file and an order.

Prints the seconds of reading, solving and the error's integral, then the unknowns, iterations and error.
"""

import importlib
import json
import sys
import time
from typing import Any

np, skfem, pyamg, models, _ = map(importlib.import_module, ["numpy", "skfem", "pyamg", "skfem.models", "meshio"])


def exact(x: Any) -> Any:
    return np.sin(3 * x[0] + 2 * x[1] + (x[2] if len(x) > 2 else 0))


start = time.perf_counter()
mesh, order = skfem.Mesh.load(sys.argv[1]), int(sys.argv[2])
read = time.perf_counter()

element = getattr(skfem, f"Element{'Tri' if mesh.dim() == 2 else 'Tet'}P{order}")()
basis = skfem.Basis(mesh, element)
load = skfem.LinearForm(lambda v, w: (11 + mesh.dim()) * exact(w.x) * v).assemble(basis)
fixed = basis.get_dofs().all()
u = basis.zeros()
u[fixed] = exact(basis.doflocs[:, fixed])
a, b, _, free = skfem.condense(models.laplace.assemble(basis), load, x=u, D=fixed)
residuals: list[float] = []
u[free] = pyamg.smoothed_aggregation_solver(a).solve(b, tol=1e-10, accel="cg", maxiter=1000, residuals=residuals)
solved = time.perf_counter()

fine = skfem.Basis(mesh, element, intorder=2 * order + 3)  # as in MFEM; the assembly's rule gets the first digit wrong
error = skfem.Functional(lambda w: (w.u - exact(w.x)) ** 2).assemble(fine, u=fine.interpolate(u)) ** 0.5
print(json.dumps([read - start, solved - read, time.perf_counter() - solved, int(basis.N), len(residuals) - 1, error]))
