"""Teaches Numba to read the objects of `layout.py`: their attributes, methods and buffers.

Each is a bare address, so nothing is counted or allocated, and the code needs no Python to run.
"""

import operator
from types import FunctionType
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
)

from bandit_engine.running.compiling.calls import template_for
from bandit_engine.running.compiling.layout import BUFFERS, NUMBERS, Layout

BYTE = ir.IntType(8)
INTEGER = ir.IntType(64)
ADDRESS = BYTE.as_pointer()


class Object(types.Type):
    def __init__(self, layout: Layout, number: int) -> None:
        self.layout = layout
        self.fields = {name: type_of(kind) for name, kind in layout.fields}
        super().__init__(f"{layout.cls.__name__}{number}")


class Buffer(types.Type):
    """The address of its two slots."""

    def __init__(self, item: types.Type) -> None:
        self.item = item
        super().__init__(f"Buffer_{item}")


register_model(Object)(models.OpaqueModel)
register_model(Buffer)(models.OpaqueModel)
TYPES: dict[str | Layout, types.Type] = {
    NUMBERS[bool]: types.boolean,
    NUMBERS[int]: types.int64,
    NUMBERS[float]: types.float64,
    BUFFERS["q"]: Buffer(types.int64),
    BUFFERS["d"]: Buffer(types.float64),
}


def type_of(kind: str | Layout) -> types.Type:
    if isinstance(kind, Layout) and kind not in TYPES:
        for _, part in kind.fields:
            type_of(part)
        TYPES[kind] = Object(kind, len(TYPES))
    return TYPES[kind]


@infer_getattr
class Attributes(AttributeTemplate):
    key = Object

    def generic_resolve(self, owner: Object, name: str) -> types.Type | None:
        method = getattr(owner.layout.cls, name, None)
        if isinstance(method, FunctionType):
            return types.BoundFunction(template_for(method), owner)
        return owner.fields.get(name)


def _slot(builder: Any, row: Any, offset: int, kind: Any) -> Any:
    return builder.bitcast(builder.gep(row, [INTEGER(offset)], inbounds=True), kind.as_pointer())


def _fixed(builder: Any, row: Any, offset: int, kind: Any) -> Any:
    """An address or a length. They never change, so one load may serve a whole loop."""
    loaded = builder.load(_slot(builder, row, offset, kind))
    loaded.set_metadata("invariant.load", builder.module.add_metadata([]))
    return loaded


def _apart(builder: Any, access: Any, name: str) -> Any:
    """Tell LLVM that a store under one name changes nothing under another."""
    module = builder.module
    kind = module.add_metadata([name, module.add_metadata(["slots"]), INTEGER(0)])
    access.set_metadata("tbaa", module.add_metadata([kind, kind, INTEGER(0)]))
    return access


@lower_getattr_generic(Object)
def _get_attribute(context: Any, builder: Any, owner: Object, row: Any, name: str) -> Any:
    kind, offset = owner.fields[name], owner.layout.offsets[name]
    if isinstance(kind, Object):
        return _fixed(builder, row, offset, ADDRESS)
    if isinstance(kind, Buffer):
        return _slot(builder, row, offset, BYTE)
    stored = builder.load(_slot(builder, row, offset, context.get_data_type(kind)))
    return context.get_data_as_value(builder, kind, _apart(builder, stored, name))


@lower_setattr_generic(Object)
def _set_attribute(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    (owner, kind), (row, value) = signature.args, values
    if isinstance(kind, Object | Buffer):
        raise TypeError(f"Compiled code can't replace {name}, only change what is in it.")
    slot = _slot(builder, row, owner.layout.offsets[name], context.get_data_type(kind))
    _apart(builder, builder.store(context.get_value_as_data(builder, kind, value), slot), name)


def _typed(function: Any, signature_for: Any) -> None:
    @infer_global(function)
    class Template(AbstractTemplate):
        def generic(self, args: Any, keywords: Any) -> Any:
            return signature_for(args[0]) if isinstance(args[0], Buffer) else None


_typed(len, lambda buffer: types.int64(buffer))
_typed(operator.getitem, lambda buffer: buffer.item(buffer, types.int64))
_typed(operator.setitem, lambda buffer: types.none(buffer, types.int64, buffer.item))


def _item(context: Any, builder: Any, buffer: Buffer, slots: Any, place: Any) -> Any:
    start = _fixed(builder, slots, 0, context.get_data_type(buffer.item).as_pointer())
    return builder.gep(start, [place], inbounds=True)


@lower_builtin(len, Buffer)
def _length(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _fixed(builder, values[0], 8, INTEGER)


@lower_builtin(operator.getitem, Buffer, types.int64)
def _get_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    buffer = signature.args[0]
    return _apart(builder, builder.load(_item(context, builder, buffer, *values)), buffer.name)


@lower_builtin(operator.setitem, Buffer, types.int64, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    buffer, (slots, place, value) = signature.args[0], values
    item = _item(context, builder, buffer, slots, place)
    _apart(builder, builder.store(value, item), buffer.name)
    return context.get_dummy_value()
