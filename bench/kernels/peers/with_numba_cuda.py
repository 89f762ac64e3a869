"""The workloads for Numba's CUDA target, with a launch from Python for each step."""

import math
from collections.abc import Callable

import numpy as np

setattr(np, "row_stack", np.vstack)  # Numba's CUDA target asks for it, and NumPy 2.5 has dropped it

import shared
from numba import cuda
from numba.cuda import random
from points import after, around, before, collide, escape, kick, mix, pull, swing
from shared import Array, Simulation, State, squares

# Each thread with random numbers has a state of its own, so there are only as many as fill a large GPU.
BLOCKS, THREADS = 1024, 256


def over(kernel: Callable[..., None], nx: int, ny: int = 1, nz: int = 1) -> Callable[..., None]:
    block = (128, 1, 1) if ny == 1 else (64, 4, 1)
    launch: Callable[..., None] = cuda.jit(kernel)[(-(-nx // block[0]), -(-ny // block[1]), nz), block]
    return launch


def launched(steps: int, step: Callable[..., State], state: State, result: Callable[[Array], Array]) -> Simulation:
    """The result comes from the first array of the state."""
    start = tuple(cuda.to_device(np.ascontiguousarray(part)) for part in state)
    return shared.stepping(steps, step, start, lambda first, *_: result(first.copy_to_host()), cuda.synchronize)


def gray_scott(n: int, steps: int) -> Simulation:
    def point(u: Array, v: Array, next_u: Array, next_v: Array) -> None:
        i, j = cuda.grid(2)
        if i < n and j < n:
            mix(u, v, next_u, next_v, j, i, before(i, n), after(i, n))

    launch = over(point, n, n)

    def step(v: Array, u: Array, next_v: Array, next_u: Array) -> State:
        launch(u, v, next_u, next_v)
        return next_v, next_u, v, u

    return launched(steps, step, shared.patches(n)[::-1] * 2, squares)


def swapping(launch: Callable[..., None]) -> Callable[..., State]:
    def step(old: Array, new: Array, *rest: Array) -> State:
        launch(old, new, *rest)
        return new, old, *rest

    return step


def in_place(*launches: Callable[..., None]) -> Callable[..., State]:
    def step(*state: Array) -> State:
        for launch in launches:
            launch(*state)
        return state

    return step


def heat3(n: int, steps: int) -> Simulation:
    def point(u: Array, out: Array) -> None:
        i, j, k = cuda.grid(3)
        if i < n and j < n:
            total = u[k, j, before(i, n)] + u[k, j, after(i, n)] + u[k, before(j, n), i] + u[k, after(j, n), i]
            total += u[before(k, n), j, i] + u[after(k, n), j, i]
            out[k, j, i] = u[k, j, i] + 0.1 * (total - 6 * u[k, j, i])

    return launched(steps, swapping(over(point, n, n, n)), (shared.blocks(n),) * 2, squares)


def with_states(kernel: Callable[..., None], work: int, *fixed: int) -> Callable[..., None]:
    blocks = min(BLOCKS, -(-work // THREADS))
    states = random.create_xoroshiro128p_states(blocks * THREADS, seed=1 + sum(fixed))
    launch = cuda.jit(kernel)[blocks, THREADS]
    return lambda array: launch(array, states, *fixed)


def ising(n: int, steps: int) -> Simulation:
    def half_sweep(spins: Array, states: Array, colour: int) -> None:
        thread = cuda.grid(1)
        for site in range(thread, n * n // 2, cuda.gridsize(1)):
            j = site // (n // 2)
            i = 2 * (site % (n // 2)) + (j + colour) % 2
            cost = np.float32(spins[j, i] * around(spins, j, i, before(i, n), after(i, n)))
            if random.xoroshiro128p_uniform_float32(states, thread) < math.exp(-cost):
                spins[j, i] = -spins[j, i]

    sweep = in_place(*(with_states(half_sweep, n * n // 2, colour) for colour in range(2)))
    return launched(steps, sweep, (np.ones((n, n), np.int8),), np.mean)


def mean(n: int, steps: int) -> Simulation:
    def estimate(sums: Array, states: Array) -> None:
        thread, total = cuda.grid(1), 0.0
        for _point in range(thread, n, cuda.gridsize(1)):
            square = 0.0
            for _axis in range(10):
                x = random.xoroshiro128p_uniform_float64(states, thread)
                square += x * x
            total += math.exp(-square)
        sums[thread] = total

    return launched(steps, in_place(with_states(estimate, n)), (np.zeros(BLOCKS * THREADS),), lambda s: s.sum() / n)


def gravity(n: int, steps: int) -> Simulation:
    def body(out: Array, place: Array, mass: Array) -> None:
        if cuda.grid(1) < n:
            pull(place, mass, out, cuda.grid(1))

    return launched(steps, in_place(over(body, n)), (np.zeros((3, n)), *shared.cloud(n)), squares)


def boltzmann(n: int, steps: int) -> Simulation:
    def point(f: Array, out: Array) -> None:
        i, j = cuda.grid(2)
        if i < n and j < n:
            collide(f, out, j, i, before(i, n), after(i, n))

    return launched(steps, swapping(over(point, n, n)), (shared.vortex(n),) * 2, shared.flow_energy)


def wave(n: int, steps: int) -> Simulation:
    def point(u: Array, earlier: Array, speed: Array) -> None:
        i, j = cuda.grid(2)
        if 0 < i < n - 1 and 0 < j < n - 1:
            swing(u, earlier, speed, j, i)

    return launched(steps, swapping(over(point, n, n)), shared.membrane(n), squares)


def mandelbrot(n: int, steps: int) -> Simulation:
    def point(counts: Array) -> None:
        i, j = cuda.grid(2)
        if i < n and j < n:
            counts[j, i] = escape(j, i, n)

    return launched(steps, in_place(over(point, n, n)), (np.zeros((n, n), np.int32),), np.sum)


def molecules(side: int, steps: int) -> Simulation:
    n = side**3

    def forces(velocity: Array, place: Array) -> None:
        if cuda.grid(1) < n:
            kick(place, velocity, 1.1 * side, cuda.grid(1))

    def drift(velocity: Array, place: Array) -> None:
        i = cuda.grid(1)
        if i < n:
            for axis in range(3):
                place[axis, i] += 0.002 * velocity[axis, i]

    return launched(steps, in_place(over(forces, n), over(drift, n)), shared.crystal(side)[::-1], squares)


def walk(n: int, steps: int) -> Simulation:
    def spread(sums: Array, states: Array) -> None:
        thread, total = cuda.grid(1), 0
        for _walker in range(thread, n, cuda.gridsize(1)):
            x = y = 0
            for _step in range(1000):
                way = int(4 * random.xoroshiro128p_uniform_float32(states, thread))
                x, y = x + int(way == 0) - int(way == 1), y + int(way == 2) - int(way == 3)
            total += x * x + y * y
        sums[thread] = total

    return launched(steps, in_place(with_states(spread, n)), (np.zeros(BLOCKS * THREADS),), lambda s: s.sum() / n)
