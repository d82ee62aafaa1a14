"""VkFFT's fused convolution and its cosine transform, through vkfft_baseline.c."""

import ctypes
import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from rows import Array, Row


def can_run(row: Row) -> bool:
    """It has no filter that gives many rows one multiplier."""
    return row.operation in ("recordedFilter", "recordedDct") and len(row.axes) == len(row.shape)


@cache
def library() -> ctypes.CDLL:
    beside = Path(__file__).with_name("vkfft_baseline.c")
    toolkit = os.environ.get("CUDA_HOME", "/usr/local/cuda")
    places = [f"-I{beside.parent}", f"-I{toolkit}/include", f"-L{toolkit}/lib64", f"-L{toolkit}/lib64/stubs"]
    links = [f"-Wl,-rpath,{toolkit}/lib64", "-lnvrtc", "-lcudart", "-lcuda", "-lm"]
    with tempfile.TemporaryDirectory() as folder:
        built = f"{folder}/vkfft.so"
        subprocess.run(["gcc", "-w", "-shared", "-fPIC", *places, beside, *links, "-o", built], check=True)
        return ctypes.CDLL(built)


@contextmanager
def planned(data: Array, factors: Array = None) -> Iterator[Callable[[], Array]]:
    """A filter in place, or with no factors a DCT-II."""
    def run() -> Array:
        if library().baseline_run():
            raise RuntimeError("VkFFT failed")
        return data

    lengths = (ctypes.c_uint64 * 3)(*reversed(data.shape))
    sizes = (ctypes.c_uint64(1), ctypes.c_void_p(data.data.ptr), ctypes.c_uint64(data.nbytes))
    multiplier = ctypes.c_void_p(None if factors is None else factors.data.ptr)
    if library().baseline_open(data.ndim, lengths, *sizes, multiplier):
        raise RuntimeError("VkFFT refused it")
    yield run
    library().baseline_close()
