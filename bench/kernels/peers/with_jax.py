"""The workloads in JAX, with the whole time loop under jit."""

from collections.abc import Callable

import jax
import jax.numpy as jnp
import numpy as np
import shared
from jax import lax
from shared import Array, Simulation, State, around, squares

jax.config.update("jax_enable_x64", True)


def looped(steps: int, step: Callable[..., State], state: State, result: Callable[..., Array]) -> Simulation:
    reused = range(len(state))
    run = jax.jit(lambda *start: lax.fori_loop(0, steps, lambda _, s: step(*s), start), donate_argnums=reused)
    start = tuple(jnp.array(part) for part in state)
    return shared.stepping(1, lambda *s: jax.block_until_ready(run(*s)), start, result, lambda: None)


def repeated(steps: int, compute: Callable[..., Array], inputs: State, result: Callable[[Array], Array]) -> Simulation:
    """For work whose steps are all alike, which a loop under jit would do only once."""
    run, given = jax.jit(compute), [jnp.array(part) for part in inputs]
    return shared.stepping(steps, lambda _: (run(*given).block_until_ready(),), (None,), result, lambda: None)


def gray_scott(n: int, steps: int) -> Simulation:
    def step(u: Array, v: Array) -> State:
        return shared.react(u, v, around(jnp, u), around(jnp, v))

    return looped(steps, step, shared.patches(n), lambda _, v: squares(v))


def heat2(n: int, steps: int) -> Simulation:
    return looped(steps, lambda u: shared.diffuse(jnp, u), shared.patches(n)[1:], squares)


def heat3(n: int, steps: int) -> Simulation:
    return looped(steps, lambda u: shared.diffuse(jnp, u), (shared.blocks(n),), squares)


def ising(n: int, steps: int) -> Simulation:
    def sweep(spins: Array, count: Array) -> State:
        draws = jax.random.uniform(jax.random.fold_in(jax.random.key(1), count), (n, n), jnp.float32)
        index = jnp.arange(n, dtype=jnp.int32)
        for colour in range(2):
            flip = draws < jnp.exp(-(spins * around(jnp, spins)).astype(jnp.float32))
            spins = jnp.where(flip & ((index[:, None] + index) & 1 == colour), -spins, spins)
        return spins, count + 1

    return looped(steps, sweep, (np.ones((n, n), np.int8), np.uint32(0)), lambda spins, _: spins.mean())


def mean(n: int, steps: int) -> Simulation:
    def estimate(seed: Array) -> Array:
        x = jax.random.uniform(jax.random.key(seed), (10, n))
        return jnp.exp(-(x * x).sum(0)).mean()

    return repeated(steps, estimate, (1,), float)


def gravity(n: int, steps: int) -> Simulation:
    def pulls(place: Array, mass: Array) -> Array:
        return jnp.stack(lax.map(lambda here: shared.pull_on(jnp, here, place, mass), place.T, batch_size=4096))

    return repeated(steps, pulls, shared.cloud(n), squares)


def boltzmann(n: int, steps: int) -> Simulation:
    def step(*before: Array) -> State:
        f = [jnp.roll(before[q], (shared.CY[q], shared.CX[q]), (0, 1)) for q in range(9)]
        rho, ux, uy = shared.moments(f)
        return tuple(f[q] + 1.2 * (shared.equilibrium(q, rho, ux, uy) - f[q]) for q in range(9))

    return looped(steps, step, tuple(shared.vortex(n)), lambda *f: shared.flow_energy(f))


def wave(n: int, steps: int) -> Simulation:
    def step(u: Array, before: Array, speed: Array) -> State:
        inner = (jnp.arange(n) > 0) & (jnp.arange(n) < n - 1)
        later = 2 * u - before + speed * speed * (around(jnp, u) - 4 * u)
        return jnp.where(inner[:, None] & inner, later, before), u, speed

    return looped(steps, step, shared.membrane(n), lambda u, *_: squares(u))


def mandelbrot(n: int, steps: int) -> Simulation:
    def counts(axis: Array) -> Array:
        def step(_: Array, state: State) -> State:
            x, y, count = state
            inside = x * x + y * y <= 4  # a point that has escaped goes to infinity or NaN, and stays out
            return x * x - y * y + (axis - 2), 2 * x * y + (axis[:, None] - 1.5), count + inside

        start = jnp.zeros((n, n)), jnp.zeros((n, n)), jnp.zeros((n, n), jnp.int32)
        return lax.fori_loop(0, 256, step, start, unroll=16)[2]

    return repeated(steps, counts, (3 * np.arange(n) / n,), jnp.sum)


def molecules(side: int, steps: int) -> Simulation:
    box = 1.1 * side

    def step(place: Array, velocity: Array) -> State:
        def force(here: Array) -> State:
            apart = [here[axis] - place[axis] for axis in range(3)]
            dx, dy, dz = (d - box * jnp.round(d / box) for d in apart)
            r2 = dx * dx + dy * dy + dz * dz
            s = 1 / (r2 * r2 * r2)
            size = jnp.where((r2 > 0) & (r2 < 2.5**2), 24 * s * (2 * s - 1) / r2, 0)
            return (size * dx).sum(), (size * dy).sum(), (size * dz).sum()

        velocity += 0.002 * jnp.stack(lax.map(force, place.T, batch_size=4096))
        return place + 0.002 * velocity, velocity

    return looped(steps, step, shared.crystal(side), lambda _, velocity: squares(velocity))


def walk(n: int, steps: int) -> Simulation:
    def spread(seed: Array) -> Array:
        way = jax.random.bits(jax.random.key(seed), (1000, n), jnp.uint32) & 3
        x, y = (((way == k).astype(jnp.int32) - (way == k + 1)).sum(0, jnp.int32) for k in (0, 2))
        return (x * x + y * y).mean()

    return repeated(steps, spread, (1,), float)
