"""How functions become machine code: `kernel` for those that Python calls, `inline` for those that kernels call."""

from collections.abc import Callable
from typing import Any, TypeVar

import numba
from numba.extending import overload, register_jitable

from mark1.compute.inline_compiler import InlineCompiler
from mark1.compute.kernel_cache import KernelCache

NUMBA_VERSION: str = numba.__version__

F = TypeVar("F", bound=Callable[..., Any])

# Kernels allocate nothing: their callers hand them every array. That lets them run without reference counts, which
# would otherwise cost more than a whole presentation.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_INLINE_OPTIONS = _OPTIONS | {"forceinline": True, "pipeline_class": InlineCompiler}


def kernel(function: F) -> F:
    """Compile at the first call, release the GIL, and keep the code on disk where a folder can be written."""
    compiled = numba.njit(nogil=True, no_cfunc_wrapper=True, **_OPTIONS)(function)
    compiled._cache = KernelCache(function)
    return compiled


def inline(function: F) -> F:
    """Let kernels use a function at no cost. It stays an ordinary function for Python."""
    return register_jitable(**_INLINE_OPTIONS)(function)


def by_type(cases: dict[type, Any], otherwise: Any = None) -> Callable[..., Any]:
    """Make an inline function that dispatches to one of `cases`.

    The case is chosen at compile time, by the NamedTuple class of the first argument.
    """

    def chosen(*arguments: Any) -> Any:
        return cases.get(type(arguments[0]), otherwise)(*arguments)

    @overload(chosen, strict=False, jit_options=_INLINE_OPTIONS)
    def choose(*arguments: Any) -> Any:
        return cases.get(arguments[0].instance_class, otherwise)

    return chosen
