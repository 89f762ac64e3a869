"""The workloads in Numba on all cores. Periodic edges are kept out of inner loops, which then become vector code."""

import math
from collections.abc import Callable

import numpy as np
import shared
from numba import njit, prange
from points import after, around, before, collide, escape, kick, mix, pull, swing
from shared import Array, Simulation, State, squares


def parallel(steps: int, step: Callable[..., State], state: State, result: Callable[..., Array]) -> Simulation:
    return shared.stepping(steps, njit(step, parallel=True), state, result, lambda: None)


def gray_scott(n: int, steps: int) -> Simulation:
    def step(u: Array, v: Array, next_u: Array, next_v: Array) -> State:
        for row in prange(n):
            j = np.int64(row)
            for i in range(1, n - 1):
                mix(u, v, next_u, next_v, j, i, i - 1, i + 1)
            mix(u, v, next_u, next_v, j, 0, n - 1, 1)
            mix(u, v, next_u, next_v, j, n - 1, n - 2, 0)
        return next_u, next_v, u, v

    return parallel(steps, step, shared.patches(n) + shared.patches(n), lambda _, v, *rest: squares(v))


def heat2(n: int, steps: int) -> Simulation:
    def step(u: Array, out: Array) -> State:
        for row in prange(n):
            j = np.int64(row)
            for i in range(1, n - 1):
                out[j, i] = u[j, i] + 0.1 * (around(u, j, i, i - 1, i + 1) - 4 * u[j, i])
            for i in (0, n - 1):
                out[j, i] = u[j, i] + 0.1 * (around(u, j, i, before(i, n), after(i, n)) - 4 * u[j, i])
        return out, u

    return parallel(steps, step, shared.patches(n)[::-1], lambda u, _: squares(u))


def ising(n: int, steps: int) -> Simulation:
    def sweep(spins: Array) -> State:
        for colour in range(2):
            for row in prange(n):
                j = np.int64(row)
                for i in range((j + colour) % 2, n, 2):
                    if np.random.random() < math.exp(-spins[j, i] * around(spins, j, i, before(i, n), after(i, n))):
                        spins[j, i] = -spins[j, i]
        return (spins,)

    return parallel(steps, sweep, (np.ones((n, n), np.int8),), np.mean)


def mean(n: int, steps: int) -> Simulation:
    def estimate(_: float) -> State:
        total = 0.0
        for _point in prange(n):
            square = 0.0
            for _axis in range(10):
                square += np.random.random() ** 2
            total += math.exp(-square)
        return (total / n,)

    return parallel(steps, estimate, (0.0,), float)


def gravity(n: int, steps: int) -> Simulation:
    def step(place: Array, mass: Array, out: Array) -> State:
        for i in prange(n):
            pull(place, mass, out, i)
        return place, mass, out

    return parallel(steps, step, (*shared.cloud(n), np.zeros((3, n))), lambda *state: squares(state[2]))


def boltzmann(n: int, steps: int) -> Simulation:
    def step(f: Array, out: Array) -> State:
        for row in prange(n):
            j = np.int64(row)
            for i in range(1, n - 1):
                collide(f, out, j, i, i - 1, i + 1)
            collide(f, out, j, 0, n - 1, 1)
            collide(f, out, j, n - 1, n - 2, 0)
        return out, f

    return parallel(steps, step, (shared.vortex(n), shared.vortex(n)), lambda f, _: shared.flow_energy(f))


def wave(n: int, steps: int) -> Simulation:
    def step(u: Array, earlier: Array, speed: Array) -> State:
        for j in prange(1, n - 1):
            for i in range(1, n - 1):
                swing(u, earlier, speed, j, i)
        return earlier, u, speed

    return parallel(steps, step, shared.membrane(n), lambda u, *_: squares(u))


def mandelbrot(n: int, steps: int) -> Simulation:
    def step(counts: Array) -> State:
        for j in prange(n):
            for i in range(n):
                counts[j, i] = escape(j, i, n)
        return (counts,)

    return parallel(steps, step, (np.zeros((n, n), np.int32),), np.sum)


def molecules(side: int, steps: int) -> Simulation:
    def step(place: Array, velocity: Array) -> State:
        for i in prange(side**3):
            kick(place, velocity, 1.1 * side, i)
        place += 0.002 * velocity
        return place, velocity

    return parallel(steps, step, shared.crystal(side), lambda _, velocity: squares(velocity))


def walk(n: int, steps: int) -> Simulation:
    def spread(_: float) -> State:
        total = 0
        for _walker in prange(n):
            x = y = 0
            for _step in range(1000):
                way = np.random.randint(4)
                x, y = x + (way == 0) - (way == 1), y + (way == 2) - (way == 3)
            total += x * x + y * y
        return (total / n,)

    return parallel(steps, spread, (0.0,), float)
