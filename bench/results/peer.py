"""Times the work of work.go that the arguments name, and gives a number from each result."""

import ctypes
import importlib
import json
import os
import statistics
import subprocess
import sys
import time
import timeit
from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
import scipy.fft
from scipy import LowLevelCallable, integrate, optimize, stats

Work = Callable[[], Any]
gpu = sys.argv[1] == "true"
xp = importlib.import_module("cupy" if gpu else "numpy")


def scatter(n: int) -> np.ndarray:
    i = np.arange(n, dtype=float)
    return np.fmod(i * i * 0.6180339887498949, 1) - 0.5


INTEGRALS = {
    "smooth": (0, 1, "exp(-x * x)"),
    "peak": (0, 1, "1 / (1e-4 + (x - 0.3) * (x - 0.3))"),
    "waves": (0, 10, "cos(20 * x) / (1 + x)"),
    "singular end": (0, 1, "cos(x) / sqrt(x)"),
    "logarithm": (0, 1, "log(x) / (1 + x)"),
    "infinite range": (-np.inf, np.inf, "exp(-x * x) / (1 + x * x)"),
}


def quad(name: str) -> Work:
    a, b, formula = INTEGRALS[name]
    library, source = os.path.abspath(name + ".so"), f"#include <math.h>\ndouble f(double x) {{ return {formula}; }}"
    compiler = ["cc", "-O2", "-shared", "-fPIC", "-xc", "-", "-lm", "-o", library]
    subprocess.run(compiler, input=source.encode(), check=True)
    f = ctypes.CDLL(library).f
    f.restype, f.argtypes = ctypes.c_double, (ctypes.c_double,)
    compiled = LowLevelCallable(f)
    return lambda: integrate.quad(compiled, a, b, epsabs=0, epsrel=1e-10, limit=200)[0]


def decay(x: np.ndarray, *p: float) -> np.ndarray:
    return p[0] * np.exp(-x / p[1]) + p[2]


def peaks(x: np.ndarray, *p: float) -> np.ndarray:
    return p[0] * np.exp(-(((x - p[1]) / p[2]) ** 2)) + p[3] * np.exp(-(((x - p[4]) / p[5]) ** 2))


def fit(name: str) -> Work:
    n = int(name.split()[-2])
    model, truth = (decay, [3, 2, 0.5]) if name.startswith("decay") else (peaks, [2, 3, 1, 1, 6, 1.5])
    x, sigma, start = 10 * np.arange(n) / n, np.full(n, 0.03), 1.1 * np.array(truth)
    y = model(x, *truth) + 0.1 * scatter(n)
    return lambda: optimize.curve_fit(model, x, y, start, sigma, absolute_sigma=True)[1][1, 1] ** 0.5


@cache
def frame() -> Any:
    return importlib.import_module("pandas").read_csv("table.csv")


def table(name: str) -> Work:
    t = frame()
    return {
        "read": lambda: frame.__wrapped__().x.iloc[-1],
        "write": lambda: t.to_csv("copy.csv", index=False) or 1,
        "filter": lambda: t[t.y > 0].x.iloc[-1],
        "range": lambda: t[t.y.between(-10, 40)].x.iloc[-1],
        "sort": lambda: t.sort_values("x").x.iloc[-1],
        "group": lambda: t.groupby("label").x.sum().iloc[-1],
    }[name]


def lorenz(_: float, y: np.ndarray) -> list[float]:
    return [10 * (y[1] - y[0]), y[0] * (28 - y[2]) - y[1], y[0] * y[1] - 8 / 3 * y[2]]


def robertson(_: float, y: np.ndarray) -> list[float]:
    first, third = -0.04 * y[0] + 1e4 * y[1] * y[2], 3e7 * y[1] * y[1]
    return [first, -first - third, third]


def front(diffusion: float) -> Callable[[float, np.ndarray], np.ndarray]:
    return lambda _, u: diffusion * (np.roll(u, 1) + np.roll(u, -1) - 2 * u) + u - u * u * u


def ode(name: str) -> Work:
    problems: dict[str, tuple[Any, Any, float, str]] = {  # each with the method that is fastest on it
        "Lorenz": (lorenz, [1, 1, 1], 10, "LSODA"),
        "Robertson": (robertson, [1, 0, 0], 1e5, "LSODA"),
        "1000 coupled cells": (front(1), scatter(1000), 10, "DOP853"),
        "300 stiff cells": (front(1000), scatter(300), 10, "BDF"),
    }
    f, start, end, method = problems[name]
    times = np.linspace(0, end, 100)
    return lambda: integrate.solve_ivp(f, (0, end), start, method, times, rtol=1e-8, atol=1e-12).y[0, -1]


def fft(name: str) -> Work:
    kind, size = name.split()
    shape = [int(n) for n in reversed(size.split("×")) if n != "1"]
    x = xp.asarray(scatter(int(np.prod(shape))).reshape(shape), dtype=complex if kind == "complex" else float)
    function = ("fft" if kind == "complex" else "rfft") + ("n" if len(shape) > 1 else "")
    transform, options = (getattr(xp.fft, function), {}) if gpu else (getattr(scipy.fft, function), {"workers": -1})
    value = float(transform(x).ravel()[1].real)
    return lambda: (transform(x, **options), value)[1]


def box(name: str) -> Work:
    if not gpu:
        g = np.random.default_rng(1)
        draw = stats.qmc.Sobol(10, seed=1).random if name == "Sobol" else lambda n: g.random((n, 10))
        return lambda: np.exp(-np.square(draw(1 << 20)).sum(axis=1)).mean()
    jax = importlib.import_module("jax")  # which has no Sobol points, so both rows have its Monte Carlo
    jax.config.update("jax_enable_x64", True)

    def estimate(key: Any) -> Any:
        f = jax.numpy.exp(-(jax.random.uniform(key, (1 << 26, 10)) ** 2).sum(axis=1))
        return f.mean(), (f * f).mean()

    compiled, key = jax.jit(estimate), jax.random.key(1)
    return lambda: float(compiled(key)[0])


def clock() -> float:
    if gpu:
        xp.cuda.runtime.deviceSynchronize()
    return time.perf_counter()


def measure(name: str) -> dict[str, float]:
    area, which = name.split(": ")
    work = globals()[area](which)
    value, batch = float(work()), timeit.Timer(work, timer=clock).timeit
    calls = 1
    while (first := batch(calls)) < 0.008:
        calls = int(calls * min(0.01 / first, 100)) + 1
    more = [batch(calls) for _ in range(4 if first < 1 else 0)]
    return {"Seconds": statistics.median([first, *more]) / calls, "Value": value}


print(json.dumps({name: measure(name) for name in sys.argv[2:]}))
