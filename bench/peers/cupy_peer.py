"""CuPy's sort as a peer: in place, in memory allocated beforehand. A third argument `pinned` pins the host arrays."""

import sys
from typing import Any

import cupy as cp
import cupyx
import numpy as np
from numpy.typing import NDArray
from peer import Input, Trial, dtype_named, serve, wall_milliseconds

PINNED = sys.argv[3:] == ["pinned"]


def sort_on_device(keys: NDArray[Any]) -> Trial:
    resident = cp.empty(keys.shape, keys.dtype)
    resident.set(keys)
    work = cp.empty_like(resident)
    start, stop = cp.cuda.Event(), cp.cuda.Event()

    def run() -> float:
        work[:] = resident
        start.record()
        work.sort()
        stop.record()
        stop.synchronize()
        return float(cp.cuda.get_elapsed_time(start, stop))

    return Trial(run, lambda: [work.get()])


def sort_host_to_host(keys: NDArray[Any]) -> Trial:
    empty = cupyx.empty_pinned if PINNED else np.empty
    unsorted, result = empty(keys.shape, keys.dtype), empty(keys.shape, keys.dtype)
    unsorted[:] = keys
    work = cp.empty(keys.shape, keys.dtype)

    def round_trip() -> None:
        work.set(unsorted)
        work.sort()
        work.get(out=result)

    def run() -> float:
        result[:] = 0
        return wall_milliseconds(round_trip)

    return Trial(run, lambda: [result])


def sort(source: Input, timing: str, key_type: str, count: str, *_: str) -> Trial | None:
    if key_type == "time" or (PINNED and timing == "device"):
        return None
    keys = source.take(dtype_named(key_type), int(count))
    return sort_on_device(keys) if timing == "device" else sort_host_to_host(keys)


serve(f"CuPy {cp.__version__} on {cp.cuda.runtime.getDeviceProperties(0)['name'].decode()}", {"sort": sort})
