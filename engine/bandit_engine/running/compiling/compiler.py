"""Python to machine code, by Numba and then LLVM. It is imported only in a process of its own."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
import numpy as np
from llvmlite import ir
from numba import types
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import cpu_target

from bandit_engine.core.copies import Copies
from bandit_engine.running.compiling import vectors  # noqa: F401
from bandit_engine.running.compiling.calls import MODULES, introduce, translated
from bandit_engine.running.compiling.layout import Layout
from bandit_engine.running.compiling.machine import SYMBOL, target_machine
from bandit_engine.running.compiling.objects import ADDRESS, INTEGER, place, type_of
from bandit_engine.running.compiling.reach import constants, reached


def machine_code(layout: Layout) -> bytes:
    """Return a line that names the outside symbols that a kernel needs, then its object file.

    The file has one function: the entry, on the object at a given address.
    """
    functions = reached(layout)
    for function in functions:
        introduce(function)
    with global_compiler_lock, _tables_as_arrays(functions):
        module = _linked(_entry(translated(functions[0], (type_of(layout), types.int64)).fndesc))
    machine = target_machine()
    tuning = llvm.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_unrolling = tuning.loop_vectorization = False  # except where `vectors` asks
    for _ in range(2 if Copies in layout.classes else 1):  # again, to keep vectors in registers
        passes = llvm.create_pass_builder(machine, tuning)
        passes.getModulePassManager().run(module, passes)
    outside = (v.name for v in (*module.functions, *module.global_variables) if v.is_declaration)
    needs = " ".join(name for name in outside if not name.startswith("llvm."))
    return f"{needs}\n".encode() + bytes(machine.emit_object(module))


@contextmanager
def _tables_as_arrays(functions: list[FunctionType]) -> Iterator[None]:
    """Swap the functions' constant tuples for arrays, since Numba indexes a tuple by branching.

    They are put back afterwards, as the next kernel's fingerprint is made from them.
    """
    with ExitStack() as undoing:
        for function in functions:
            for name, value in constants(function).items():
                if isinstance(value, tuple):
                    undoing.callback(function.__globals__.update, {name: value})
                    function.__globals__[name] = np.array(value)
        yield


def _entry(callee: Any) -> Any:
    """Return a function that C can call, around one in Numba's own convention."""
    context = cpu_target.target_context
    module = context.create_module(SYMBOL)
    entry = ir.Function(module, ir.FunctionType(INTEGER, [ADDRESS, INTEGER]), SYMBOL)
    builder = ir.IRBuilder(entry.append_basic_block())
    declared = context.declare_function(module, callee)
    call = context.call_conv.call_function
    address, number = entry.args
    arguments = place(builder, address, INTEGER(0)), number
    _, result = call(builder, declared, callee.restype, callee.argtypes, arguments)
    builder.ret(result)
    return llvm.parse_assembly(str(module))


def _linked(module: Any) -> Any:
    """Link in all that the module calls, marked to be inlined."""
    while wanted := [f.name for f in module.functions if f.is_declaration and f.name in MODULES]:
        for part in dict.fromkeys(MODULES[name] for name in wanted):
            module.link_in(part, preserve=True)
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration and value.name != SYMBOL:
            value.linkage = "internal"
            if value.is_function:
                value.add_function_attribute("alwaysinline")
    return module
