"""Spectral steps in JAX, for the rows of Recordings.java."""

import math
from collections.abc import Callable
from typing import Any

import cupy as cp
import jax
import jax.numpy as jnp
import jax.scipy.fft

from rows import Array, Row, Shape, Work

Step = Callable[..., Any]


def repeated(row: Row, step: Step, unroll: bool = True) -> Step:
    """The loop is inside jit, as a recording's is inside run(n). `step` takes the state and constants."""
    def steps(state: Any, *constants: Any) -> Any:
        return jax.lax.fori_loop(0, row.option(0, 1), lambda _, s: step(s, *constants), state, unroll=unroll)

    return steps


def abs2(z: Array) -> Array:
    return z.real**2 + z.imag**2


def phases(row: Row, shape: Shape) -> Array:
    return cp.exp(1j * row.real(3, tuple(n if axis in row.axes else 1 for axis, n in enumerate(shape))))


def filtering(row: Row) -> Work:
    def step(z: Array, factors: Array) -> Array:
        z = jnp.fft.ifftn(jnp.fft.fftn(z, axes=row.axes) * factors, axes=row.axes)
        return z * jnp.exp(0.01j * abs2(z)) if row.operation == "split" else z

    return Work((row.complex(), phases(row, row.shape)), {"JAX": repeated(row, step)}, steps=row.option(0, 1))


def kicked(row: Row) -> Work:
    """JAX draws other random numbers, so it has no row with those."""
    kind, nodes = row.options[1], jnp.arange(100)

    def difference(a: Array) -> Array:
        return jnp.roll(a, -1, 1) - jnp.roll(a, 1, 1)

    def step(state: tuple[Array, Array, Array], factors: Array, v: Array) -> tuple[Array, Array, Array]:
        z, total, bins = state
        z = jnp.fft.ifftn(jnp.fft.fftn(z, axes=row.axes) * factors, axes=row.axes)
        power = abs2(difference(z) if kind == "own" else z)
        angle = jnp.interp(power, nodes * 4 / 99, jnp.sqrt(nodes)) if kind == "table" else power
        if kind == "neighbours":
            angle += difference(v)
        if kind == "bins":
            bins = bins.at[(64 * power).astype(int)].add(1, mode="drop")
        return z * jnp.exp(0.01j * angle), total + power.sum() if kind == "sum" else total, bins

    def shown(state: tuple[Array, Array, Array]) -> Array:
        return state[0] + (state[1] + (state[2] * jnp.arange(256)).mean()) / state[0].size

    inputs = ((row.complex(), cp.zeros(1), cp.zeros(256)), phases(row, row.shape), row.real(4))
    return Work(inputs, {} if kind == "randn" else {"JAX": repeated(row, step)}, shown, row.option(0, 1))


def padded(row: Row) -> Work:
    lengths = tuple(2 * n for n in row.shape)

    def step(x: Array, factors: Array) -> Array:
        return jnp.fft.irfftn(jnp.fft.rfftn(x, lengths) * factors)[tuple(map(slice, row.shape))]

    inputs = (row.real(1), phases(row, (*lengths[:-1], row.shape[-1] + 1)))
    return Work(inputs, {"JAX": repeated(row, step)}, steps=row.option(0, 1))


def cosine(row: Row) -> Work:
    return Work((row.real(1),), {"JAX": lambda x: jax.scipy.fft.dctn(x, axes=row.axes)})


def runge_kutta(slope: Step, dt: float) -> Step:
    def step(z: Array) -> Array:
        a = slope(z)
        b = slope(z + dt / 2 * a)
        c = slope(z + dt / 2 * b)
        return z + dt / 6 * (a + 2 * (b + c) + slope(z + dt * c))

    return step


def modes(n: int, xp: Any = jnp) -> Array:
    return (xp.arange(n) + n // 2) % n - n // 2


def turbulence(row: Row) -> Work:
    """JAX works out its factors inside its kernels. CuPy is faster with them stored."""
    n = row.shape[0]
    dt = 0.25 / n
    nu = 2 / (dt * (2 * (math.pi * n) ** 2) ** 2)

    def wavenumbers(xp: Any) -> tuple[Array, Array]:
        return 2 * math.pi * xp.arange(n // 2 + 1), 2 * math.pi * modes(n, xp)[:, None]

    def stepper(xp: Any) -> Step:
        kx, ky = wavenumbers(xp)
        k2 = kx**2 + ky**2
        to_psi, damping = xp.where(k2 == 0, 0, -1 / k2), nu * k2**2
        dx, dy = (1j * xp.where(abs(k) > math.pi * (n - 1), 0, k) for k in (kx, ky))

        def slope(w: Array) -> Array:
            parts = [d * f for f in (to_psi * w, w) for d in (dx, dy)]
            fields = xp.fft.irfft2(xp.stack(parts)) if xp is jnp else map(xp.fft.irfft2, parts)
            psi_x, psi_y, z_x, z_y = fields
            return xp.fft.rfft2(psi_y * z_x - psi_x * z_y) - damping * w

        return runge_kutta(slope, dt)

    x = cp.arange(n) / n - 0.5
    stream = cp.fft.rfft2(-0.25 * cp.exp(-(4 * x**2 + x[:, None] ** 2) / 0.045))
    start = cp.ascontiguousarray(-sum(k**2 for k in wavenumbers(cp)) * stream)
    methods = {"JAX": repeated(row, lambda w: stepper(jnp)(w))}
    if not row.options:
        methods["CuPy"] = stepper(cp)
    return Work((start,), methods, lambda w: cp.fft.irfft2(cp.from_dlpack(w)), row.option(0, 1))


def solitons(row: Row) -> Work:
    h, n = 1e-6, row.shape[1]
    k, x = jnp.arange(n // 2 + 1), 2 * math.pi * (jnp.arange(n) / n - 0.5)
    r = (1j * h * k**3)[:, None] + jnp.exp(2j * math.pi * (jnp.arange(64) + 0.5) / 64)
    e = jnp.exp(r)
    weights = (-4 - r + e * (4 - 3 * r + r**2), 2 + r + e * (r - 2), -4 - 3 * r - r**2 + e * (4 - r))
    f1, f2, f3 = (h * (weight / r**3).mean(1) for weight in weights)
    q, half = h * ((jnp.exp(r / 2) - 1) / r).mean(1), jnp.exp(0.5j * h * k**3)

    def slope(v: Array) -> Array:
        return -0.5j * k * jnp.fft.rfft(jnp.fft.irfft(v) ** 2)

    def step(v: Array) -> Array:
        nv = slope(v)
        a = half * v + q * nv
        na = slope(a)
        nb = slope(half * v + q * na)
        return half**2 * v + f1 * nv + 2 * f2 * (na + nb) + f3 * slope(half * a + q * (2 * nb - nv))

    u = sum(3 * size**2 / jnp.cosh(size * (x + shift) / 2) ** 2 for size, shift in ((25, 2), (16, 1)))
    return Work((jnp.fft.rfft(jnp.tile(u, (row.shape[0], 1))),), {"JAX": step}, jnp.fft.irfft)


def taylor_green(row: Row) -> Work:
    n, axes = row.shape[0], (1, 2, 3)

    def wavenumbers() -> list[Array]:
        return [modes(n)[:, None, None], modes(n)[:, None], jnp.arange(n // 2 + 1)]

    def cross(a: Any, b: Any) -> Array:
        return jnp.stack([a[i - 2] * b[i - 1] - a[i - 1] * b[i - 2] for i in range(3)])

    def slope(u: Array) -> Array:
        k = wavenumbers()
        k2 = sum(part**2 for part in k)
        fields = jnp.fft.irfftn(jnp.concatenate([u, 1j * cross(k, u)]), axes=axes)
        kept = math.prod(abs(part) < 2 / 3 * (n / 2 + 1) for part in k)
        force = kept * jnp.fft.rfftn(cross(fields[:3], fields[3:]), axes=axes)
        pressure = sum(part * f for part, f in zip(k, force)) / jnp.maximum(k2, 1)
        return force - jnp.stack([part * pressure for part in k]) - 0.000625 * k2 * u

    def measures(u: Array) -> Array:
        fields = (u, 1j * cross(wavenumbers(), u))
        return jnp.array([1.5 * (jnp.fft.irfftn(field, axes=axes) ** 2).mean() for field in fields])

    x, y, z = jnp.meshgrid(*[2 * math.pi * jnp.arange(n) / n] * 3, indexing="ij")
    u = jnp.stack([jnp.sin(x) * jnp.cos(y), -jnp.cos(x) * jnp.sin(y), 0 * x]) * jnp.cos(z)
    return Work((jnp.fft.rfftn(u, axes=axes),), {"JAX": runge_kutta(slope, 0.01)}, jax.jit(measures))


FAMILIES: dict[Callable[[Row], Work], str] = {
    filtering: "recordedFilter split",
    kicked: "kick",
    padded: "paddedFilter",
    cosine: "recordedDct",
    turbulence: "turbulence",
    solitons: "kdv",
    taylor_green: "taylorGreen",
}
