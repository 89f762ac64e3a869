"""Times the statements of bench/survey's groups as measure.go times the jobs."""

import importlib
import json
import os
import statistics
import sys
import time
import timeit
from collections.abc import Callable
from typing import Any, BinaryIO

import numpy as np

gpu = sys.argv[2] == "true"
batch_seconds, long_call = float(sys.argv[3]), float(sys.argv[4])
xp = importlib.import_module("cupy" if gpu else "numpy")
sp = importlib.import_module("cupyx.scipy.sparse" if gpu else "scipy.sparse")
failures: dict[str, None] = {}


def clock() -> float:
    if gpu:
        xp.cuda.runtime.deviceSynchronize()
    return time.perf_counter()


def save(path: str, write: Callable[[BinaryIO], object]) -> None:
    with open(path, "wb") as file:
        write(file)
        file.flush()
        os.fsync(file.fileno())


def per_call(statement: str, names: dict[str, Any]) -> float:
    batch = timeit.Timer(statement, timer=clock, globals=names).timeit
    if (warm_up := batch(1)) > long_call and (first := batch(1)) > long_call:
        return min(warm_up, first)
    calls = 1
    while (first := batch(calls)) < 0.8 * batch_seconds:
        calls = int(calls * min(batch_seconds / first, 100)) + 1
    return statistics.median([first, batch(calls), batch(calls)]) / calls


def attempt(what: str, work: Callable[[], float | None]) -> float:
    try:
        return work() or 0.0
    except Exception as error:
        failures[f"`{what}`: {error!r}"] = None
        return 0.0


def at_size(group: dict[str, Any], n: int) -> list[float]:
    names = {"n": n, "gpu": gpu, "np": np, "xp": xp, "sp": sp, "save": save}
    attempt("a set-up", lambda: exec(group["Setup"], names))
    return [attempt(s, lambda: per_call(s, names)) if s else 0.0 for s in group["Statements"]]


with open(sys.argv[1]) as requests:
    seconds = [list(zip(*(at_size(g, n) for n in g["Sizes"]))) for g in json.load(requests)]
print(json.dumps({"Seconds": seconds, "Failures": list(failures)}))
