"""The faster of CuPy and JAX under jit, for the rows of the sweep named on the command line.

Prints one line for each: the name, the median microseconds per call, the peer, and the result's
fingerprint and norm. Names, inputs and fingerprints are as in SweepRow.java. Each result is a dense
array in row-major order, as cufft4j's are.
"""

import itertools
import math
import multiprocessing
import os
import statistics
import sys
import time
from collections.abc import Callable
from concurrent.futures import Future, ProcessPoolExecutor, ThreadPoolExecutor
from functools import cache
from typing import Any, NamedTuple

import cupy as cp
import jax
import jax.numpy as jnp
import jax.scipy.fft
import jax.scipy.ndimage
from cupyx.scipy import fft, ndimage

Array = Any
Shape = tuple[int, ...]
MODULUS = 1000003
PROCESSES = 10


class Row(NamedTuple):
    operation: str
    option: str
    bits: int
    axes: Shape
    shape: Shape

    def real(self, shape: Shape = (), seed: int = 1) -> Array:
        return pattern(math.prod(shape or self.shape), seed, self.bits).reshape(shape or self.shape)

    def along(self, length: int) -> Shape:
        return tuple(length if axis in self.axes else 1 for axis in range(len(self.shape)))


class Work(NamedTuple):
    inputs: tuple[Array, ...]
    in_cupy: Callable[..., Array]
    in_jax: Callable[..., Array] | None = None
    shown: Callable[[Array], Array] = lambda result: result


@cache
def pattern(count: int, seed: int, bits: int) -> Array:
    i = cp.arange(count)
    return (i * (i + 7919 * seed) % MODULUS / MODULUS).astype(f"float{bits}")


def in_both(compute: Callable[..., Array], *inputs: Array) -> Work:
    return Work(inputs, lambda *given: compute(cp, *given), lambda *given: compute(jnp, *given))


def resampled(xp: Any, x: Array, axis: int) -> Array:
    n = x.shape[axis]
    m = n // 3 if n % 2 else n // 2
    kept = xp.fft.rfft(x, axis=axis)[(slice(None),) * axis + (slice(m // 2 + 1),)]
    is_nyquist = (2 * xp.arange(m // 2 + 1) == m).reshape(-1, *[1] * (x.ndim - axis - 1))
    return xp.fft.irfft(xp.where(is_nyquist, 2 * kept.real, kept) * (m / n), m, axis)


def transform(row: Row) -> Work:
    x, axes = row.real(), row.axes
    z = x + 1j * row.real(seed=2) if row.operation in ("fft", "filter") else None
    match row.operation:
        case "fft":
            return in_both(lambda xp, z: xp.fft.fftn(z, axes=axes), z)
        case "rfft":
            return in_both(lambda xp, x: xp.fft.rfftn(x, axes=axes), x)
        case "irfft":
            spectrum = cp.ascontiguousarray(cp.fft.rfftn(x, axes=axes))
            return in_both(lambda xp, s: xp.fft.irfftn(s, [row.shape[a] for a in axes], axes), spectrum)
        case "filter":
            return in_both(lambda xp, z, m: xp.fft.ifftn(xp.fft.fftn(z) * m), z, x)
        case "dct":
            return Work((x,), lambda x: fft.dctn(x, axes=axes), lambda x: jax.scipy.fft.dctn(x, axes=axes))
        case "dst":
            return Work((x,), lambda x: fft.dstn(x, axes=axes))
    return in_both(lambda xp, x: resampled(xp, x, axes[0]), x)


def shifted_sum(x: Array, taps: Array) -> Array:
    """XLA makes one kernel of this, and unlike its convolution it keeps all of a float's digits."""
    padded = jnp.pad(x, [(k // 2, k // 2) for k in taps.shape])
    return sum(
        jnp.flip(taps)[tap] * padded[tuple(slice(j, j + n) for j, n in zip(tap, x.shape))]
        for tap in itertools.product(*map(range, taps.shape))
    )


def stencil(row: Row) -> Work:
    x = row.real()
    if row.operation == "convolve":
        taps = row.real(row.along(int(row.option)), 2)
        return Work((x, taps), lambda x, taps: ndimage.convolve(x, taps, mode="constant"), shifted_sum)
    cross = cp.zeros(row.along(3), x.dtype)
    for axis in row.axes:
        cross[tuple(slice(None) if a == axis else 1 for a in row.axes)] += cp.array([1, -2, 1])
    return Work(
        (x,),
        lambda x: ndimage.convolve(x, cross, mode="wrap"),
        lambda x: sum(jnp.roll(x, by, a) for a in row.axes for by in (1, -1)) - 2 * x.ndim * x,
    )


def interpolation(row: Row) -> Work:
    x = row.real()
    points = cp.stack([1 + (n - 3) * row.real((x.size,), 2 + a) for a, n in enumerate(row.shape)])
    if row.operation == "linear":
        return Work(
            (x, points),
            lambda x, points: ndimage.map_coordinates(x, points, order=1),
            lambda x, points: jax.scipy.ndimage.map_coordinates(x, list(points), 1, "nearest"),
        )

    def coefficients(values: Array) -> Array:
        return ndimage.spline_filter(values, output=x.dtype, mode="grid-wrap")

    def look_up(table: Array) -> Array:
        return ndimage.map_coordinates(table, points, prefilter=False, mode="mirror")

    if row.operation == "cubic":
        return Work((coefficients(x),), look_up)
    return Work((x,), coefficients, None, look_up)


def formula(row: Row) -> Work:
    x, axis = row.real(), row.axes[0]
    n = row.shape[axis]
    match row.operation:
        case "sum":
            return in_both(lambda xp, x: x.sum(row.axes), x)
        case "argmax":
            return in_both(lambda xp, x: x.argmax(axis if len(row.axes) == 1 else None), x)
        case "broadcast":
            return in_both(lambda xp, x, w: x * w, x, row.real(row.along(n), 2))
        case "mode":
            modes = cp.rint(cp.fft.fftfreq(n) * n).astype(x.dtype).reshape(row.along(n))
            return in_both(lambda xp, x, k: x * k, x, modes)
    places = (row.real(seed=2) * 256).astype("int32")
    return Work(
        (places, x),
        lambda places, x: cp.bincount(places, x, 256),
        lambda places, x: jnp.zeros(256, x.dtype).at[places].add(x),
    )


def rearrangement(row: Row) -> Work:
    x, axis = row.real(), row.axes[0]
    match row.operation:
        case "roll":
            return in_both(lambda xp, x: xp.roll(x, 5, axis), x)
        case "pad":
            return in_both(lambda xp, x: xp.pad(x, 2, "wrap"), x)
        case "transpose":
            return in_both(lambda xp, x: x.T, x)
    places = (cp.arange(x.size) * MODULUS % x.size).astype("int32")
    return in_both(lambda xp, x, places: x[places], x, places)


def product(row: Row) -> Work:
    vector = row.real(row.shape[:1], 2)
    return in_both(lambda xp, a, v: a @ v if row.axes == (1,) else v @ a, row.real(), vector)


FAMILIES: dict[Callable[[Row], Work], str] = {
    transform: "fft rfft irfft filter dct dst resample",
    stencil: "convolve laplacian",
    interpolation: "linear cubic spline",
    formula: "sum argmax broadcast mode bins",
    rearrangement: "roll pad transpose take",
    product: "product",
}


def row_of(name: str) -> Row:
    label, bits, axis, *lengths = name.split(":")
    operation, _, option = label.partition(".")
    axes = tuple(range(len(lengths))) if axis == "all" else (int(axis),)
    return Row(operation, option, int(bits), axes, tuple(map(int, lengths)))


def work_of(name: str) -> Work:
    row = row_of(name)
    return next(family for family, names in FAMILIES.items() if row.operation in names.split())(row)


def compile_ahead(name: str) -> Any:
    """Leaves CuPy's kernels in its cache, and returns JAX's."""
    work = work_of(name)
    fingerprint(work.shown(cp.ascontiguousarray(work.in_cupy(*work.inputs))))
    cp.fft.config.get_plan_cache().clear()
    shapes = [jax.ShapeDtypeStruct(given.shape, given.dtype) for given in work.inputs]
    return work.in_jax and jax.jit(work.in_jax).lower(*shapes).compile()


def fingerprint(result: Array) -> tuple[float, float]:
    flat = cp.ascontiguousarray(result).ravel()
    scalars = (flat.view(flat.real.dtype) if flat.dtype.kind == "c" else flat).astype("float64")
    weights = pattern(1 << 25, 9, 64)[: scalars.size] - 0.5
    return float(scalars @ weights), float(cp.linalg.norm(scalars))


def microseconds(call: Callable[[], Array], wait: Callable[[Array], Any]) -> float:
    def mean(calls: int) -> float:
        start = time.perf_counter()
        for _ in range(calls):
            result = call()
        wait(result)
        return (time.perf_counter() - start) / calls * 1e6

    mean(1)
    calls = max(1, int(6000 / mean(1)))
    return statistics.median(mean(calls) for _ in range(3))


def measure(name: str, compiled: Any) -> tuple[float, str, float, float]:
    work = work_of(name)

    def in_cupy() -> Array:
        return cp.ascontiguousarray(work.in_cupy(*work.inputs))

    marks = fingerprint(work.shown(in_cupy()))
    best = (microseconds(in_cupy, lambda _: cp.cuda.Device().synchronize()), "CuPy", *marks)
    if compiled:
        inputs = [jax.dlpack.from_dlpack(given) for given in work.inputs]
        marks = fingerprint(cp.from_dlpack(compiled(*inputs).block_until_ready()))
        best = min(best, (microseconds(lambda: compiled(*inputs), jax.block_until_ready), "JAX", *marks))
    return best


def start_jax() -> None:
    os.environ["XLA_PYTHON_CLIENT_PREALLOCATE"] = "false"
    jax.config.update("jax_enable_x64", True)
    jax.config.update("jax_default_matmul_precision", "highest")


compilations: dict[str, Future[Any]] = {}


def prepare(names: list[str]) -> None:
    start_jax()
    with ThreadPoolExecutor(2) as pool:
        compilations.update({name: pool.submit(compile_ahead, name) for name in names})
    cp.get_default_memory_pool().free_all_blocks()


def measure_prepared() -> None:
    for name, compilation in compilations.items():
        try:
            print(name, *measure(name, compilation.result()), flush=True)
        except Exception as failure:
            print(name, "failed:", repr(failure), file=sys.stderr)


def main() -> None:
    """Compiling takes minutes in one Python process. Several share it, and then take turns to measure."""
    names = sys.argv[1:]
    count = min(PROCESSES, len(names))
    workers = [ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) for _ in range(count)]
    for preparation in [worker.submit(prepare, names[i::count]) for i, worker in enumerate(workers)]:
        preparation.result()
    for worker in workers:
        with worker:
            worker.submit(measure_prepared).result()


if __name__ == "__main__":
    main()
