"""Running machine code. It needs LLVM's linker, which loads in a tenth of the time of Numba."""

import ctypes
import math
import sys
from collections.abc import Callable
from functools import cache
from typing import Any

import llvmlite.binding as llvm

SYMBOL = "kernel"
SIGNATURE = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_int64)  # releases the GIL


@cache
def host() -> tuple[str, str, str]:
    """Describe this processor. It goes in a kernel's name, as machines may share a home folder."""
    features = llvm.get_host_cpu_features().flatten()
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def vector_floats() -> int:
    """Return how many floats fit this processor's vectors, or 1 if those can't skip a lane."""
    features = host()[2].split(",")
    return 8 if "+avx512f" in features else 4 if "+avx2" in features else 1


def target_machine() -> Any:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    triple, cpu, features = host()
    target = llvm.Target.from_triple(triple)
    return target.create_target_machine(cpu, features, opt=2, codemodel="jitdefault", jit=True)


@cache
def _use_pythons_maths() -> None:
    """Link to Python's C library. On Windows, LLVM would find an older one whose `exp` differs."""
    if sys.platform == "win32":
        library = ctypes.CDLL("ucrtbase")
        for name in dir(math):
            if not name.startswith("_") and (function := getattr(library, name, None)):
                llvm.add_symbol(name, ctypes.cast(function, ctypes.c_void_p).value)


def linked(code: bytes) -> Callable[[int, int], int]:
    """Load what `machine_code` made, but refuse a missing symbol, on which LLVM would crash."""
    needs, _, object_file = code.partition(b"\n")
    _use_pythons_maths()
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    if missing := [name for name in needs.decode().split() if not llvm.address_of_symbol(name)]:
        raise LookupError(f"A kernel can't call {', '.join(missing)}.")
    engine.add_object_file(llvm.ObjectFileRef.from_data(object_file))
    engine.finalize_object()
    if not (address := engine.get_function_address(SYMBOL)):
        raise LookupError("The kernel has no entry.")
    function = SIGNATURE(address)
    vars(function)["engine"] = engine  # which owns the memory
    return function
