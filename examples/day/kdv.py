"""kdv.ipynb in JAX, with the whole time loop under jit."""

import sys

import jax
import jax.numpy as jnp
import matplotlib.pyplot as plt

jax.config.update("jax_enable_x64", True)
jax.config.update("jax_platforms", "cuda" if "gpu" in sys.argv else "cpu")
n, frames, steps = 256, 200, 500
dt = 30.4 / jnp.pi / (frames * steps)
k = jnp.fft.rfftfreq(n, 1 / (jnp.pi * n))
E, g = jnp.exp(0.5j * 0.022**2 * k**3 * dt), -0.5j * k * dt


def slope(v: jax.Array) -> jax.Array:
    return g * jnp.fft.rfft(jnp.fft.irfft(v) ** 2)


def step(_: int, v: jax.Array) -> jax.Array:
    a = slope(v)
    b = slope(E * (v + a / 2))
    c = slope(E * v + b / 2)
    d = slope(E * (E * v + c))
    return E * (E * (v + a / 6) + (b + c) / 3) + d / 6


def frame(v: jax.Array, _: None) -> tuple[jax.Array, jax.Array]:
    v = jax.lax.fori_loop(0, steps, step, v)
    return v, jnp.fft.irfft(v)


_, history = jax.lax.scan(frame, jnp.fft.rfft(jnp.cos(2 * jnp.pi * jnp.arange(n) / n)), length=frames)
u = jax.device_get(history)[-1]
print(f"mean square {u @ u / n:.6f}, which should stay 0.5; highest {u.max():.4f}")
plt.colorbar(plt.imshow(history, origin="lower", extent=(0, 2, 0, 30.4 / jnp.pi), aspect="auto"))
plt.gca().set(xlabel="x", ylabel="t")
plt.savefig("kdv.png")
