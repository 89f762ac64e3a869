"""tension.ipynb in JAX: heatbath and overrelaxation in the SU(2) subgroups, stout smearing, and Wilson loops."""

import jax
import jax.numpy as jnp
import matplotlib.pyplot as plt
import numpy as np
from jax import Array, lax
from scipy.optimize import curve_fit

jax.config.update("jax_enable_x64", True)
L, beta, samples = 8, 5.7, 100
parity = jnp.indices((L,) * 4).sum(0) % 2


def mul(a: Array, b: Array) -> Array:
    return a[:, 0, None] * b[0] + a[:, 1, None] * b[1] + a[:, 2, None] * b[2]


def adj(a: Array) -> Array:
    return a.swapaxes(0, 1).conj()


def ahead(a: Array, mu: int, by: int = 1) -> Array:
    return jnp.roll(a, -by, 2 + mu)


def staples(u: Array, mu: int, dims: int) -> Array:
    up = (mul(mul(ahead(u[nu], mu), adj(ahead(u[mu], nu))), adj(u[nu])) for nu in range(dims) if nu != mu)
    down = (ahead(mul(adj(mul(u[mu], ahead(u[nu], mu))), u[nu]), nu, -1) for nu in range(dims) if nu != mu)
    return sum(up) + sum(down)


def heated(key: Array, alpha: Array) -> tuple[Array, Array]:
    def attempt(state: tuple[Array, Array]) -> tuple[Array, Array]:
        key, sub = jax.random.split(state[0])
        r = 1 - jax.random.uniform(sub, (4, *alpha.shape))
        d = -(jnp.log(r[0]) + jnp.cos(2 * jnp.pi * r[1]) ** 2 * jnp.log(r[2])) / alpha
        return key, jnp.where((state[1] > 1) & (r[3] ** 2 <= 1 - d / 2), 1 - d, state[1])

    key, x0 = lax.while_loop(lambda state: (state[1] > 1).any(), attempt, (key, 2 + 0 * alpha))
    x = jax.random.normal(key, (3, *alpha.shape))
    x *= jnp.sqrt((1 - x0**2) / (x * x).sum(0))
    return x0 + 1j * x[2], x[1] + 1j * x[0]


def update(u: Array, keys: Array, heat: Array, colour: Array) -> Array:
    for mu in range(4):
        link = u[mu]
        w = mul(link, staples(u, mu, 4))
        for group, (i, j) in enumerate([(0, 1), (1, 2), (0, 2)]):
            a, b = w[i, i].conj() + w[j, j], w[j, i].conj() - w[i, j]
            size = jnp.sqrt(abs(a) ** 2 + abs(b) ** 2)
            a, b = a / size, b / size
            p, q = lax.cond(heat, heated, lambda *_: (a, b), keys[mu, group], beta * size / 3)
            a, b = p * a - q * b.conj(), p * b + q * a.conj()
            link, w = (m.at[i].set(a * m[i] + b * m[j]).at[j].set(a.conj() * m[j] - b.conj() * m[i]) for m in (link, w))
        u = u.at[mu].set(jnp.where(parity == colour, link, u[mu]))
    return u


def stout(_: int, u: Array) -> Array:
    one, links = jnp.eye(3).reshape(3, 3, 1, 1, 1, 1), []
    for mu in range(3):
        w = 0.15 * mul(u[mu], staples(u, mu, 3))
        q = (adj(w) - w) / 2
        q -= one * jnp.trace(q) / 3
        links.append(lax.fori_loop(0, 12, lambda k, e: u[mu] + mul(q, e) / (12 - k), u[mu]))
    return jnp.stack([*links, u[3]])


@jax.jit
def sample(u: Array, key: Array) -> tuple[Array, Array]:
    keys = jax.random.split(key, (10, 4, 3))
    u = lax.fori_loop(0, 10, lambda k, u: update(u, keys[k], k < 2, k % 2), u)
    v, loops = lax.fori_loop(0, 6, stout, u), jnp.zeros((4, 2))
    for mu in range(3):
        across = v[mu]
        for r in range(1, 5):
            for t, up in enumerate([v[3], mul(v[3], ahead(v[3], 3))], 1):
                closed = mul(across, ahead(up, mu, r)) * mul(up, ahead(across, 3, t)).conj()
                loops = loops.at[r - 1, t - 1].add(closed.real.mean())
            across = mul(across, ahead(v[mu], mu, r))
    return u, loops


cold = jnp.broadcast_to(jnp.eye(3, dtype=complex).reshape(3, 3, 1, 1, 1, 1), (4, 3, 3, L, L, L, L))
W = np.array(lax.scan(sample, cold, jax.random.split(jax.random.key(1), 40 + samples))[1][40:])
bins = W.reshape(-1, 4, 4, 2).mean(1)
left = (bins.sum(0) - bins) / (len(bins) - 1)
V, rs = np.log(left[:, 1:, 0] / left[:, 1:, 1]), np.array([2.0, 3.0, 4.0])
covariance = np.cov(V.T, bias=True) * (len(bins) - 1)
p, errors = curve_fit(lambda r, c, s: c + s * r - np.pi / (12 * r), rs, V.mean(0), sigma=covariance, absolute_sigma=True)
print(f"sigma {p[1]:.4f} ± {errors[1, 1] ** 0.5:.4f}")
plt.errorbar(rs, V.mean(0), np.diag(covariance) ** 0.5, fmt="o")
plt.plot(rs, p[0] + p[1] * rs - np.pi / (12 * rs))
plt.savefig("tension.png")
