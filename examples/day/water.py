"""water.ipynb in JAX, with the whole time loop under jit."""

import jax
import jax.numpy as jnp
import matplotlib.pyplot as plt

jax.config.update("jax_enable_x64", True)
n, steps = 512, 2000


def flux(a: jax.Array, b: jax.Array, axis: int) -> jax.Array:
    u, v = a[axis] / a[0], b[axis] / b[0]
    speed = jnp.maximum(abs(u) + jnp.sqrt(a[0]), abs(v) + jnp.sqrt(b[0]))
    return ((u * a + v * b - speed * (b - a)) / 2).at[axis].add((a[0] ** 2 + b[0] ** 2) / 4)


def step(_: int, q: jax.Array) -> jax.Array:
    east, north = flux(q, jnp.roll(q, -1, 1), 1), flux(q, jnp.roll(q, -1, 2), 2)
    return q - 0.25 * (east - jnp.roll(east, 1, 1) + north - jnp.roll(north, 1, 2))


x, y = jnp.meshgrid(jnp.arange(n) / n - 0.4, jnp.arange(n) / n - 0.5, indexing="ij")
start = jnp.stack([1 + 0.5 * jnp.exp(-100 * (x * x + y * y)), 0 * x, 0 * x])
depth = jax.lax.fori_loop(0, steps, step, start)[0]
print(f"highest {depth.max():.8f}")
plt.colorbar(plt.imshow(depth.T, origin="lower"))
plt.savefig("water.png")
