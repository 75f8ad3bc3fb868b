"""A numba compiler for functions that only kernels call.

numba makes machine code for each function, though the kernel that inlines it needs only its LLVM code. Leaving that
out takes a sixth off the first run. numba has no public option for it.
"""

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _LibraryForLinking(JITCodeLibrary):
    def _finalize_final_module(self) -> None:
        self._finalized = True


class InlineCompiler(Compiler):
    def __init__(self, typing_context: Any, target_context: Any, library: Any, *others: Any, **named: Any) -> None:
        library = _LibraryForLinking(target_context.codegen(), "inline")
        super().__init__(typing_context, target_context, library, *others, **named)
        self.state.targetctx = self.state.targetctx.subtarget(get_executable=_entry_point)


def _entry_point(*details: Any) -> object:
    """numba needs a distinct built-in method, as the key to the function's library. It never calls it."""
    return object().__sizeof__
