"""Solves Poisson's equation on n³ points with b = 1 to 1e-8 by a peer.

Arguments: the peer, and the values of n. Prints the seconds, set-up included,
and the iterations for each.
"""

import json
import sys
import time
from collections.abc import Callable
from importlib import import_module
from typing import Any

import numpy as np
import scipy.sparse as sp

Solve = Callable[[], int]


def poisson(n: int) -> Any:
    rows = np.arange(n**3, dtype=np.int32)
    sides = [-(rows // s % n != n - 1).astype(float)[:-s] for s in (1, n, n * n)]
    offsets = [-n * n, -n, -1, 0, 1, n, n * n]
    return sp.diags([*sides[::-1], np.full(n**3, 6.0), *sides], offsets, format="csr")


def pyamg(a: Any) -> Solve:
    lib = import_module("pyamg")

    def solve() -> int:
        history: list[float] = []
        lib.smoothed_aggregation_solver(a).solve(np.ones(a.shape[0]), tol=1e-8, accel="cg", residuals=history)
        return len(history) - 1

    return solve


def gamg(a: Any) -> Solve:
    lib = import_module("petsc4py.PETSc")
    matrix = lib.Mat().createAIJ(size=a.shape, csr=(a.indptr, a.indices, a.data))
    matrix.setOption(lib.Mat.Option.SPD, True)
    b = lib.Vec().createWithArray(np.ones(a.shape[0]))

    def solve() -> int:
        ksp = lib.KSP().create()
        ksp.setOperators(matrix)
        ksp.setType("cg")
        ksp.getPC().setType("gamg")
        ksp.setNormType(lib.KSP.NormType.UNPRECONDITIONED)
        ksp.setTolerances(rtol=1e-8)
        ksp.solve(b, b.duplicate())
        return int(ksp.getIterationNumber())

    return solve


def cupy(a: Any) -> Solve:
    xp, linalg = import_module("cupy"), import_module("cupyx.scipy.sparse.linalg")
    matrix = import_module("cupyx.scipy.sparse").csr_matrix(a)
    inverse, b = 1 / matrix.diagonal(), xp.ones(a.shape[0])
    jacobi = linalg.LinearOperator(a.shape, matvec=lambda r: inverse * r, dtype=a.dtype)
    linalg.cg(matrix, b, maxiter=3, M=jacobi)  # compiles its kernels

    def solve() -> int:
        steps: list[None] = []
        linalg.cg(matrix, b, rtol=1e-8, M=jacobi, callback=lambda _: steps.append(None))
        xp.cuda.Device().synchronize()
        return len(steps)

    return solve


def measure(solve: Solve) -> dict[str, float]:
    start = time.perf_counter()
    iterations = solve()
    return {"Seconds": time.perf_counter() - start, "Iterations": iterations}


peer = {"PyAMG": pyamg, "PETSc GAMG": gamg, "CuPy Jacobi CG": cupy}[sys.argv[1]]
print(json.dumps([measure(peer(poisson(int(n)))) for n in sys.argv[2:]]))
