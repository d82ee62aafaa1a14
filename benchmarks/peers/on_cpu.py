"""Times FINUFFT on all cores, with its plan made. Arguments and output are those of on_gpu.py."""

import sys

import finufft
import numpy as np

from rows import Array, fingerprint, microseconds, row_of


def measure(name: str) -> None:
    row = row_of(np, name)
    count = (1 << row.option(0, 20),)
    extent = 2 * np.pi * row.option(1, 1) ** (-1 / len(row.shape))
    points = [extent * row.real(2 + axis, count) for axis in row.axes]
    values, modes = row.complex(count), row.complex()
    kind, sign, given, out = (1, -1, values, modes) if row.operation == "toModes" else (2, 1, modes, values)
    tolerance = 1e-4 if row.bits == 32 else 1e-6
    plan = finufft.Plan(kind, row.shape, eps=tolerance, isign=sign, dtype=out.dtype, modeord=1)

    def call() -> Array:
        plan.setpts(*points)
        return plan.execute(given, out)

    print(name, "FINUFFT", microseconds(call, lambda _: None), *fingerprint(np, out), flush=True)


if __name__ == "__main__":
    for argument in sys.argv[2:]:
        measure(argument)
