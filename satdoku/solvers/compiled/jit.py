"""Compiling with Numba, and the bit operations that the compiled searches share."""

import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.extending import intrinsic

F = TypeVar("F", bound=Callable[..., Any])

# Numba renews its cache only when a function's own file changes, though the code that it calls is
# compiled in. So the name under which it is kept carries a checksum of the files here.
_FILES = sorted(Path(__file__).parent.glob("*.py"))
SOURCES = zlib.crc32(
    b"".join(f.read_bytes() for f in _FILES if f.stem not in ("loading", "search"))
)


class _Cache(FunctionCache):
    """What cannot be read is compiled anew, and what cannot be written is not kept."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return super().load_overload(signature, context)  # type: ignore[no-untyped-call]
        except Exception:  # a damaged pickle may raise anything
            with suppress(OSError):
                self.flush()  # type: ignore[no-untyped-call]
            return None

    def save_overload(self, signature: Any, code: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, code)  # type: ignore[no-untyped-call]


def compiled(function: F) -> F:
    function.__qualname__ += f"_{SOURCES:08x}"
    jitted: Any = numba.njit(nogil=True, error_model="numpy")(function)
    with suppress(RuntimeError):  # there is nowhere to write a cache, so each run compiles
        jitted._cache = _Cache(function)  # type: ignore[no-untyped-call]
    return cast(F, jitted)


def step(function: F) -> F:
    """A part of a compiled function, which is inlined there. Python cannot call it."""
    options: dict[str, Any] = dict(forceinline=True, no_cpython_wrapper=True, no_cfunc_wrapper=True)
    return cast(F, numba.njit(error_model="numpy", **options)(function))


def _pointer(context: Any, array: Any) -> Any:
    """An array's items, to be indexed as in C. The caller keeps the array alive.

    Numba counts references to an array at each call, and tests each index for being negative.
    """

    def build(target: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return target.make_array(array)(target, builder, arguments[0]).data

    if array.layout != "C":  # then Numba refuses the call
        return None
    return numba.types.CPointer(array.dtype)(array), build  # type: ignore[no-untyped-call]


pointer = cast(Callable[[Any], Any], intrinsic(_pointer))


@compiled
def ones(bits: Any) -> int:
    """The number of bits set. The compiler knows this loop, and makes it one instruction."""
    count, rest = 0, np.uint64(bits)
    while rest:
        rest &= rest - np.uint64(1)
        count += 1
    return count


@compiled
def lowest_bit(bits: Any) -> int:
    return ones(~bits & (bits - 1))


@compiled
def highest_bit(bits: int) -> int:
    for shift in (1, 2, 4, 8, 16, 32):
        bits |= bits >> shift
    return ones(bits) - 1
