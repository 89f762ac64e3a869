"""Runs the function named by the first argument on each matrix file, and prints the answers as JSON."""

import json
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import scipy.sparse as sp
import scipy.sparse.linalg as sla


def least(f: Callable[[], Any]) -> float:
    """The shortest time of a few calls, or of one that is long."""
    times: list[float] = []
    while sum(times) < 0.6 and len(times) < 30:
        start = time.perf_counter()
        f()
        times.append(time.perf_counter() - start)
    return min(times)


def splu(a: Any) -> float:
    a = a.tocsc()
    b = a @ np.ones(a.shape[0])
    return least(lambda: sla.splu(a).solve(b))


def eigsh(a: Any) -> float:
    """By shift and invert on a plane mesh, and by plain Lanczos on a solid one: the faster way for each."""
    how: dict[str, Any] = {"sigma": 0} if a.nnz < 6 * a.shape[0] else {"which": "SA"}
    a = a.tocsc()
    return least(lambda: sla.eigsh(a, 10, tol=1e-8, **how))


def lobpcg(a: Any) -> float:
    """With PyAMG's multigrid, to the residual that Eigen asks for."""
    import pyamg

    start = np.random.default_rng(1).normal(size=(a.shape[0], 10))
    tenth = (17 if a.nnz < 6 * a.shape[0] else 11) * np.pi**2 / a.shape[0] ** (2 / (a.diagonal()[0] / 2))
    a = sp.csr_matrix((a.data, a.indices.astype(np.int32), a.indptr.astype(np.int32)))

    def run() -> None:
        m = pyamg.smoothed_aggregation_solver(a).aspreconditioner()
        sla.lobpcg(a, start.copy(), M=m, largest=False, tol=1e-8 * tenth, maxiter=500)

    return least(run)


def elasticity(a: Any) -> float:
    import pyamg

    nodes = np.arange(a.shape[0] // 2)
    side = round(len(nodes) ** 0.5)
    modes = np.zeros((a.shape[0], 3))
    modes[0::2, 0] = modes[1::2, 1] = 1
    modes[0::2, 2], modes[1::2, 2] = -(nodes // side), nodes % side
    a = sp.csr_matrix((a.data, a.indices.astype(np.int32), a.indptr.astype(np.int32))).tobsr((2, 2))
    b = np.random.default_rng(1).random(a.shape[0])
    return least(lambda: pyamg.smoothed_aggregation_solver(a, B=modes).solve(b, tol=1e-8, accel="cg"))


def cupy_eigsh(a: Any) -> float:
    """Its tolerance is absolute, and so looser than Eigen's. If it runs out of steps, the time is only a lower bound."""
    import cupyx.scipy.sparse as csp
    import cupyx.scipy.sparse.linalg as csla

    csla.eigsh(csp.csr_matrix(a[:400, :400]), 10, which="SA", maxiter=100)  # which compiles its kernels
    a = csp.csr_matrix(a)
    return least(lambda: csla.eigsh(a, 10, which="SA", ncv=100, tol=1e-8, maxiter=5000)[0].get())


print(json.dumps([globals()[sys.argv[1]](sp.load_npz(path)) for path in sys.argv[2:]]))
