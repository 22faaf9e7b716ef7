"""Teaches Numba to read the objects of `layout.py`: their attributes, methods and buffers.

Each is a bare address and a lane, so nothing is counted or allocated, and no Python is needed.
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

from bandit_engine.core.copies import Copies
from bandit_engine.running.compiling.calls import template_for
from bandit_engine.running.compiling.layout import BUFFERS, NUMBERS, Layout

BYTE = ir.IntType(8)
INTEGER = ir.IntType(64)
ADDRESS = BYTE.as_pointer()
PLACE = ir.LiteralStructType([ADDRESS, INTEGER])  # some slots, and which lane of them is meant


class Object(types.Type):
    """Numba's type for the objects of one layout."""

    def __init__(self, layout: Layout, number: int) -> None:
        self.layout, self.lanes = layout, layout.lanes
        self.fields = {
            name: Buffer(ITEMS[kind], self.lanes) if kind in ITEMS else type_of(kind)
            for name, kind in layout.fields
        }
        super().__init__(f"{layout.cls.__name__}{number}")


class Buffer(types.Type):
    """Numba's type for a buffer. A value of it points to the buffer's address and length."""

    def __init__(self, item: types.Type, lanes: int) -> None:
        self.item, self.lanes = item, lanes
        super().__init__(f"Buffer_{item}_{lanes}")


@register_model(Object)
@register_model(Buffer)
class Place(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: types.Type) -> None:
        super().__init__(manager, kind, PLACE)


ITEMS: dict[str | Layout, types.Type] = {BUFFERS["q"]: types.int64, BUFFERS["d"]: types.float64}
TYPES: dict[str | Layout, types.Type] = {
    NUMBERS[bool]: types.boolean,
    NUMBERS[int]: types.int64,
    NUMBERS[float]: types.float64,
}


def type_of(kind: str | Layout) -> types.Type:
    if isinstance(kind, Layout) and kind not in TYPES:
        for _, part in kind.fields:
            if isinstance(part, Layout):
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


def place(builder: Any, slots: Any, lane: Any) -> Any:
    return builder.insert_value(builder.insert_value(PLACE(ir.Undefined), slots, 0), lane, 1)


def _lane(builder: Any, kind: Object | Buffer, at: Any) -> Any:
    return INTEGER(0) if kind.lanes == 1 else builder.extract_value(at, 1)


def _slot(builder: Any, owner: Object | Buffer, at: Any, offset: int) -> Any:
    """Return the address of a slot's first lane."""
    slots = builder.extract_value(at, 0)
    return builder.gep(slots, [INTEGER(offset * owner.lanes)], inbounds=True)


def _fixed(builder: Any, slot: Any, kind: Any) -> Any:
    """Load an address or a length. They never change, so one load may serve a whole loop."""
    loaded = builder.load(builder.bitcast(slot, kind.as_pointer()))
    loaded.set_metadata("invariant.load", builder.module.add_metadata([]))
    return loaded


def _number(builder: Any, owner: Object, at: Any, name: str, kind: Any) -> Any:
    """Return the address of an attribute that is a number."""
    slot = _slot(builder, owner, at, owner.layout.offsets[name])
    lanes = builder.bitcast(slot, INTEGER.as_pointer())
    own = builder.gep(lanes, [_lane(builder, owner, at)], inbounds=True)
    return builder.bitcast(own, kind.as_pointer())


def _apart(builder: Any, access: Any, name: str) -> Any:
    """Tell LLVM that a store under one name changes nothing under another."""
    module = builder.module
    kind = module.add_metadata([name, module.add_metadata(["slots"]), INTEGER(0)])
    access.set_metadata("tbaa", module.add_metadata([kind, kind, INTEGER(0)]))
    return access


@lower_getattr_generic(Object)
def _get_attribute(context: Any, builder: Any, owner: Object, at: Any, name: str) -> Any:
    kind, lane = owner.fields[name], _lane(builder, owner, at)
    if isinstance(kind, Object | Buffer):
        return place(builder, _slot(builder, owner, at, owner.layout.offsets[name]), lane)
    stored = builder.load(_number(builder, owner, at, name, context.get_data_type(kind)))
    return context.get_data_as_value(builder, kind, _apart(builder, stored, name))


@lower_setattr_generic(Object)
def _set_attribute(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    (owner, kind), (at, value) = signature.args, values
    if isinstance(kind, Object | Buffer):
        raise TypeError(f"Compiled code can't replace {name}, only change what is in it.")
    slot = _number(builder, owner, at, name, context.get_data_type(kind))
    _apart(builder, builder.store(context.get_value_as_data(builder, kind, value), slot), name)


def _typed(function: Any, owner: type, signature_for: Any) -> None:
    @infer_global(function)
    class Template(AbstractTemplate):
        def generic(self, args: Any, keywords: Any) -> Any:
            return signature_for(args[0]) if isinstance(args[0], owner) else None


def _copy_signature(owner: Object) -> Any:
    return owner.fields["original"](owner, types.int64) if owner.layout.cls is Copies else None


_typed(len, Buffer, lambda buffer: types.int64(buffer))
_typed(operator.getitem, Buffer, lambda buffer: buffer.item(buffer, types.int64))
_typed(operator.setitem, Buffer, lambda buffer: types.none(buffer, types.int64, buffer.item))
_typed(operator.getitem, Object, _copy_signature)


def _item(context: Any, builder: Any, buffer: Buffer, at: Any, index: Any) -> Any:
    pointer = context.get_data_type(buffer.item).as_pointer()
    start = _fixed(builder, _slot(builder, buffer, at, 0), pointer)
    lanes = builder.gep(start, [builder.mul(index, INTEGER(buffer.lanes))], inbounds=True)
    return builder.gep(lanes, [_lane(builder, buffer, at)], inbounds=True)


@lower_builtin(operator.getitem, Object, types.int64)
def _get_copy(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    (at, lane), metadata = values, builder.module.add_metadata
    row = _fixed(builder, _slot(builder, signature.args[0], at, 0), ADDRESS)
    # So LLVM may read the row ahead of need, outside a loop.
    row.set_metadata("dereferenceable", metadata([INTEGER(signature.return_type.layout.size)]))
    row.set_metadata("align", metadata([INTEGER(8)]))
    return place(builder, row, lane)


@lower_builtin(len, Buffer)
def _length(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return _fixed(builder, _slot(builder, signature.args[0], values[0], 8), INTEGER)


@lower_builtin(operator.getitem, Buffer, types.int64)
def _get_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    buffer = signature.args[0]
    return _apart(builder, builder.load(_item(context, builder, buffer, *values)), buffer.name)


@lower_builtin(operator.setitem, Buffer, types.int64, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    buffer, (at, index, value) = signature.args[0], values
    item = _item(context, builder, buffer, at, index)
    _apart(builder, builder.store(value, item), buffer.name)
    return context.get_dummy_value()
