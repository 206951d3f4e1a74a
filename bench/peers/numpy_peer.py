"""numpy's sort as a peer: in place, with the copy of the input left untimed."""

import numpy as np
from peer import Input, Trial, dtype_named, serve, wall_milliseconds


def sort(source: Input, timing: str, key_type: str, count: str, *_: str) -> Trial | None:
    if timing != "host":
        return None
    keys = source.take(dtype_named(key_type), int(count))
    work = np.empty_like(keys)

    def run() -> float:
        work[:] = keys
        return wall_milliseconds(work.sort)

    return Trial(run, lambda: [work])


serve(f"numpy {np.__version__}", {"sort": sort})
