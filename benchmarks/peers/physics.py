"""JAX twins of the physical models. Large constants are arguments, so that XLA does not embed them."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from recordings import Step, repeated
from rows import Array, Row, Work

State = tuple[Array, ...]
STAGES = [
    [1 / 5],
    [3 / 40, 9 / 40],
    [44 / 45, -56 / 15, 32 / 9],
    [19372 / 6561, -25360 / 2187, 64448 / 6561, -212 / 729],
    [9017 / 3168, -355 / 33, 46732 / 5247, 49 / 176, -5103 / 18656],
    [35 / 384, 0, 500 / 1113, 125 / 192, -2187 / 6784, 11 / 84],
]
ERROR = [71 / 57600, 0, -71 / 16695, 71 / 1920, -17253 / 339200, 22 / 525, -1 / 40]
BETA = [-11.830e-3, 8.1038e-5, -9.5205e-8, 2.0737e-10, -5.3943e-13, 1.3486e-15, -2.5495e-18, 3.0524e-21,
        -1.7140e-24]


def stepping(row: Row, step: Step, state: State, *constants: Any) -> Work:
    """The first part of the state is checked."""
    return Work((state, *constants), {"JAX": repeated(row, step, False)}, lambda s: s[0], row.option(0, 1))


def demag_tensor(n: int, dx: float, dz: float) -> Array:
    def over(a: Array, b: Array) -> Array:
        return a / np.where(b == 0, np.inf, b)

    def ash(a: Array, b: Array, c: Array) -> Array:
        return np.arcsinh(over(a, np.hypot(b, c)))

    def f(x: Array, y: Array, z: Array) -> Array:
        r = np.sqrt(x*x + y*y + z*z)
        return (y/2*(z*z - x*x)*ash(y, x, z) + z/2*(y*y - x*x)*ash(z, x, y)
                - x*y*z*np.arctan(over(y*z, x*r)) + (2*x*x - y*y - z*z)*r/6)

    def g(x: Array, y: Array, z: Array) -> Array:
        r = np.sqrt(x*x + y*y + z*z)
        return (x*y*z*ash(z, x, y) + y/6*(3*z*z - y*y)*ash(x, y, z) + x/6*(3*z*z - x*x)*ash(y, x, z)
                - z**3/6*np.arctan(over(x*y, z*r)) - z*y*y/2*np.arctan(over(x*z, y*r))
                - z*x*x/2*np.arctan(over(y*z, x*r)) - x*y*r/3)

    x, y = np.meshgrid(*2 * [np.fft.fftfreq(2*n, 1 / (2*n)) * dx])
    r2 = x*x + y*y
    tensor = np.stack([r2 - 3*x*x, r2 - 3*y*y, r2, -3*x*y]) * over(dx*dx*dz, r2**2.5)
    near = r2 < 899.5 * dx*dx
    tensor[:, near] = 0
    for a, b, c in np.ndindex(3, 3, 3):
        u, v, z = x[near] + (a - 1)*dx, y[near] + (b - 1)*dx, (c - 1)*dz
        weight = math.prod((-1, 2, -1)[i] for i in (a, b, c)) / (dx*dx*dz)
        tensor[:, near] += weight * np.stack([f(u, v, z), f(v, u, z), f(z, v, u), g(u, v, z)])
    return tensor


def micromagnetics(row: Row) -> Work:
    n, ms, dx, tol, alpha = row.shape[0], 8e5, 500 / 128, 1e-5, 0.02
    tensor = jnp.fft.rfft2(jnp.asarray(-1e-7 * ms * demag_tensor(n, dx, 3), jnp.float32)).real
    applied, stiff = np.array([-24.6e-3, 4.3e-3, 0], "float32")[:, None, None], 26e-12 / ms / (dx*dx*1e-18)

    def torque(m: Array, N: Array) -> Array:
        s = jnp.fft.rfft2(m, s=(2*n, 2*n))
        d = jnp.fft.irfft2(jnp.stack([N[0]*s[0] + N[3]*s[1], N[3]*s[0] + N[1]*s[1], N[2]*s[2]]))[:, :n, :n]
        e = jnp.pad(m, ((0, 0), (1, 1), (1, 1)), "edge")
        b = applied + d + stiff * (e[:, 2:, 1:-1] + e[:, :-2, 1:-1] + e[:, 1:-1, 2:] + e[:, 1:-1, :-2] - 4*m)
        p = jnp.cross(m, b, axis=0)
        return -175.95 / (1 + alpha**2) * (p + alpha * jnp.cross(m, p, axis=0))

    def step(state: State, N: Array) -> State:
        o, k0, t, h, _ = state
        k = [k0]
        for weights in STAGES:
            m = o + h * sum(a * slope for a, slope in zip(weights, k) if a)
            m /= jnp.linalg.norm(m, axis=0)
            k.append(torque(m, N))
        err = h * jnp.linalg.norm(sum(e * slope for e, slope in zip(ERROR, k) if e), axis=0).max()
        ok, growth = err < tol, jnp.clip(0.8 * (tol / err)**0.2, 0.5, 2)
        o = jnp.where(ok, m, o)
        return o, jnp.where(ok, k[6], k0), t + ok*h, h * growth, o[:2].mean((1, 2))

    m = jnp.ones((3, n, n), "float32") * np.array([1, 0.1, 0], "float32")[:, None, None] / math.sqrt(1.01)
    start = (m, jax.jit(torque)(m, tensor), jnp.float64(0), jnp.float32(1e-4), jnp.zeros(2, "float32"))
    return stepping(row, step, start, tensor)


def homogenisation(row: Row) -> Work:
    n, h = row.shape[0], math.sqrt(0.5)
    i, load = jnp.arange(n) - n/2, np.array([1.0, 1, 1, 0, 0, 0])
    modulus = jnp.where(i[:, None, None]**2 + i[:, None]**2 + i**2 < (0.35 * n)**2, 1000.0, 1.0)
    stiffness = (np.outer(load, load) / 3 + 2 * np.eye(6))[..., None, None, None] * modulus

    def apply(p: Array, C: Array) -> Array:
        t = jnp.fft.rfftn((C * p).sum(1), axes=(1, 2, 3))
        z, y = jnp.arange(n//2 + 1.0), jnp.round(jnp.fft.fftfreq(n) * n)[:, None]
        x = y[:, None]
        k2 = x*x + y*y + z*z
        w = jnp.where((k2 == 0) | (2 * jnp.maximum(jnp.maximum(abs(x), abs(y)), z) == n), 0, 1 / k2)
        a, b = w * (t[0]*x + h*t[5]*y + h*t[4]*z), w * (h*t[5]*x + t[1]*y + h*t[3]*z)
        c = w * (h*t[4]*x + h*t[3]*y + t[2]*z)
        d = w * (a*x + b*y + c*z) / 2
        ux, uy, uz = a - d*x, b - d*y, c - d*z
        t = 2 * jnp.stack([x*ux, y*uy, z*uz, h * (y*uz + z*uy), h * (x*uz + z*ux), h * (x*uy + y*ux)])
        return jnp.fft.irfftn(t, (n, n, n), axes=(1, 2, 3))

    def step(state: State, C: Array) -> State:
        strain, r, p, old = state
        q = apply(p, C)
        a = old / (p * q).sum()
        r = r - a * q
        rr = (r * r).sum()
        return strain + a * p, r, r + rr / old * p, rr

    strain = jnp.ones((6, n, n, n)) * load[:, None, None, None]
    r = -jax.jit(apply)(strain, stiffness)
    return stepping(row, step, (strain, r, r, (r * r).sum()), stiffness)


def solve_by_library(bands: State, d: Array) -> Array:
    """Real systems along axis -2, with the real and imaginary parts as two right-hand sides."""
    n = d.shape[-2]
    sides = jnp.stack([d.real, d.imag], -1).swapaxes(-2, -3).reshape(-1, n, 2)
    x = lax.linalg.tridiagonal_solve(*(band.swapaxes(-1, -2).reshape(-1, n) for band in bands), sides)
    return lax.complex(x[..., 0], x[..., 1]).reshape(d.swapaxes(-1, -2).shape).swapaxes(-1, -2)


def solve_by_scans(bands: State, d: Array) -> Array:
    """Thomas's algorithm, since some versions of the library loop over the systems."""
    def down(last: State, row: State) -> tuple[State, ...]:
        w = 1 / (row[1] - row[0] * last[0])
        return 2 * ((row[2] * w, (row[3] - row[0] * last[1]) * w),)

    a, b, c, d = (jnp.moveaxis(x, -2, 0) for x in (*bands, d))
    rows = lax.scan(down, (0 * c[0], 0 * d[0]), (a, b, c, d), unroll=8)[1]
    x = lax.scan(lambda x, row: 2 * (row[1] - row[0] * x,), 0 * d[0], rows, reverse=True, unroll=8)[1]
    return jnp.moveaxis(x, 0, -2)


def rayleigh_benard(row: Row) -> Work:
    (nz, nx), dt, kappa = row.shape, 5e-4, 1 / math.sqrt(1e9 * 0.71)
    nu, s = 0.71 * kappa, np.arange(nz + 2) / (nz + 1)
    z = (s - 0.2 * np.sin(2*math.pi * s) / math.pi)[:, None]
    dz = z[2:] - z[:-2]
    below, above = 2 / ((z[1:-1] - z[:-2]) * dz), 2 / ((z[2:] - z[1:-1]) * dz)
    j, m = np.arange(nz)[:, None], np.arange(nx//2 + 1)
    k, keep, wall = 3.117 * m, 3 * m < nx, ((j == 0) * below + (j == nz - 1) * above) * 2 / z[1]**2

    def bands(one: float, f: Array) -> State:
        diagonal = one - f * (below + above + k*k)
        return tuple(np.broadcast_arrays(f * below * (j > 0), diagonal, f * above * (j < nz - 1)))

    def ddz(a: Array) -> Array:
        a = jnp.pad(a, ((1, 1), (0, 0)))
        return (a[2:] - a[:-2]) / dz

    def step(solve: Step, state: State, diffusion: State, poisson: State) -> State:
        q, psi, old = state
        u, w, o, t = jnp.fft.irfft(jnp.stack([-ddz(psi), 1j*k * psi, q[0], q[1]]), norm="forward")
        F = jnp.fft.rfft(jnp.stack([u*o, w*o, u*t, w*t]), norm="forward")
        new = keep * jnp.stack([1j*k * (q[1] - F[0]) - ddz(F[1]), 1j*k * (psi - F[2]) - ddz(F[3])])
        q = 2 * solve(diffusion, q + dt/2 * (1.5*new - 0.5*old).at[0].add(nu * wall * psi)) - q
        return q, solve(poisson, q[0]), new

    q = jnp.zeros((2, nz, nx//2 + 1), complex).at[1, :, 1].set(0.05 * np.sin(math.pi * z[1:-1, 0]))
    inputs = ((q, q[0], 0 * q), bands(1, -dt/2 * np.array([nu, kappa])[:, None, None]), bands(0, 1))
    solvers = {"JAX": solve_by_library, "JAX/scans": solve_by_scans}
    methods = {name: repeated(row, partial(step, solve), False) for name, solve in solvers.items()}
    return Work(inputs, methods, lambda state: state[0][1], row.option(0, 1))


def supercontinuum(row: Row) -> Work:
    n, h, dt, gamma, fr, w0 = row.shape[0], 1e-5, 12.5 / 8192, 0.11, 0.18, 2*math.pi * 299792.458 / 835
    w, t = -2*math.pi * np.fft.fftfreq(n, dt), np.fft.fftfreq(n) * n * dt
    half = np.exp(0.5j * h * sum(b * w**(j + 2) / math.factorial(j + 2) for j, b in enumerate(BETA)))
    raman = (t >= 0) * np.exp(-abs(t) / 0.032) * np.sin(t / 0.0122)

    def step(state: State, half: Array, R: Array, w: Array) -> State:
        def N(A: Array) -> Array:
            a = jnp.fft.ifft(A)
            response = jnp.fft.irfft(R * jnp.fft.rfft(a.real**2 + a.imag**2))
            return 1j*h*gamma * (1 + w / w0) * jnp.fft.fft(a * response)

        AI, k1 = half * state[0], half * N(state[0])
        k2 = N(AI + k1/2)
        k3 = N(AI + k2/2)
        return (half * (AI + k1/6 + k2/3 + k3/3) + N(half * (AI + k3)) / 6,)

    start = (np.fft.fft(100 / np.cosh(t / 0.0284)),)
    return stepping(row, step, start, half, 1 - fr + fr * np.fft.rfft(raman) / raman.sum(), w)


FAMILIES: dict[Callable[[Row], Work], str] = {
    micromagnetics: "micromagnetics",
    homogenisation: "homogenisation",
    rayleigh_benard: "rayleighBenard",
    supercontinuum: "supercontinuum",
}
