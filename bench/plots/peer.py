"""Times Matplotlib on the figures of main.go: the faster of two calls, in ms."""

import io
import json
import time
from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

POINTS, SIDE = 1_000_000, 4096
noise = np.random.default_rng(1).standard_normal(SIDE * SIDE)
history = np.exp(noise[:POINTS] / 3 - 20 * np.arange(POINTS) / POINTS)
waves = np.outer(np.cos(np.arange(SIDE) / 400), np.sin(np.arange(SIDE) / 300))


def residuals(axes: Axes, values: np.ndarray) -> None:
    axes.semilogy(values, label="CG")
    axes.set(xlabel="iteration", ylabel="residual")
    axes.legend(loc="upper right")


def heat_map(axes: Axes, values: np.ndarray) -> None:
    axes.figure.colorbar(axes.imshow(values, origin="lower"))


def milliseconds(draw: Callable[[Axes], object]) -> float:
    start = time.perf_counter()
    figure = Figure(figsize=(6, 3.9), dpi=192)
    draw(figure.subplots())
    figure.savefig(io.BytesIO(), format="png")
    return 1e3 * (time.perf_counter() - start)


cases: dict[str, Callable[[Axes], object]] = {
    "history, 300 points": lambda a: residuals(a, history[:300]),
    "history, 10⁶ points": lambda a: residuals(a, history),
    "scatter, 10⁶ points": lambda a: a.plot(noise[:POINTS], noise[POINTS : 2 * POINTS], ".", markersize=1),
    "heat map, 100²": lambda a: heat_map(a, noise[: 100 * 100].reshape(100, 100)),
    "heat map, 4096², smooth": lambda a: heat_map(a, waves),
    "heat map, 4096², noise": lambda a: heat_map(a, noise.reshape(SIDE, SIDE)),
    "contours, 4096², smooth": lambda a: a.figure.colorbar(a.contour(waves, 10)),
}
print(json.dumps({name: min(milliseconds(draw) for _ in range(2)) for name, draw in cases.items()}))
