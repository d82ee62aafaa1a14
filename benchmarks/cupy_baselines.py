"""CuPy's times for the workloads named on the command line, on device arrays.

Prints one line for each: the name, the median microseconds per call, and the fastest method.
"""

import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import cupy as cp
import cupy.cublas
import numpy as np
from cupyx.scipy import fft, ndimage, signal, sparse
from scipy import ndimage as host_ndimage

Array = Any
Call = Callable[[], Array]


class Workload(NamedTuple):
    methods: dict[str, Call]
    is_right: Callable[[Array], bool]
    steps_per_call: int = 1


def random(*shape: int) -> Array:
    return cp.random.default_rng(len(shape) + shape[0]).random(shape)


def close(got: Array, expected: Array) -> bool:
    return bool(np.allclose(cp.asnumpy(got), cp.asnumpy(expected), rtol=1e-9, atol=0))


def convolution(rank: int, length: int, taps: int) -> Workload:
    x, kernel = random(*[length] * rank), random(*[taps] * rank)
    methods = {"fftconvolve": lambda: signal.fftconvolve(x, kernel, "same")}
    if rank == 1:
        methods["oaconvolve"] = lambda: signal.oaconvolve(x, kernel, "same")
        methods["convolve"] = lambda: signal.convolve(x, kernel, "same", "direct")
        methods["convolve1d"] = lambda: ndimage.convolve1d(x, kernel, mode="constant")
    corner = (x[(slice(taps),) * rank] * cp.flip(kernel)).sum()
    return Workload(methods, lambda out: close(out[(taps // 2,) * rank], corner))


def lookup(order: int) -> Workload:
    table, points = random(1024, 1024), random(2, 1 << 24) * 1023
    options = {"order": order, "prefilter": False, "mode": "mirror" if order > 1 else "constant"}
    first = host_ndimage.map_coordinates(table.get(), points[:, :99].get(), **options)
    return Workload(
        {"map_coordinates": lambda: ndimage.map_coordinates(table, points, **options)},
        lambda out: close(out[:99], first),
    )


def product(rows: int, columns: int, transposed: int) -> Workload:
    matrix = random(rows, columns).T if transposed else random(rows, columns)
    x, y = random(matrix.shape[1]), cp.empty(matrix.shape[0])
    methods = {
        "dot": lambda: cp.dot(matrix, x, out=y),
        "cublas.gemv": lambda: cp.cublas.gemv("N", 1.0, matrix, x, 0.0, y) or y,
    }
    return Workload(methods, lambda out: close(out[-1], (matrix[-1] * x).sum()))


def power_iteration(size: int) -> Workload:
    matrix, steps = random(size, size), 100

    def iterate() -> Array:
        """No test of convergence, so that CuPy never waits for the host."""
        vector = cp.ones(size)
        for _ in range(steps):
            image = matrix @ vector
            vector = image / cp.linalg.norm(image)
        return vector @ (matrix @ vector)

    largest = np.abs(np.linalg.eigvals(matrix.get())).max()
    return Workload({"loop": iterate}, lambda value: close(value, largest), steps)


def vortex_stepper(n: int) -> Call:
    """Each call makes one RK4 step, and returns the vorticity's half spectrum."""
    dt = 0.25 / n
    nu = 2 / (dt * (2 * (np.pi * n) ** 2) ** 2)
    kx, ky = 2 * np.pi * n * cp.fft.rfftfreq(n), 2 * np.pi * n * cp.fft.fftfreq(n)[:, None]
    k2 = kx**2 + ky**2
    dx, dy = 1j * kx, 1j * ky
    dx[n // 2] = dy[n // 2] = 0
    to_psi, damping = cp.where(k2 == 0, 0, -1 / k2), nu * k2**2
    x = cp.arange(n) / n - 0.5
    z = -k2 * cp.fft.rfft2(-0.25 * cp.exp(-(4 * x**2 + x[:, None] ** 2) / 0.045))

    def slope(w: Array) -> Array:
        psi = to_psi * w
        psi_x, psi_y, z_x, z_y = (cp.fft.irfft2(d * f) for f in (psi, w) for d in (dx, dy))
        return cp.fft.rfft2(psi_y * z_x - psi_x * z_y) - damping * w

    def step() -> Array:
        nonlocal z
        a = slope(z)
        b = slope(z + dt / 2 * a)
        c = slope(z + dt / 2 * b)
        z = z + dt / 6 * (a + 2 * (b + c) + slope(z + dt * c))
        return z

    return step


def turbulence(n: int) -> Workload:
    step = vortex_stepper(n)

    def is_right(spectrum: Array) -> bool:
        known = vortex_stepper(256)
        vorticity = cp.fft.irfft2([known() for _ in range(16)][-1])
        before, after = (float((cp.fft.irfft2(z) ** 2).sum()) for z in (spectrum, step()))
        return abs(float(vorticity[150, 140]) - 20.0717352230) < 1e-6 and 0.9 < after / before < 1

    return Workload({"plain": step}, is_right)


def bins(count: int, used: int, bits: int) -> Workload:
    """CuPy is given its indices as integers, which spares it a conversion."""
    weights = random(1 << 24).astype(f"float{bits}")
    places = cp.random.default_rng(1).integers(0, used, 1 << 24, dtype="int32")
    totals = cp.zeros(count, weights.dtype)
    expected = float(weights[places == places[0]].sum(dtype="float64"))

    def add_at() -> Array:
        totals.fill(0)
        cp.add.at(totals, places, weights)
        return totals

    return Workload(
        {"add.at": add_at, "bincount": lambda: cp.bincount(places, weights, count)},
        lambda out: abs(float(out[places[0]]) / expected - 1) < (1e-9 if bits == 64 else 1e-4),
    )


def transpose(*axes: int) -> Workload:
    x = random(256, 256, 256)
    return Workload(
        {"copy": lambda: x.transpose(axes).copy()}, lambda out: close(out[3], x.get().transpose(axes)[3])
    )


def total(*axes: int) -> Workload:
    x = random(256, 256, 256)
    return Workload({"sum": lambda: x.sum(axes)}, lambda out: close(out, x.get().sum(axes)))


def trig(name: str, kind: int, bits: int, *lengths: int) -> Workload:
    """A length with a minus sign is that of a batch. CuPy has only types 2 and 3."""
    x = random(*(abs(length) for length in lengths)).astype(f"float{bits}")
    axes = [axis for axis, length in enumerate(lengths) if length > 0]
    forward, inverse = getattr(fft, f"{name}n"), getattr(fft, f"i{name}n")
    return Workload(
        {f"{name}n": lambda: forward(x, kind, axes=axes)} if kind in (2, 3) else {},
        lambda out: float(abs(inverse(out, kind, axes=axes) - x).max()) < (1e-4 if bits == 32 else 1e-12),
    )


def sparse_product(kind: int, rows: int, bits: int) -> Workload:
    """The patterns are those of SolverWorkloads.java."""
    lengths = 1 + rows // cp.arange(1, rows + 1) if kind == 2 else cp.full(rows, (5, 180)[kind])
    starts = cp.concatenate([cp.zeros(1, "int64"), lengths.cumsum()])
    entry = cp.arange(int(starts[-1]))
    row = cp.searchsorted(starts, entry, "right") - 1
    k, side = entry - starts[row], int(rows**0.5)
    if kind == 0:
        columns = (row + cp.array([-side, -1, 0, 1, side])[k]) % rows
    else:
        columns = (k + random(entry.size)) / lengths[row] * rows
    x = random(rows).astype(f"float{bits}")
    columns, values = columns.astype("int32"), cp.full(entry.size, 0.5, x.dtype)
    matrix = sparse.csr_matrix((values, columns, starts.astype("int32")), (rows, rows))
    last = float(x[columns[int(starts[-2]):]].sum()) / 2
    return Workload({"cuSPARSE": lambda: matrix @ x}, lambda out: abs(float(out[-1]) / last - 1) < 1e-5)


def complex_product(size: int, adjoint: int) -> Workload:
    matrix, x = random(size, size) * (1 + 2j), random(size) * (2 - 1j)
    y, last = cp.empty_like(x), ((matrix[:, -1].conj() if adjoint else matrix[-1]) * x).sum()
    methods = {"cublas.gemv": lambda: cp.cublas.gemv("H" if adjoint else "N", 1.0, matrix, x, 0.0, y) or y}
    if adjoint:
        methods["dot"] = lambda: (x.conj() @ matrix).conj()
    return Workload(methods, lambda out: close(out[-1], last))


WORKLOADS: dict[str, Callable[..., Workload]] = {
    "convolution": convolution,
    "lookup": lookup,
    "product": product,
    "power": power_iteration,
    "turbulence": turbulence,
    "bins": bins,
    "transpose": transpose,
    "sum": total,
    "dct": partial(trig, "dct"),
    "dst": partial(trig, "dst"),
    "sparse": sparse_product,
    "complex": complex_product,
}


def microseconds(call: Call) -> float:
    """Queues calls back to back and then waits, as the Java side does."""

    def mean(calls: int) -> float:
        cp.cuda.Device().synchronize()
        start = time.perf_counter()
        for _ in range(calls):
            call()
        cp.cuda.Device().synchronize()
        return (time.perf_counter() - start) / calls * 1e6

    calls = max(1, int(30_000 / mean(2)))
    return statistics.median(mean(calls) for _ in range(5))


def main() -> None:
    for name in sys.argv[1:]:
        kind, *sizes = name.split(":")
        workload = WORKLOADS[kind](*map(int, sizes))
        times = {}
        for method, call in workload.methods.items():
            if not workload.is_right(call()):
                raise SystemExit(f"{name}: {method} gave a wrong result")
            times[method] = microseconds(call) / workload.steps_per_call
        if times:
            best = min(times, key=times.__getitem__)
            print(name, times[best], best, flush=True)


if __name__ == "__main__":
    main()
