"""FINUFFT's times for the workloads named on the command line, on all cores, with its plan made.

Prints one line for each: the name, the median microseconds per call, and the method.
"""

import statistics
import sys
import timeit

import finufft
import numpy as np


def microseconds(to_modes: bool, rank: int, side: int, bits: int, log_count: int, crowding: int) -> float:
    random = np.random.default_rng(1)
    tolerance, dtype = (1e-4, "complex64") if bits == 32 else (1e-6, "complex128")
    extent = 2 * np.pi * crowding ** (-1 / rank)
    points = (extent * random.random((rank, 1 << log_count))).astype(f"float{bits}")
    values, modes = np.zeros(1 << log_count, dtype), np.zeros((side,) * rank, dtype)
    given, out = (values, modes) if to_modes else (modes, values)
    given[...] = random.standard_normal(given.shape) + 1j * random.standard_normal(given.shape)
    plan = finufft.Plan(1 if to_modes else 2, modes.shape, eps=tolerance, dtype=dtype)

    def call() -> None:
        plan.setpts(*points)
        plan.execute(given, out)

    points[:, 0] = 0
    call()
    # The mode 0, and the point at 0, are plain sums.
    got = modes[(side // 2,) * rank] if to_modes else values[0]
    if abs(got - given.sum(dtype="complex128")) > 10 * tolerance * np.linalg.norm(given):
        raise SystemExit("FINUFFT gave a wrong result")
    return statistics.median(timeit.repeat(call, number=1, repeat=7)) * 1e6


def main() -> None:
    for name in sys.argv[1:]:
        kind, *sizes = name.split(":")
        print(name, microseconds(kind == "toModes", *map(int, sizes)), "plan", flush=True)


if __name__ == "__main__":
    main()
