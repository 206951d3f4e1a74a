"""What the Python peers share: the protocol between the benchmark and a peer's process.

A peer is started with two paths, which it maps: the input and the output. It prints `ok DESCRIPTION`, and then answers
each line of its standard input with one line.

    JOB TIMING ARGUMENT...   get ready for the job that lies in the input   ok | skip
    run                      do that job once                               ok MILLISECONDS
    fetch                    copy the last run's result to the output       ok
    unload                   free the job's memory                          ok

TIMING is `device` or `host`. The arguments of every sort job are its key type, its number of keys, its number of
rows, and how many keys of each row to keep. A peer that cannot go on says why on its standard error, and exits.
"""

import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray


@dataclass(frozen=True)
class Trial:
    """A job that is ready to run."""

    run: Callable[[], float]
    result: Callable[[], list[NDArray[Any]]]


class Input:
    """Hands out the arrays that lie end to end in the input."""

    def __init__(self, data: NDArray[np.uint8]) -> None:
        self._rest = data

    def take(self, dtype: DTypeLike, *shape: int) -> NDArray[Any]:
        size = int(np.prod(shape)) * np.dtype(dtype).itemsize
        taken, self._rest = self._rest[:size], self._rest[size:]
        return taken.view(dtype).reshape(shape)


def dtype_named(name: str) -> np.dtype[Any]:
    return np.dtype("datetime64[ns]" if name == "time" else f"{name[0]}{int(name[1:]) // 8}")


def wall_milliseconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1000


def serve(description: str, jobs: Mapping[str, Callable[..., Trial | None]]) -> None:
    """Each job is called with the Input, the timing and the arguments, and returns None to skip."""
    source, output = (np.asarray(np.memmap(path, np.uint8)) for path in sys.argv[1:3])
    print("ok", description, flush=True)
    trial = None
    for line in sys.stdin:
        command, *arguments = line.split()
        reply = "ok"
        if trial is None:
            trial = jobs[command](Input(source), *arguments) if command in jobs else None
            reply = "ok" if trial else "skip"
        elif command == "run":
            reply = f"ok {trial.run()}"
        elif command == "fetch":
            store(trial.result(), output)
        else:
            trial = None
        print(reply, flush=True)


def store(arrays: list[NDArray[Any]], output: NDArray[np.uint8]) -> None:
    for array in arrays:
        output[: array.nbytes] = array.reshape(-1).view(np.uint8)
        output = output[array.nbytes :]
