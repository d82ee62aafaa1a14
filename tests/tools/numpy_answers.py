"""Writes what NumPy and SciPy give for .npy files, special functions and the wind example.

    python3 tests/tools/numpy_answers.py tests/resources
"""

import io
import itertools
import pathlib
import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.lib import format as npy
from scipy import interpolate, special, stats

TYPES = "f4 f8 c8 c16 b1 i1 i2 i4 i8 u1 u2 u4 u8".split()
FUNCTIONS = {"erf": special.erf, "erfc": special.erfc, "gamma": special.gamma, "logGamma": special.gammaln,
             "besselJ0": lambda x: special.jv(0, x), "besselJ1": lambda x: special.jv(1, x),
             "besselI0": special.i0, "asinh": np.arcsinh, "acosh": np.arccosh, "atanh": np.arctanh}


def words(numbers: Any) -> str:
    return " ".join(repr(float(x)) for x in numbers).replace("inf", "Infinity").replace("nan", "NaN")


def sample(code: str, shape: tuple[int, ...]) -> Any:
    values = np.arange(np.prod(shape, dtype=int)) - 2
    if code[0] in "iu":
        limits = np.iinfo(code)
        return np.resize(np.array([limits.max, limits.min, 7, limits.max // 3, 0], code), shape)
    numbers = values > 0 if code == "b1" else values / 3 + (1j * values**2 if code[0] == "c" else 0)
    return np.asarray(numbers).astype(code).reshape(shape)


def npy_lines() -> Iterator[str]:
    """Each has the type and form, the shape, the values in C order, and the file in hexadecimal."""
    shapes = itertools.cycle([(2, 3, 2), (), (5,), (3, 2), (1, 2, 1, 1, 1, 1, 1, 3)])
    versions = itertools.cycle([1, 2, 3])
    for code, (order, layout) in itertools.product(TYPES, [("<", "C"), (">", "F"), ("<", "F")]):
        array = np.array(sample(code, next(shapes)), order + code, order="C" if layout == "C" else "F")
        version = next(versions)
        file = io.BytesIO()
        npy.write_array(file, array, (version, 0))
        values = array.astype(complex if code[0] == "c" else float).ravel().view(float)
        yield " | ".join([f"{code} {order}{layout}{version}", " ".join(map(str, array.shape)), words(values),
                          file.getvalue().hex()])


def special_lines() -> Iterator[str]:
    points = [0, 2**-20, 0.5, 1, 1.5, 2.5, 5, 7.75, 8.5, 20.25, 30, 100, 1000.5, -0.5, -2.5, -7.25, np.nan]
    points += [8, 12, 16.5, -11.5, 24.875, 25, -25.25, 26, 170.5]
    yield "x " + words(points)
    for name, function in FUNCTIONS.items():
        with np.errstate(all="ignore"):
            yield f"{name} {words(function(np.array(points)))}"


def wind_energy(factor: float, hub: float) -> float:
    direction, speed = np.arange(360.0), 0.1 * (np.arange(300) + 0.5)

    def by_direction(values: list[float]) -> Any:
        return np.interp(direction, np.arange(12) * 30, values, period=360)[:, None]

    heights = np.array([10, 50, 100, 209])
    scale = by_direction([7.3, 7.2, 8, 9.9, 10.3, 9, 7.2, 8.9, 12.42, 12.1, 10.8, 8.3])
    scale *= factor * np.interp(hub, heights, (heights / 100) ** (1 / 7))
    shape = by_direction([2.1, 2.0, 2.2, 2.4, 2.5, 2.3, 2.1, 2.3, 2.4, 2.4, 2.3, 2.1])
    share = by_direction([4, 4, 5, 7, 8, 6, 6, 10, 14, 16, 13, 7])
    curve = interpolate.PchipInterpolator([3, 5, 7, 9, 11, 13, 25], [0, 0.35, 1.05, 2.1, 2.85, 3, 3])
    power = np.nan_to_num(curve(speed, extrapolate=False))
    density = stats.weibull_min.pdf(speed, shape, scale=scale)
    return float(8760 * 0.1 * (share / share.sum() * density * power).sum())


def main() -> None:
    folder = pathlib.Path(sys.argv[1])
    (folder / "npy-files.txt").write_text("\n".join(npy_lines()) + "\n")
    (folder / "special-functions.txt").write_text("\n".join(special_lines()) + "\n")
    print("Wind energy:", wind_energy(1, 100), [wind_energy(factor, 80) for factor in (0.9, 1, 1.2)])


if __name__ == "__main__":
    main()
