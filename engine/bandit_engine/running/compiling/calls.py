"""Translating each function to LLVM's language with Numba, which is kept from doing more.

Left to itself, Numba makes machine code for every function, and again inside each of its callers.
That is most of its time, and only the whole kernel is ever run.
"""

import math
import operator
from functools import cache
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Flags, compile_extra
from numba.core.registry import cpu_target
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin

MODULES: dict[str, Any] = {}  # by the name of each function that they define


class Collector(JITCodeLibrary):
    """A library for Numba that puts code in MODULES, where another would compile it."""

    def add_ir_module(self, module: Any) -> None:
        self._collect(str(module))

    def add_linking_library(self, library: Any) -> None:
        """Collect the code of a built-in function that Numba has written in Python."""
        if not isinstance(library, Collector):
            self._collect(library.get_llvm_str())

    def _collect(self, text: str) -> None:
        module = llvm.parse_assembly(text)
        for function in module.functions:
            if not function.is_declaration and function.linkage == llvm.Linkage.external:
                MODULES.setdefault(function.name, module)


@cache
def translated(function: FunctionType, arguments: tuple[types.Type, ...]) -> Any:
    """Return Numba's translation of a function, for arguments of these types."""
    flags = Flags()
    flags.no_compile = flags.no_rewrites = True
    flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt = False  # Numba's reference counting
    flags.error_model = "numpy"  # dividing by zero raises nothing
    typing, target = cpu_target.typing_context, cpu_target.target_context
    library = Collector(target.codegen(), function.__qualname__)
    return compile_extra(typing, target, function, arguments, None, flags, {}, library=library)


@cache
def template_for(function: FunctionType) -> type:
    """Return a template that tells Numba the type of a call to the function or method."""

    class Template(AbstractTemplate):
        key = function

        def generic(self, arguments: Any, keywords: Any) -> Any:
            if keywords:
                raise TypeError(f"Compiled code can't give {function.__name__} keyword arguments.")
            if owner := getattr(self, "this", None):
                result = translated(function, (owner, *arguments)).signature.return_type
                return signature(result, *arguments, recvr=owner)
            return translated(function, arguments).signature

    @lower_builtin(function, types.VarArg(types.Any))
    def call(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        callee = translated(function, signature.args).fndesc
        return context.call_internal(builder, callee, signature, values)

    return Template


@cache
def introduce(function: FunctionType) -> None:
    """Tell Numba of a function, so that other functions can call it."""
    infer_global(function, types.Function(template_for(function)))


@lower_builtin(operator.mul, types.int64, types.int64)
def _wrapping_product(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Emit a product that wraps, as the random numbers need. Numba assumes that none overflows."""
    return builder.mul(*values)


@lower_builtin(math.sqrt, types.float64)
def _square_root(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Emit a square root as one instruction, without the C library's check for a negative."""
    return builder.call(builder.module.declare_intrinsic("llvm.sqrt", [values[0].type]), values)
