"""Turns a view into the text that travels to a bot, and back. Nothing but its declared fields gets through."""

from __future__ import annotations

import dataclasses
import enum
import json
import reprlib
import sys
from collections.abc import Mapping
from functools import cache, reduce

import umatobi

from ._course import Fault

TYPE_CHECKING = False  # Importing `typing` would slow every start.
if TYPE_CHECKING:
    from typing import Any

PLAIN = frozenset([int, float, str, bool, type(None)])
COLLECTIONS: dict[str, Any] = {"list": list, "set": set, "frozenset": frozenset, "bytes": bytes, "dict": dict}
ENCODER = json.JSONEncoder(separators=(",", ":"), ensure_ascii=False)
REMEDY = "keep numbers, text, tuples and frozensets in its fields, or define `write_view` and `read_view`"


def has_secrets(position: Any) -> bool:
    return callable(getattr(position, "seen_by", None)) and position.seen_by(umatobi.FIRST) is not None


def write(position: Any, seat: int) -> str:
    view = position.seen_by(seat)
    if type(view) is not type(position):
        remedy = (
            f"return a `{type(position).__name__}` with the secrets blanked, as `dataclasses.replace` does"
        )
        raise Fault(
            f"returns {reprlib.repr(view)} from `seen_by`, which is of another class; {remedy}", "seen_by"
        )
    if not hasattr(view, "write_view"):
        return ENCODER.encode(encode(view))
    text = view.write_view()
    if not isinstance(text, str) or "\0" in text:
        raise Fault(
            f"returns {reprlib.repr(text)} from `write_view`; return a text without zero bytes", "write_view"
        )
    if not hasattr(view, "read_view"):
        raise Fault("has no `read_view`; add a class method that undoes `write_view`", "write_view")
    return text


def read(cls: Any, text: str) -> umatobi.Game:
    view = cls.read_view(text) if hasattr(cls, "write_view") else decode(json.loads(text))
    if not isinstance(view, umatobi.Game):
        raise Fault(f"returns {reprlib.repr(view)} from `read_view`; return a position", "read_view")
    return view


@cache
def declared(cls: Any) -> list[str]:
    """A field that does not count in comparing positions, and has a default, is taken for a cache."""
    missing = dataclasses.MISSING
    fields = [field for field in dataclasses.fields(cls) if field.init]
    return [one.name for one in fields if one.compare or one.default is one.default_factory is missing]


def encode(value: Any) -> object:
    """A tuple becomes a JSON list. Any other collection or class becomes an object that names its kind."""
    cls: Any = type(value)
    if cls in PLAIN:
        return value
    if cls is tuple:
        return [item if type(item) in PLAIN else encode(item) for item in value]
    if hasattr(cls, "__dataclass_fields__"):
        return instance(cls, fields={name: encode(getattr(value, name)) for name in declared(cls)})
    if isinstance(value, enum.Enum):
        return instance(cls, arguments=[encode(value.value)])
    if isinstance(value, tuple):
        return instance(cls, arguments=encode(tuple(value)))
    if cls in (set, frozenset):
        # The order of a set can tell how it came about.
        return {"kind": cls.__name__, "items": sorted(map(encode, value), key=repr)}
    if cls in (list, bytes):
        return {"kind": cls.__name__, "items": encode(tuple(value))}
    if isinstance(value, Mapping):
        return {"kind": "dict", "items": encode(tuple(value.items()))}
    if getattr(value, "ndim", None) == 0:
        return encode(value.item())
    raise Fault(f"has a view with a `{cls.__name__}`, which cannot be sent to a bot; {REMEDY}", "seen_by")


def instance(cls: type, **parts: object) -> object:
    return {"module": cls.__module__, "class": cls.__qualname__, **parts}


def decode(value: Any) -> Any:
    if type(value) is list:
        return tuple([item if type(item) in PLAIN else decode(item) for item in value])
    if type(value) is not dict:
        return value
    if "kind" in value:
        return COLLECTIONS[value["kind"]](decode(value["items"]))
    cls: Any = reduce(getattr, value["class"].split("."), sys.modules[value["module"]])
    fields = {name: decode(field) for name, field in value.get("fields", {}).items()}
    return cls(*decode(value.get("arguments", [])), **fields)
