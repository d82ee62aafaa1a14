"""Writes tests/resources/complex-extremes.txt: NumPy's complex functions on awkward arguments.

    python3 tests/tools/complex_extremes.py > tests/resources/complex-extremes.txt

They are computed in long double, whose range leaves only true overflows. A line is a precision, a
formula in z, and the parts of its results, joined by " | ". The formula z itself gives the arguments.
"""

import itertools
from collections.abc import Callable
from typing import Any

import numpy as np

FUNCTIONS: dict[str, Callable[[Any], Any]] = {
    "exp(z)": np.exp,
    "log(z)": np.log,
    "sqrt(z)": np.sqrt,
    "sin(z)": np.sin,
    "cos(z)": np.cos,
    "sinh(z)": np.sinh,
    "cosh(z)": np.cosh,
    "tanh(z)": np.tanh,
    "pow(z, 0)": lambda z: z**0,
    # NumPy's quotient is NaN where both parts are infinite; C's is 0.
    "1 / z": lambda z: np.where(np.isinf(z.real) & np.isinf(z.imag), 0, 1 / z),
    "z / conj(z)": lambda z: z / np.conj(z),
}
# Where exp is just past its range and far past it; a subnormal number, and one near the largest.
PRECISIONS = {
    "double": (np.float64, 710.25, 800, 1e-310, 1.5e308),
    "float": (np.float32, 89, 120, 1e-40, 3e38),
}


def text(numbers: Any) -> str:
    return " ".join(map(str, numbers)).replace("inf", "Infinity").replace("nan", "NaN")


def main() -> None:
    for name, (real, near, past, tiny, huge) in PRECISIONS.items():
        parts = np.array([0, 1.5, -2, near, -past, past, tiny, huge, -huge, np.inf, -np.inf, np.nan], real)
        pairs = np.array(list(itertools.product(parts, parts)))
        print(name, "z", text(pairs.ravel()), sep=" | ")
        for formula, function in FUNCTIONS.items():
            with np.errstate(all="ignore"):
                result = function(pairs.astype(np.longdouble).view(np.clongdouble).ravel())
                print(name, formula, text(result.view(np.longdouble).astype(real)), sep=" | ")


if __name__ == "__main__":
    main()
