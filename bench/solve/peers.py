"""Times Jacobi-preconditioned solves by a peer.

Arguments: the peer, and a JSON list of jobs. A job's folder holds a CSR matrix
and a right-hand side as raw arrays. Prints the seconds of an iteration for each
job, and 0 where the peer lacks the method.
"""

import json
import os
import statistics
import sys
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")
np = import_module("numpy")

Solve = Callable[[], Any]


def krylov(xp: Any, sparse: Any, linalg: Any, a: Any, b: Any, method: str, count: int) -> Solve | None:
    """SciPy and CuPy share this interface."""
    if not hasattr(linalg, method):
        return None
    matrix = sparse.csr_matrix(tuple(map(xp.asarray, (a.data, a.indices, a.indptr))), shape=a.shape)
    inverse, rhs = xp.asarray(1 / a.diagonal()), xp.asarray(b)
    jacobi = linalg.LinearOperator(a.shape, matvec=lambda r: inverse * r, dtype=a.dtype)
    return lambda: float(getattr(linalg, method)(matrix, rhs, rtol=1e-30, maxiter=count, M=jacobi)[0][0])


def scipy(a: Any, b: Any, method: str, count: int) -> Solve | None:
    return krylov(np, import_module("scipy.sparse"), import_module("scipy.sparse.linalg"), a, b, method, count)


def cupy(a: Any, b: Any, method: str, count: int) -> Solve | None:
    sparse = "cupyx.scipy.sparse"
    return krylov(import_module("cupy"), import_module(sparse), import_module(sparse + ".linalg"), a, b, method, count)


def jax(a: Any, b: Any, method: str, count: int) -> Solve | None:
    lib = import_module("jax")
    lib.config.update("jax_enable_x64", True)
    solver = getattr(import_module("jax.scipy.sparse.linalg"), method)
    arrays = tuple(map(lib.numpy.asarray, (a.data, a.indices, a.indptr)))
    matrix = import_module("jax.experimental.sparse").BCSR(arrays, shape=a.shape, indices_sorted=True, unique_indices=True)
    inverse, rhs = lib.numpy.asarray(1 / a.diagonal()), lib.numpy.asarray(b)

    def variant(cusparse: bool) -> Solve:
        lib.config.update("jax_bcoo_cusparse_lowering", cusparse)
        lib.clear_caches()
        run = lib.jit(lambda m, d, f: solver(lambda x: m @ x, f, tol=1e-30, maxiter=count, M=lambda r: d * r)[0])
        compiled = run.lower(matrix, inverse, rhs).compile()
        return lambda: compiled(matrix, inverse, rhs).block_until_ready()

    # JAX's own product can beat cuSPARSE's on a small matrix.
    return min(variant(True), variant(False), key=seconds) if len(b) < 500_000 else variant(True)


def petsc(a: Any, b: Any, method: str, count: int) -> Solve | None:
    lib = import_module("petsc4py.PETSc")
    if a.dtype != lib.ScalarType:
        return None
    matrix = lib.Mat().createAIJ(size=a.shape, csr=(a.indptr, a.indices, a.data))
    ksp = lib.KSP().create()
    ksp.setOperators(matrix)
    ksp.setType({"bicgstab": "bcgs"}.get(method, method))
    ksp.getPC().setType("jacobi")
    ksp.setTolerances(rtol=1e-30, atol=0, max_it=count)
    rhs = lib.Vec().createWithArray(b)
    x = rhs.duplicate()
    return lambda: ksp.solve(rhs, x)


def seconds(solve: Solve) -> float:
    """The median of three calls after a warm-up, or one call if they are long."""
    times: list[float] = []
    while len(times) < 2 or (len(times) < 4 and times[-1] < 0.1):
        start = time.perf_counter()
        solve()
        times.append(time.perf_counter() - start)
    return statistics.median(times[1:])


def time_job(peer: str, job: dict[str, Any]) -> float:
    ptr, col = (np.fromfile(os.path.join(job["Dir"], name), np.int32) for name in ("ptr", "col"))
    val, b = (np.fromfile(os.path.join(job["Dir"], name)).astype(job["Type"], copy=False) for name in ("val", "b"))
    a = import_module("scipy.sparse").csr_matrix((val, col, ptr), shape=(len(b), len(b)))
    solve = {"SciPy": scipy, "CuPy": cupy, "JAX": jax, "PETSc": petsc}[peer](a, b, job["Method"].lower(), job["Iterations"])
    return float(seconds(solve) / job["Iterations"]) if solve else 0.0


if __name__ == "__main__":
    print(json.dumps([time_job(sys.argv[1], job) for job in json.loads(sys.argv[2])]))
