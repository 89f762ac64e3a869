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


print(json.dumps([globals()[sys.argv[1]](sp.load_npz(path)) for path in sys.argv[2:]]))
