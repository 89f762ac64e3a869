"""The starting states of package work, and the formulas that several peers share.

Arrays have x as their last axis. xp is NumPy, jax.numpy or torch.
"""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

Array = Any
State = tuple[Array, ...]

CX = (0, 1, 0, -1, 0, 1, -1, -1, 1)
CY = (0, 0, 1, 0, -1, 1, 1, -1, -1)
WEIGHT = (4 / 9,) + (1 / 9,) * 4 + (1 / 36,) * 4


class Simulation(NamedTuple):
    batch: Callable[[], object]  # takes the steps, and waits for them
    result: Callable[[], Array]


def stepping(
    steps: int, step: Callable[..., State], state: State, result: Callable[..., Array], wait: Callable[[], object]
) -> Simulation:
    """A simulation whose time loop is in Python."""

    def batch() -> None:
        nonlocal state
        for _ in range(steps):
            state = step(*state)
        wait()

    return Simulation(batch, lambda: result(*state))


def squares(x: Array) -> Array:
    return (x * x).sum()


def patches(n: int) -> State:
    block = (np.arange(n) // 8 % 5).astype(np.int8)
    inside = block[:, None] * block % 5 == 1
    return np.where(inside, 0.5, 1.0), np.where(inside, 0.25, 0.0)


def blocks(n: int) -> Array:
    index = np.arange(n)
    x, y, z = ((part % 11).astype(np.int8) for part in (index // 4 * 7, index // 8 * 3, index // 16))
    return ((x + y[:, None] + z[:, None, None]) % 11 - 5).astype(np.float64)


def membrane(n: int) -> State:
    u = patches(n)[1]
    return u, u.copy(), np.tile(0.5 - 0.2 * (2 * np.arange(n) // n), (n, 1))


def scattered(n: int) -> Array:
    return np.array([[0.8191725134], [0.6710436067], [0.5497004779]]) * np.arange(n) % 1


def cloud(n: int) -> State:
    return scattered(n), (1 + np.arange(n) % 3) / n


def crystal(side: int) -> State:
    place = 1.1 * np.indices((side,) * 3).reshape(3, -1)[::-1] + 0.1 * scattered(side**3)
    return place, np.zeros_like(place)


def equilibrium(q: int, rho: Array, ux: Array, uy: Array) -> Array:
    cu = CX[q] * ux + CY[q] * uy
    return WEIGHT[q] * rho * (1 + 3 * cu + 4.5 * cu * cu - 1.5 * (ux * ux + uy * uy))


def moments(f: Array) -> State:
    rho = sum(f[q] for q in range(9))
    return rho, (f[1] - f[3] + f[5] - f[6] - f[7] + f[8]) / rho, (f[2] - f[4] + f[5] + f[6] - f[7] - f[8]) / rho


def vortex(n: int) -> Array:
    wave = np.sin(2 * np.pi / n * np.arange(n))
    return np.stack([equilibrium(q, 1, 0.05 * wave[:, None], 0.03 * wave) for q in range(9)])


def flow_energy(f: Array) -> Array:
    return sum(squares(u) for u in moments(f)[1:])


def around(xp: Any, u: Array) -> Array:
    """The sum of the nearest neighbours on a periodic grid."""
    first, *rest = (xp.roll(u, shift, axis) for axis in range(u.ndim) for shift in (1, -1))
    return sum(rest, first)


def react(a: Array, b: Array, around_a: Array, around_b: Array) -> State:
    return (
        a + 0.16 * (around_a - 4 * a) - a * b * b + 0.035 * (1 - a),
        b + 0.08 * (around_b - 4 * b) + a * b * b - (0.035 + 0.06) * b,
    )


def diffuse(xp: Any, u: Array) -> State:
    return (u + 0.1 * (around(xp, u) - 2 * u.ndim * u),)


def pull_on(xp: Any, here: Array, place: Array, mass: Array) -> State:
    """The gravity on some bodies, whose three coordinates are numbers or columns."""
    dx, dy, dz = (place[axis] - here[axis] for axis in range(3))
    r2 = dx * dx + dy * dy + dz * dz + 1e-4
    s = mass / (r2 * xp.sqrt(r2))
    return (s * dx).sum(-1), (s * dy).sum(-1), (s * dz).sum(-1)
