"""sweep.ipynb and walk.ipynb in Numba, on NumPy's fastest generator. With the argument gpu, the walks are in CuPy."""

import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor

import matplotlib.pyplot as plt
import numba
import numpy as np
from scipy.optimize import curve_fit


@numba.njit(nogil=True, cache=True)
def highest(g: np.random.Generator, steps: int, walkers: int) -> np.ndarray:
    tops = np.zeros(walkers)
    for i in range(walkers):
        x, top = 0.0, 0.0
        for _ in range(steps):
            x += g.standard_normal()
            top = max(top, x)
        tops[i] = top
    return tops


def on_gpu(steps: int, walkers: int) -> np.ndarray:
    import cupy

    g, x, tops = cupy.random.default_rng(steps), cupy.zeros(walkers), cupy.zeros(walkers)
    for _ in range(steps):
        cupy.maximum(tops, cupy.add(x, g.standard_normal(walkers), x), tops)
    return tops.get()


def model(n: np.ndarray, a: float, b: float, c: float) -> np.ndarray:
    return a * np.sqrt(n) + b + c / np.sqrt(n)


sizes = [1024, 512, 256, 128, 64, 32, 16]
walk = on_gpu if "gpu" in sys.argv else lambda n, m: highest(np.random.Generator(np.random.SFC64(n)), n, m)
runs = ThreadPoolExecutor().map(lambda n: walk(n, 1_000_000), sizes)
np.savetxt("scan.txt", [(steps, tops.mean(), tops.std() / len(tops) ** 0.5) for steps, tops in zip(sizes, runs)])
n, mean, error = np.loadtxt("scan.txt", unpack=True)
p, covariance = curve_fit(model, n, mean, [1, 0, 0], error, absolute_sigma=True)
print("χ²", (((mean - model(n, *p)) / error) ** 2).sum(), p, "±", np.sqrt(covariance.diagonal()))
plt.errorbar(n, mean, error, fmt="o")
plt.semilogx(x := np.geomspace(16, 1024), model(x, *p))
plt.gca().set(xlabel="steps", ylabel="highest place")
plt.savefig("sweep.png")
os.makedirs("colleague", exist_ok=True)
for name in __file__, "scan.txt":
    shutil.copy(name, "colleague")
