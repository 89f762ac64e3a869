"""What one point of a workload does, for both of Numba's targets. Without fastmath, as Go is.

left and right are the neighbours of column i, so that a loop on the CPU can keep the edges apart.
"""

import math
import sys

import shared
from numba import njit
from shared import Array

if "with_numba_cuda" in sys.modules:
    from numba import cuda

    inlined = cuda.jit(device=True)
else:
    inlined = njit(inline="always")
react = inlined(shared.react)


@inlined
def before(i: int, n: int) -> int:
    return i - 1 if i > 0 else n - 1


@inlined
def after(i: int, n: int) -> int:
    return i + 1 if i < n - 1 else 0


@inlined
def around(u: Array, j: int, i: int, left: int, right: int) -> Array:
    n = u.shape[0]
    return u[j, left] + u[j, right] + u[before(j, n), i] + u[after(j, n), i]


@inlined
def mix(u: Array, v: Array, next_u: Array, next_v: Array, j: int, i: int, left: int, right: int) -> None:
    next_u[j, i], next_v[j, i] = react(u[j, i], v[j, i], around(u, j, i, left, right), around(v, j, i, left, right))


@inlined
def pull(place: Array, mass: Array, out: Array, i: int) -> None:
    here_x, here_y, here_z = place[0, i], place[1, i], place[2, i]
    x = y = z = 0.0
    for j in range(len(mass)):
        dx, dy, dz = place[0, j] - here_x, place[1, j] - here_y, place[2, j] - here_z
        r2 = dx * dx + dy * dy + dz * dz + 1e-4
        s = mass[j] / (r2 * math.sqrt(r2))
        x, y, z = x + s * dx, y + s * dy, z + s * dz
    out[0, i], out[1, i], out[2, i] = x, y, z


@inlined
def relax(p: float, weight: float, cu: float, square: float) -> float:
    return p + 1.2 * (weight * (1 + 3 * cu + 4.5 * cu * cu - 1.5 * square) - p)


@inlined
def collide(f: Array, out: Array, j: int, i: int, left: int, right: int) -> None:
    down, up = before(j, f.shape[1]), after(j, f.shape[1])
    f0, f1, f2, f3, f4 = f[0, j, i], f[1, j, left], f[2, down, i], f[3, j, right], f[4, up, i]
    f5, f6, f7, f8 = f[5, down, left], f[6, down, right], f[7, up, right], f[8, up, left]
    rho = f0 + f1 + f2 + f3 + f4 + f5 + f6 + f7 + f8
    ux, uy = (f1 - f3 + f5 - f6 - f7 + f8) / rho, (f2 - f4 + f5 + f6 - f7 - f8) / rho
    square, straight, diagonal = ux * ux + uy * uy, rho * (1 / 9), rho * (1 / 36)
    out[0, j, i] = relax(f0, 4 * straight, 0.0, square)
    out[1, j, i], out[3, j, i] = relax(f1, straight, ux, square), relax(f3, straight, -ux, square)
    out[2, j, i], out[4, j, i] = relax(f2, straight, uy, square), relax(f4, straight, -uy, square)
    out[5, j, i], out[7, j, i] = relax(f5, diagonal, ux + uy, square), relax(f7, diagonal, -ux - uy, square)
    out[6, j, i], out[8, j, i] = relax(f6, diagonal, uy - ux, square), relax(f8, diagonal, ux - uy, square)


@inlined
def swing(u: Array, earlier: Array, speed: Array, j: int, i: int) -> None:
    bend = u[j, i - 1] + u[j, i + 1] + u[j - 1, i] + u[j + 1, i] - 4 * u[j, i]
    earlier[j, i] = 2 * u[j, i] - earlier[j, i] + speed[j, i] * speed[j, i] * bend


@inlined
def escape(j: int, i: int, n: int) -> int:
    x, y, count = 0.0, 0.0, 0
    while count < 256 and x * x + y * y <= 4:
        x, y, count = x * x - y * y + (3 * i / n - 2), 2 * x * y + (3 * j / n - 1.5), count + 1
    return count


@inlined
def kick(place: Array, velocity: Array, box: float, i: int) -> None:
    x = y = z = 0.0
    for j in range(place.shape[1]):
        dx, dy, dz = place[0, i] - place[0, j], place[1, i] - place[1, j], place[2, i] - place[2, j]
        dx, dy, dz = dx - box * round(dx / box), dy - box * round(dy / box), dz - box * round(dz / box)
        r2 = dx * dx + dy * dy + dz * dz
        if j != i and r2 < 2.5 * 2.5:
            s = 1 / (r2 * r2 * r2)
            size = 24 * s * (2 * s - 1) / r2
            x, y, z = x + size * dx, y + size * dy, z + size * dz
    velocity[0, i] += 0.002 * x
    velocity[1, i] += 0.002 * y
    velocity[2, i] += 0.002 * z
