"""JAX under jit, and VkFFT, for the recordings of FusedWork.java that are named on the command line.

Prints lines as sweep_baselines.py does. VkFFT's have "/VkFFT" after the name.
"""

import ctypes
import math
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import cupy as cp
import jax
import jax.numpy as jnp
import jax.scipy.fft

from sweep_baselines import Array, Row, fingerprint, microseconds, row_of, start_jax


class Model(NamedTuple):
    """`step` takes the state and then the constants."""

    step: Callable[..., Array]
    state: Array
    constants: tuple[Array, ...] = ()
    shown: Callable[[Array], Array] = lambda state: state


def values(row: Row, shape: tuple[int, ...], seed: int) -> Array:
    return jnp.asarray(row.real(shape, seed).get())


def multiplier(row: Row) -> Array:
    shape = tuple(n if axis in row.axes else 1 for axis, n in enumerate(row.shape))
    return jnp.exp(1j * values(row, shape, 3))


def filtering(row: Row) -> Model:
    def step(z: Array, factors: Array) -> Array:
        z = jnp.fft.ifftn(jnp.fft.fftn(z, axes=row.axes) * factors, axes=row.axes)
        return z * jnp.exp(0.01j * (z.real**2 + z.imag**2)) if row.operation == "split" else z

    return Model(step, values(row, row.shape, 1) + 1j * values(row, row.shape, 2), (multiplier(row),))


def cosine(row: Row) -> Model:
    return Model(lambda x: jax.scipy.fft.dctn(x, axes=row.axes), values(row, row.shape, 1))


def runge_kutta(slope: Callable[[Array], Array], dt: float) -> Callable[[Array], Array]:
    def step(z: Array) -> Array:
        a = slope(z)
        b = slope(z + dt / 2 * a)
        c = slope(z + dt / 2 * b)
        return z + dt / 6 * (a + 2 * (b + c) + slope(z + dt * c))

    return step


def modes(n: int) -> Array:
    return (jnp.arange(n) + n // 2) % n - n // 2


def turbulence(row: Row) -> Model:
    n = row.shape[0]
    dt = 0.25 / n
    nu = 2 / (dt * (2 * (math.pi * n) ** 2) ** 2)

    def wavenumbers() -> tuple[Array, Array]:
        return 2 * math.pi * jnp.arange(n // 2 + 1), 2 * math.pi * modes(n)[:, None]

    def slope(w: Array) -> Array:
        kx, ky = wavenumbers()
        k2 = kx**2 + ky**2
        psi = w * jnp.where(k2 == 0, 0, -1 / k2)
        derivatives = [1j * k.at[n // 2].set(0) * f for f in (psi, w) for k in (kx, ky)]
        psi_x, psi_y, z_x, z_y = jnp.fft.irfft2(jnp.stack(derivatives))
        return jnp.fft.rfft2(psi_y * z_x - psi_x * z_y) - nu * k2**2 * w

    x = jnp.arange(n) / n - 0.5
    stream = jnp.fft.rfft2(-0.25 * jnp.exp(-(4 * x**2 + x[:, None] ** 2) / 0.045))
    return Model(runge_kutta(slope, dt), -sum(k**2 for k in wavenumbers()) * stream, (), jnp.fft.irfft2)


def solitons(row: Row) -> Model:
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
    return Model(step, jnp.fft.rfft(jnp.tile(u, (row.shape[0], 1))), (), jnp.fft.irfft)


def taylor_green(row: Row) -> Model:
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
    return Model(runge_kutta(slope, 0.01), jnp.fft.rfftn(u, axes=axes), (), jax.jit(measures))


MODELS = {
    "filter": filtering,
    "split": filtering,
    "dct": cosine,
    "turbulence": turbulence,
    "kdv": solitons,
    "taylorGreen": taylor_green,
}


def prepare(row: Row) -> tuple[Model, Any, tuple[float, float]]:
    model = MODELS[row.operation](row)

    def steps(state: Array, *constants: Array) -> Array:
        for _ in range(int(row.option or 1)):
            state = model.step(state, *constants)
        return state

    compiled = jax.jit(steps).lower(model.state, *model.constants).compile()
    shown = model.shown(compiled(model.state, *model.constants))
    return model, compiled, fingerprint(cp.from_dlpack(shown.block_until_ready()))


def build_vkfft(folder: str) -> ctypes.CDLL:
    source = next(Path(__file__).parent.rglob("vkfft_baseline.c"))
    library = f"{folder}/vkfft.so"
    toolkit = os.environ.get("CUDA_HOME", "/usr/local/cuda")
    places = [f"-I{source.parent}", f"-I{toolkit}/include", f"-L{toolkit}/lib64", f"-L{toolkit}/lib64/stubs"]
    links = [f"-Wl,-rpath,{toolkit}/lib64", "-lnvrtc", "-lcudart", "-lcuda", "-lm"]
    subprocess.run(["gcc", "-w", "-shared", "-fPIC", *places, source, *links, "-o", library], check=True)
    return ctypes.CDLL(library)


def time_vkfft(library: ctypes.CDLL, row: Row, model: Model) -> tuple[float, str, float, float]:
    data, *factors = (cp.from_dlpack(array).copy() for array in (model.state, *model.constants))
    lengths = (ctypes.c_uint64 * 3)(*reversed(row.shape))
    sizes = (ctypes.c_uint64(1), ctypes.c_void_p(data.data.ptr), ctypes.c_uint64(data.nbytes))
    multiplies = ctypes.c_void_p(factors[0].data.ptr if factors else None)
    if library.baseline_open(len(row.shape), lengths, *sizes, multiplies) or library.baseline_run():
        raise RuntimeError("VkFFT refused it")
    marks = fingerprint(data)
    time = microseconds(library.baseline_run, lambda _: cp.cuda.Device().synchronize())
    library.baseline_close()
    return (time, "VkFFT", *marks)


def main() -> None:
    start_jax()
    rows = {name: row_of(name) for name in sys.argv[1:]}
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(os.cpu_count()) as pool:
        vkfft = pool.submit(build_vkfft, folder)
        prepared = list(pool.map(prepare, rows.values()))
        pool.shutdown()
    for (name, row), (model, compiled, marks) in zip(rows.items(), prepared):
        time = microseconds(lambda: compiled(model.state, *model.constants), jax.block_until_ready)
        print(name, time, "JAX", *marks, flush=True)
    for (name, row), (model, _, _) in zip(rows.items(), prepared):
        # It has no filter that gives many rows one multiplier.
        if row.operation in ("filter", "dct") and len(row.axes) == len(row.shape):
            try:
                print(f"{name}/VkFFT", *time_vkfft(vkfft.result(), row, model), flush=True)
            except Exception as failure:
                print(name, "failed in VkFFT:", repr(failure), file=sys.stderr)


if __name__ == "__main__":
    main()
