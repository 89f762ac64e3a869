"""Times SciPy on the files that files.go has written into a folder."""

import json
import os
import sys
import timeit
from collections.abc import Callable

import scipy.io
import scipy.sparse as sp


def best(f: Callable[[], object]) -> float:
    return min(timeit.repeat(f, number=1, repeat=2))


os.chdir(sys.argv[1])
a = sp.load_npz("A.npz")
assert (scipy.io.mmread("A.mtx") != a).nnz == 0


def durably(write: Callable[[str], object], path: str) -> None:
    """Waits for the disk, as Gopherlab does."""
    write(path)
    with open(path, "rb") as file:
        os.fsync(file)


print(json.dumps({
    "write .mtx": best(lambda: durably(lambda p: scipy.io.mmwrite(p, a, symmetry="general"), "B.mtx")),
    "read .mtx, where SciPy stops at triplets": best(lambda: scipy.io.mmread("A.mtx")),
    "write .npz": best(lambda: durably(lambda p: sp.save_npz(p, a, compressed=False), "B.npz")),
    "read .npz": best(lambda: sp.load_npz("A.npz")),
}))
