"""The usual workloads in PyTorch, with each step under torch.compile."""

import os
from collections.abc import Callable

import numpy as np
import shared
import torch
from shared import Array, Simulation, State, around, squares

DEVICE = os.environ["PEER_DEVICE"]


def compiled(steps: int, step: Callable[..., State], state: State, result: Callable[..., Array]) -> Simulation:
    start = tuple(torch.as_tensor(part, device=DEVICE) for part in state)
    wait = getattr(torch, DEVICE).synchronize
    return shared.stepping(steps, torch.compile(step, dynamic=False, fullgraph=True), start, result, wait)


def gray_scott(n: int, steps: int) -> Simulation:
    def step(u: Array, v: Array) -> State:
        return shared.react(u, v, around(torch, u), around(torch, v))

    return compiled(steps, step, shared.patches(n), lambda _, v: squares(v))


def heat3(n: int, steps: int) -> Simulation:
    return compiled(steps, lambda u: shared.diffuse(torch, u), (shared.blocks(n),), squares)


def ising(n: int, steps: int) -> Simulation:
    def sweep(spins: Array) -> State:
        draws, index = torch.rand(n, n, device=DEVICE), torch.arange(n, device=DEVICE, dtype=torch.int32)
        for colour in range(2):
            flip = draws < torch.exp(-(spins * around(torch, spins)).float())
            spins = torch.where(flip & ((index[:, None] + index) & 1 == colour), -spins, spins)
        return (spins,)

    return compiled(steps, sweep, (np.ones((n, n), np.int8),), lambda spins: spins.double().mean())


def mean(n: int, steps: int) -> Simulation:
    def estimate(_: Array) -> State:
        x = torch.rand(10, n, dtype=torch.float64, device=DEVICE)
        return (torch.exp(-sum(x[axis] * x[axis] for axis in range(10))).mean(),)

    return compiled(steps, estimate, (np.zeros(()),), float)


def gravity(n: int, steps: int) -> Simulation:
    def step(place: Array, mass: Array, _: Array) -> State:
        # In parts, since a table of all pairs may not fit.
        parts = [torch.stack(shared.pull_on(torch, some[:, :, None], place, mass)) for some in place.split(16384, 1)]
        return place, mass, torch.cat(parts, 1)

    return compiled(steps, step, (*shared.cloud(n), np.zeros((3, n))), lambda *state: squares(state[2]))
