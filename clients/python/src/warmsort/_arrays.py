"""How numpy arrays look on the wire."""

import math
import operator
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, SupportsIndex

import numpy as np
from numpy.typing import DTypeLike, NDArray

from ._errors import InvalidError
from .v1 import warmsort_pb2 as pb

Array = NDArray[Any]
Bytes = NDArray[np.uint8]
Shape = SupportsIndex | Iterable[SupportsIndex]

_WIRE_TYPES = {
    ("b", 1): pb.DTYPE_U8,
    ("i", 1): pb.DTYPE_I8,
    ("i", 2): pb.DTYPE_I16,
    ("i", 4): pb.DTYPE_I32,
    ("i", 8): pb.DTYPE_I64,
    ("u", 1): pb.DTYPE_U8,
    ("u", 2): pb.DTYPE_U16,
    ("u", 4): pb.DTYPE_U32,
    ("u", 8): pb.DTYPE_U64,
    ("f", 2): pb.DTYPE_F16,
    ("f", 4): pb.DTYPE_F32,
    ("f", 8): pb.DTYPE_F64,
    ("M", 8): pb.DTYPE_TIME,
    ("m", 8): pb.DTYPE_TIME,
}


class Layout(NamedTuple):
    """A dense row-major array in this machine's byte order, which is the wire's."""

    dtype: np.dtype[Any]
    shape: tuple[int, ...]

    @staticmethod
    def of(dtype: DTypeLike, shape: Shape) -> "Layout":
        element = np.dtype(dtype)
        if element.hasobject or not element.itemsize:
            raise InvalidError(f"elements must have a fixed size, but these are of type {element}")
        lengths = tuple(map(operator.index, shape if isinstance(shape, Iterable) else [shape]))
        if min(lengths, default=0) < 0:
            raise InvalidError(f"the shape {lengths} has a negative length")
        return Layout(element if element.isnative else element.newbyteorder("="), lengths)

    @property
    def nbytes(self) -> int:
        return math.prod(self.shape) * self.dtype.itemsize

    def describe(self, message: pb.Array) -> None:
        """Elements that the daemon has no type for can still be values: they travel as one more axis of bytes."""
        known = _WIRE_TYPES.get((self.dtype.kind, self.dtype.itemsize))
        message.dtype = known or pb.DTYPE_U8
        message.shape[:] = self.shape if known else (*self.shape, self.dtype.itemsize)

    def answered_by(self, message: pb.Array) -> "Layout":
        """The true layout of a result for which this one was the upper bound."""
        return Layout(self.dtype, tuple(message.shape[: len(self.shape)]))

    def over(self, memory: Bytes) -> Array:
        return memory[: self.nbytes].view(self.dtype).reshape(self.shape)

    def empty(self) -> Array:
        return np.empty(self.shape, self.dtype)


def wire_type(name: str, dtype: np.dtype[Any]) -> pb.DType:
    known = _WIRE_TYPES.get((dtype.kind, dtype.itemsize))
    if known is None:
        raise InvalidError(
            f"{name} is of type {dtype}, but must be bool, an integer, float16 to float64, datetime64 or timedelta64"
        )
    return known


def as_input(name: str, source: Any) -> Array:
    """A view of whatever numpy can read, a torch tensor too."""
    if type(source) is np.ndarray:
        return source
    if isinstance(source, np.ma.MaskedArray):
        raise InvalidError(f"{name} is a masked array, whose mask would be lost: pass .compressed() or .filled()")
    array = np.asarray(source.detach() if hasattr(source, "detach") else source)
    if isinstance(source, Sequence) and array.dtype == np.float64:
        _require_unrounded(name, source, array)
    return array


def _require_unrounded(name: str, source: Sequence[Any], floats: Array) -> None:
    """numpy makes floats of a list whose numbers are not all of one type, even of [2**63, 1]."""
    large = np.abs(floats) >= 2**53
    if not large.any():
        return
    for number in np.asarray(source, dtype=object)[large]:
        if isinstance(number, int | np.integer) and int(number) != float(number):
            raise InvalidError(
                f"{name} holds {number}, which numpy would round to a float64: pass np.array(..., dtype=...)"
            )


def as_output(out: Any) -> Array:
    """A view of memory that the caller wants a result in."""
    array: Array = out.numpy() if hasattr(out, "detach") else out
    if not isinstance(array, np.ndarray):
        raise InvalidError(f"out must be an array or a tensor, not a {type(out).__name__}")
    if not array.flags.writeable:
        raise InvalidError("out is read-only")
    return np.asarray(array)


def as_integers(name: str, source: Any) -> NDArray[np.int64]:
    array = as_input(name, source)
    if array.size and array.dtype.kind not in "iu":
        raise InvalidError(f"{name} must hold integers, not {array.dtype}")
    return array.astype(np.int64, copy=False)


def require_fit(name: str, given: Layout, needed: Layout) -> None:
    if given != needed:
        raise InvalidError(
            f"{name} is {given.dtype} of shape {given.shape}, but must be {needed.dtype} of shape {needed.shape}"
        )


def is_dense(array: Array) -> bool:
    """Whether the array's memory is already what the wire carries."""
    return array.flags.c_contiguous and array.dtype.isnative


def bytes_of(array: Array) -> Bytes:
    """A view of a dense array, and a copy of any other."""
    dense = array if is_dense(array) else np.ascontiguousarray(array, array.dtype.newbyteorder("="))
    return dense.reshape(-1).view(np.uint8)
