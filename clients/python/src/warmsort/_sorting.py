"""Turns the arguments of the sorting methods into one kind of job."""

import math
import operator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike

from . import _job
from ._arrays import Layout, as_integers, wire_type
from ._connection import Deadline
from ._device import DeviceArray
from ._errors import InvalidError
from ._job import Result, as_operand, layout_of
from ._options import SortOptions, request_fields
from ._session import Session
from .v1 import warmsort_pb2 as pb


def sort(
    session: Session,
    options: SortOptions,
    outs: dict[str, Any],
    keys: ArrayLike | DeviceArray,
    *,
    descending: bool,
    segments: ArrayLike | DeviceArray | None = None,
    axis: int = -1,
    values: ArrayLike | DeviceArray | None = None,
    limit: int | None = None,
    index_dtype: DTypeLike | None = None,
) -> tuple[Any, ...]:
    """`outs` names the wanted results in the response's order, each with the caller's array for it or None."""
    deadline = Deadline(options.get("timeout"))
    inputs = {}
    if segments is not None:
        inputs["segment_offsets"] = segments if isinstance(segments, DeviceArray) else as_integers("segments", segments)
    inputs["keys"] = as_operand("keys", keys)
    wire_type("keys", inputs["keys"].dtype)
    dtype, shape = layout_of(inputs["keys"])
    if axis not in range(-len(shape), len(shape)):
        raise InvalidError(f"axis {axis} is out of range for keys of shape {shape}")
    request = pb.SortRequest(
        axis=axis, descending=bool(descending), omit_keys="keys" not in outs, **request_fields(options, SortOptions)
    )

    kept = list(shape)
    if limit is not None:
        if operator.index(limit) < 0:
            raise InvalidError(f"k is {limit}, but must not be negative")
        request.limit = min(operator.index(limit), shape[axis])
        rows = 1 if segments is None else max(math.prod(inputs["segment_offsets"].shape) - 1, 0)
        kept[axis] = min(request.limit * rows, shape[axis])

    layouts = {"keys": Layout(dtype, tuple(kept))}
    if "values" in outs:
        inputs["values"] = as_operand("values", values)
        layouts["values"] = layout_of(inputs["values"])
        if layouts["values"].shape[: len(shape)] != shape:
            raise InvalidError(f"values have the shape {layouts['values'].shape}, which must start with {shape}")
    if "indices" in outs:
        if index_dtype is None:
            index_dtype = np.int64 if outs["indices"] is None else as_operand("out", outs["indices"]).dtype
        layouts["indices"] = Layout.of(index_dtype, kept)
        request.index_dtype = wire_type("dtype", layouts["indices"].dtype)
    if "segment_offsets" in outs:
        layouts["segment_offsets"] = layout_of(inputs["segment_offsets"])

    results = _job.run(session, request, inputs, [Result.into(outs[n], n, layouts[n]) for n in outs], deadline)
    return tuple(results[name] if out is None else out for name, out in outs.items())
