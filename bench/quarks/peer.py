"""Times the hopping term in JAX: peer.py cpu|cuda FOLDER, which holds links.npy and field.npy.

Prints as JSON the seconds of a call and the real part of <x, Dx>, for two ways to write it: as the
formula reads, with einsum, and tuned, with half spinors, elementwise products and the sites last.
"""

import json
import os
import sys
import time
from collections.abc import Callable
from typing import Any

os.environ.update(JAX_PLATFORMS=sys.argv[1], JAX_ENABLE_X64="1", XLA_PYTHON_CLIENT_PREALLOCATE="false")

import jax  # noqa: E402
import jax.numpy as jnp  # noqa: E402
import numpy as np  # noqa: E402

Array = Any
# The upper right blocks of the gamma matrices.
BLOCKS = np.array([[[0, 1j], [1j, 0]], [[0, -1], [1, 0]], [[1j, 0], [0, -1j]], [[1, 0], [0, 1]]])
GAMMAS = [np.block([[0 * e, e], [e.conj().T, 0 * e]]) for e in BLOCKS]


def plain(u: Array, x: Array) -> Array:
    y = 0 * x
    for mu, gamma in enumerate(GAMMAS):
        ahead = jnp.einsum("ab...,sb...->sa...", u[mu], jnp.roll(x, -1, -1 - mu))
        behind = jnp.roll(jnp.einsum("ba...,sb...->sa...", u[mu].conj(), x), 1, -1 - mu)
        y += jnp.tensordot(np.eye(4) - gamma, ahead, 1) + jnp.tensordot(np.eye(4) + gamma, behind, 1)
    return y


def spin(e: Array, h: Array) -> Array:
    return jnp.stack([row[np.argmax(abs(row))] * h[np.argmax(abs(row))] for row in e])


def colour(u: Array, h: Array) -> Array:
    return sum(u[None, :, k] * h[:, None, k] for k in range(3))


def tuned(u: Array, x: Array) -> Array:
    upper, lower = 0 * x[:2], 0 * x[2:]
    for mu, e in enumerate(BLOCKS):
        ahead = colour(u[mu], jnp.roll(x[:2] - spin(e, x[2:]), -1, -1 - mu))
        behind = jnp.roll(colour(u[mu].conj().swapaxes(0, 1), x[:2] + spin(e, x[2:])), 1, -1 - mu)
        upper, lower = upper + ahead + behind, lower + spin(e.conj().T, behind - ahead)
    return jnp.concatenate([upper, lower])


def measure(hop: Callable[[Array, Array], Array], u: Array, x: Array) -> dict[str, float]:
    def batch(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            y = compiled(u, x)
        y.block_until_ready()
        return (time.perf_counter() - start) / calls

    compiled = jax.jit(hop)
    product = np.vdot(x, compiled(u, x)).real
    return {"Seconds": min(batch(20) for _ in range(3)), "Product": float(product)}


links, field = (np.load(f"{sys.argv[2]}/{name}.npy") for name in ("links", "field"))
sites = (round((field.size / 12) ** 0.25),) * 4
links = links.reshape(4, 3, 3, *sites)
links[3, :, :, -1] *= -1  # antiperiodic in time
links, field = jnp.asarray(links), jnp.asarray(field.reshape(4, 3, *sites))
print(json.dumps({"Plain": measure(plain, links, field), "Tuned": measure(tuned, links, field)}))
