import numpy as np
import pytest
from numpy.testing import assert_array_equal

import warmsort

NUMBERS = ["i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8", "f2", "f4", "f8"]


def assert_same(actual, expected):
    assert (type(actual), actual.dtype, actual.shape) == (np.ndarray, expected.dtype.newbyteorder("="), expected.shape)
    assert_array_equal(actual, expected)


@pytest.mark.parametrize("dtype", [*NUMBERS, "?", "M8[ms]", "m8[D]", ">i4", ">f8", ">M8[s]"])
def test_every_type_sorts_as_numpy_does(each_way, transport, random, dtype):
    keys = random.integers(-100, 100, 999).astype(dtype)
    if keys.dtype.kind in "fMm":
        keys[::7] = "nan" if keys.dtype.kind == "f" else "NaT"
    native = keys.astype(keys.dtype.newbyteorder("="))
    keys.flags.writeable = False

    assert_same(each_way.sort(keys), np.sort(native))
    assert each_way.last_stats.transport == transport
    assert_same(each_way.argsort(keys), np.argsort(native, kind="stable"))
    assert_array_equal(keys, native)


@pytest.mark.parametrize("axis", [0, 1, -1])
@pytest.mark.parametrize(
    "view",
    [
        np.asfortranarray,
        np.transpose,
        lambda a: a[::-2, 1:, ::3],
        lambda a: np.broadcast_to(a[0], a.shape),
        lambda a: a[:, :0],
    ],
)
def test_any_strides_along_any_axis(each_way, random, view, axis):
    keys = view(random.integers(0, 20, (5, 6, 7), np.int16))
    assert_same(each_way.sort(keys, axis=axis), np.sort(keys, axis))
    assert_same(each_way.argsort(keys, axis=axis), np.argsort(keys, axis, kind="stable"))


@pytest.mark.parametrize("keys", [[2**62 + 1, 2**62, -1], [2**63, 1e300, 0.5, np.inf, np.nan], []])
def test_a_list_that_numpy_holds_exactly_is_sorted(gpu, keys):
    assert_same(gpu.sort(keys), np.sort(keys))


def test_a_large_strided_array_is_copied_by_several_threads(gpu, random):
    keys = random.integers(0, 255, (2, 3 << 20), np.uint16).astype(">u2")[:, ::-1]
    assert_same(gpu.sort(keys), np.sort(keys, kind="stable"))


def test_unaligned_memory(each_way):
    keys = np.frombuffer(b"\0" + np.array([3, 1, 2]).tobytes(), np.int64, offset=1)
    assert each_way.sort(keys).tolist() == [1, 2, 3]


def test_order_of_nans_zeros_and_ties(each_way):
    keys = [2, np.nan, 0, -0.0, -np.nan, 2, -np.inf, np.inf]
    assert each_way.argsort(keys).tolist() == [6, 2, 3, 0, 5, 7, 1, 4]
    assert each_way.argsort(keys, descending=True).tolist() == [7, 0, 5, 2, 3, 6, 1, 4]
    assert each_way.argsort(keys, descending=True, nans="first").tolist() == [1, 4, 7, 0, 5, 2, 3, 6]
    assert each_way.argsort(np.array([5, 1, 9, 3, 7])[::-2]).tolist() == [2, 0, 1]
    assert_same(each_way.sort([]), np.array([]))


def test_index_types(each_way):
    assert_same(each_way.argsort([3, 1, 2], dtype="int32"), np.int32([1, 2, 0]))
    assert_same(each_way.argsort([3, 1, 2], out=np.empty(3, np.uint32)), np.uint32([1, 2, 0]))


@pytest.mark.parametrize("dtype", ["f4", ">i2", "c16", "U3", [("id", ">u4"), ("weight", "f8")]])
def test_values_of_any_fixed_size(each_way, random, dtype):
    keys = random.integers(0, 9, 50)
    values = np.arange(100).reshape(50, 2).astype(dtype)
    order = np.argsort(-keys, kind="stable")
    sorted_keys, sorted_values = each_way.sort_by_key(keys, values, descending=True)
    assert_same(sorted_keys, keys[order])
    assert_same(sorted_values, values[order])


@pytest.mark.parametrize("k", [0, 3, 40, 1 << 70])
def test_topk(each_way, random, k):
    keys = random.integers(0, 30, (40, 4)).astype("f4")
    order = np.argsort(-keys, axis=0, kind="stable")[:k]
    best, indices = each_way.topk(keys, k, axis=0)
    assert_same(indices, order)
    assert_same(best, np.take_along_axis(keys, order, 0))
    assert_same(each_way.topk(keys, k, largest=False)[0], np.sort(keys)[:, :k])


def test_ragged_rows(each_way):
    keys, offsets = [9, 1, 4, 2, 3], np.int32([0, 2, 2, 5])
    assert each_way.sort(keys, segments=offsets).tolist() == [1, 9, 2, 3, 4]
    assert each_way.argsort(keys, segments=offsets).tolist() == [1, 0, 1, 2, 0]
    smallest = each_way.topk_segments(keys, 2, offsets, largest=False)
    assert [part.tolist() for part in smallest] == [[1, 9, 2, 3], [1, 0, 1, 2], [0, 2, 2, 4]]


def test_out_may_be_the_input_or_a_strided_view(each_way):
    keys = np.array([4, 0, 3, 0, 1, 0], ">i4")
    view = keys[::2]
    assert each_way.sort(view, out=view) is view
    assert keys.tolist() == [1, 0, 3, 0, 4, 0]


def test_a_failed_job_leaves_its_input(each_way):
    keys = each_way.empty(3)
    keys[:] = [3, np.nan, 1]
    with pytest.raises(warmsort.InvalidError, match="index 1"):
        each_way.sort(keys, out=keys, nans="reject")
    with pytest.raises(warmsort.InvalidError, match="7"):
        each_way.sort(keys, out=keys, segments=[0, 7])
    assert_array_equal(keys, [3, np.nan, 1])


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda gpu: gpu.sort(["a"]), "keys is of type <U1"),
        (lambda gpu: gpu.sort([1j]), "complex128"),
        (lambda gpu: gpu.sort(3), r"axis -1 is out of range for keys of shape \(\)"),
        (lambda gpu: gpu.sort([3], axis=None), "axis None is out of range"),
        (lambda gpu: gpu.sort(np.ma.masked_equal([1, 2], 1)), "masked"),
        (lambda gpu: gpu.argsort([2**63 + 1, 2**63, 1]), "keys holds 9223372036854775809, which numpy would round"),
        (lambda gpu: gpu.sort(([0.5], [-(2**53) - 1])), "keys holds -9007199254740993"),
        (lambda gpu: gpu.sort_by_key([2, 1], [np.uint64(2**64 - 1), -1]), "values holds 18446744073709551615"),
        (lambda gpu: gpu.sort([1], nans="middle"), "one of last, first, reject"),
        (lambda gpu: gpu.sort([1], segments=[0.0, 1.0]), "segments must hold integers"),
        (lambda gpu: gpu.sort([1], out=[0]), "out must be an array"),
        (lambda gpu: gpu.sort([1], out=np.empty(2, int)), r"must be int64 of shape \(1,\)"),
        (lambda gpu: gpu.sort([1], out=np.frombuffer(bytes(8), int)), "read-only"),
        (lambda gpu: gpu.argsort([1], dtype="f4"), "index_dtype"),
        (lambda gpu: gpu.topk([1], -1), "k is -1"),
        (lambda gpu: gpu.sort_by_key([1], [None]), "fixed size"),
        (lambda gpu: gpu.sort_by_key([1], [1, 2]), r"must start with \(1,\)"),
        (lambda gpu: gpu.empty(-1), "negative"),
    ],
)
def test_bad_arguments_name_their_cause(gpu, call, complaint):
    with pytest.raises(warmsort.InvalidError, match=complaint):
        call(gpu)


def test_verify_reaches_the_daemon(gpu, monkeypatch):
    sent, call = [], gpu._session.connection.call
    monkeypatch.setattr(
        gpu._session.connection, "call", lambda *arguments: sent.append(arguments[1]) or call(*arguments)
    )
    assert gpu.argsort([3, 1, 2], verify=True).tolist() == [1, 2, 0]
    assert [request.verify for request in sent] == [True]


def test_a_misspelt_option_is_not_ignored(gpu):
    with pytest.raises(TypeError, match="limit"):
        gpu.sort([1], limit=1)


@pytest.mark.debian
def test_torch_tensors(each_way):
    import torch

    keys = torch.tensor([[3.0, 1.0], [2.0, 4.0], [0.0, 5.0]], requires_grad=True).T
    assert each_way.sort(keys).tolist() == torch.sort(keys).values.tolist()
    out = torch.empty(2, 3, dtype=torch.int64)
    assert each_way.argsort(keys, out=out) is out
    assert out.tolist() == torch.argsort(keys).tolist()
