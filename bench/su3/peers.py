"""Times one peer on the links of an L^4 lattice: peers.py jax|torch|numpy cpu|cuda L.

Prints seconds per call as JSON. Where a peer can write a job in several ways, the fastest counts.
JAX's plaquette is given twice: from products of matrices, and unrolled into formulas for each entry.
"""

import json
import os
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

import numpy as np

Array = Any
PLANES = [(mu, nu) for nu in range(4) for mu in range(nu)]


def seconds(call: Callable[[], Array], wait: Callable[[Array], object]) -> float:
    def batch(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            result = call()
        wait(result)
        return (time.perf_counter() - start) / calls

    batch(1)
    calls = min(int(0.01 / batch(1)) + 1, 20)
    return statistics.median(batch(calls) for _ in range(5))


def by_rows(a: Array, b: Array) -> Array:
    """The product of matrices in the last two axes, as elementwise work that fuses."""
    return sum(a[..., :, k, None] * b[..., None, k, :] for k in range(3))


def summed(a: Array, b: Array) -> Array:
    """The same product as one reduction."""
    return (a[..., :, :, None] * b[..., None, :, :]).sum(-2)


def by_planes(a: Array, b: Array) -> Array:
    """The product of matrices in the first two axes."""
    return sum(a[:, k, None] * b[None, k, :] for k in range(3))


def plaquette(xp: Any, u: Array, mul: Callable[[Array, Array], Array], axis: int) -> Array:
    total = 0
    for mu, nu in PLANES:
        a = mul(u[mu], xp.roll(u[nu], -1, axis + mu))
        b = mul(u[nu], xp.roll(u[mu], -1, axis + nu))
        total += xp.sum(a.real * b.real + a.imag * b.imag)
    return total


def plaquette_by_entries(xp: Any, u: Array) -> Array:
    """The plaquette as scalar formulas on one array for each entry, with a single sum at the end."""
    three = range(3)

    def corner(mu: int, nu: int) -> list[Array]:
        ahead = [[xp.roll(u[nu, k, j], -1, mu) for j in three] for k in three]
        return [sum(u[mu, i, k] * ahead[k][j] for k in three) for i in three for j in three]

    pairs = (pair for mu, nu in PLANES for pair in zip(corner(mu, nu), corner(nu, mu)))
    return xp.sum(sum(a.real * b.real + a.imag * b.imag for a, b in pairs))


def time_jax(device: str, size: int) -> dict[str, float]:
    os.environ["JAX_PLATFORMS"] = device
    import jax
    import jax.numpy as jnp

    jax.config.update("jax_enable_x64", True)
    a, b = (jax.random.normal(jax.random.key(k), (4 * size**4, 3, 3), jnp.complex128) for k in range(2))
    u = a.reshape(4, size, size, size, size, 3, 3)
    planes = jnp.moveaxis(u, (5, 6), (1, 2))

    def timed(f: Callable[..., Array], *args: Array) -> float:
        compiled = jax.jit(f)
        return seconds(lambda: compiled(*args), jax.block_until_ready)

    by_matrices = min(
        timed(lambda v: plaquette(jnp, v, by_rows, 0), u),
        timed(lambda v: plaquette(jnp, v, summed, 0), u),
        timed(lambda v: plaquette(jnp, v, jnp.matmul, 0), u),
        timed(lambda v: plaquette(jnp, v, by_planes, 2), planes),
    )
    return {
        "Product": min(timed(jnp.matmul, a, b), timed(by_rows, a, b), timed(summed, a, b)),
        "Inverse": timed(jnp.linalg.inv, a),
        "Plaquette": by_matrices,
        "Unrolled": timed(lambda v: plaquette_by_entries(jnp, v), planes),
    }


def time_torch(device: str, size: int) -> dict[str, float]:
    import torch

    a, b = (torch.randn(4 * size**4, 3, 3, dtype=torch.complex128, device=device) for _ in range(2))
    u = a.reshape(4, size, size, size, size, 3, 3)

    def timed(call: Callable[[], Array]) -> float:
        return seconds(call, lambda result: result.flatten()[0].item())

    return {
        "Product": min(timed(lambda: a @ b), timed(lambda: by_rows(a, b))),
        "Inverse": timed(lambda: torch.linalg.inv(a)),
        "Plaquette": timed(lambda: plaquette(torch, u, by_rows, 0)),
    }


def time_numpy(_device: str, size: int) -> dict[str, float]:
    a, b = np.random.default_rng(1).normal(size=(2, 4 * size**4, 3, 6)).view(np.complex128)
    planes = np.moveaxis(a.reshape(4, size, size, size, size, 3, 3), (5, 6), (1, 2)).copy()
    return {
        "Product": min(seconds(lambda: a @ b, id), seconds(lambda: by_rows(a, b), id)),
        "Inverse": seconds(lambda: np.linalg.inv(a), id),
        "Plaquette": seconds(lambda: plaquette(np, planes, by_planes, 2), id),
    }


peer = {"jax": time_jax, "torch": time_torch, "numpy": time_numpy}[sys.argv[1]]
print(json.dumps(peer(sys.argv[2], int(sys.argv[3]))))
