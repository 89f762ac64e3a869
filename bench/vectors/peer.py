"""Times calls in NumPy or CuPy: peer.py MODULE LENGTH

It answers each line "TYPE OPERATION" with the seconds of a call.
Results go into arrays that exist, and a reduction's comes to the host.
"""

import functools
import importlib
import os
import sys
import time
from collections.abc import Callable

os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
xp = importlib.import_module(sys.argv[1])
numpy = importlib.import_module("numpy")
n = int(sys.argv[2])
OTHER = {"float32": "float64", "float64": "float32", "complex64": "complex128", "complex128": "complex64"}


@functools.lru_cache(maxsize=1)
def operations(dtype: str) -> dict[str, Callable[[], object]]:
    g = numpy.random.Generator(numpy.random.Philox(1))
    paired = dtype.startswith("complex")
    a, b = (0.75 - 1.5j, -2 + 0.25j) if paired else (0.75, -2.0)
    x, y, z, w = (xp.asarray((a * g.random(n)).astype(dtype)) for _ in range(4))
    r, o = x.real.copy(), x.astype(OTHER[dtype])
    return {
        "fill": lambda: z.fill(a),
        "copy": lambda: xp.copyto(z, x),
        "add": lambda: xp.add(x, y, out=z),
        "axpy": lambda: xp.add(xp.multiply(x, a, out=z), y, out=z),
        "axpby": lambda: xp.add(xp.multiply(x, a, out=z), xp.multiply(y, b, out=w), out=z),
        "scale": lambda: xp.multiply(x, a, out=z),
        "axy": lambda: xp.multiply(xp.multiply(x, y, out=z), a, out=z),
        "conj": lambda: xp.conjugate(x, out=z),
        "real": lambda: xp.copyto(r, x.real),
        "imag": lambda: xp.copyto(r, x.imag),
        "fromreal": lambda: xp.copyto(z, r),
        "abs2": lambda: xp.square(xp.abs(x, out=r) if paired else x, out=r),
        "convert": lambda: xp.copyto(o, x),
        "sum": lambda: x.sum().item(),
        "min": lambda: x.min().item(),
        "max": lambda: x.max().item(),
        "dot": lambda: xp.vdot(x, y).item(),
        "dotu": lambda: xp.dot(x, y).item(),
        "norm1": lambda: xp.abs(x, out=r).sum().item(),
        "norm2": lambda: xp.linalg.norm(x).item(),
        "norminf": lambda: xp.abs(x, out=r).max().item(),
        "uniform": lambda: g.random(dtype=dtype, out=z),
        "normal": lambda: g.standard_normal(dtype=dtype, out=z),
        "exponential": lambda: g.standard_exponential(dtype=dtype, out=z),
    }


def batch(call: Callable[[], object], count: int) -> float:
    start = time.perf_counter()
    for _ in range(count):
        call()
    if xp is not numpy:
        xp.cuda.Device().synchronize()
    return (time.perf_counter() - start) / count


for line in sys.stdin:
    kind, name = line.split()
    work = operations(kind)[name]
    batch(work, 1)
    print(batch(work, int(0.005 / batch(work, 1)) + 1), flush=True)
