"""bratu.ipynb in SciPy, with one multigrid of PyAMG for all steps. With the argument gpu, in CuPy with plain CG."""

import sys

import matplotlib.pyplot as plt

if gpu := "gpu" in sys.argv:
    import cupy as np
    import cupyx.scipy.sparse as sparse
    from cupyx.scipy.sparse.linalg import cg
else:
    import numpy as np
    import pyamg
    from scipy import sparse
    from scipy.sparse.linalg import cg

n = 511
line = sparse.diags([-1.0, 2.0, -1.0], [-1, 0, 1], shape=(n, n))
L, u = sparse.kronsum(line, line).tocsr(), np.zeros(n * n)
M = None if gpu else pyamg.ruge_stuben_solver(L).aspreconditioner()
lambdas, peaks = [1, 2, 3, 4, 5, 6, 6.5, 6.75], []
for strength in lambdas:
    c = strength / (n + 1) ** 2
    first = np.linalg.norm(r := L @ u - c * np.exp(u))
    while np.linalg.norm(r) > 1e-8 * first:
        u -= cg(L - sparse.diags(c * np.exp(u)), r, rtol=1e-3, M=M)[0]
        r = L @ u - c * np.exp(u)
    peaks.append(float(u.max()))
print(f"peak {peaks[-1]:.6f}")
plt.plot(lambdas, peaks)
plt.savefig("bratu.png")
