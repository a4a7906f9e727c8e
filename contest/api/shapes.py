"""Replies are `TypedDict`s, which mypy holds the code to. The schema is read from the same ones."""

from dataclasses import is_dataclass
from datetime import datetime
from types import NoneType, UnionType
from typing import (
    Annotated,
    Any,
    Literal,
    NotRequired,
    Union,
    get_args,
    get_origin,
    get_type_hints,
    is_typeddict,
)

_PLAIN: dict[object, dict[str, str]] = {
    str: {"type": "string"},
    int: {"type": "integer"},
    float: {"type": "number"},
    bool: {"type": "boolean"},
    NoneType: {"type": "null"},
    datetime: {"type": "string", "format": "date-time"},
}
_components: dict[str, dict[str, Any]] = {}


def schema_of(hint: Any) -> dict[str, Any]:
    """A JSON schema. In `Annotated[int, "..."]`, the text is the description."""
    origin, arguments = get_origin(hint), get_args(hint)
    if origin is NotRequired:
        return schema_of(arguments[0])
    if origin is Annotated:
        return schema_of(arguments[0]) | {"description": arguments[1]}
    if origin in (Union, UnionType):
        return {"anyOf": [schema_of(each) for each in arguments]}
    if origin is Literal:
        return {"type": "string", "enum": list(arguments)}
    if origin in (list, tuple):
        return {"type": "array", "items": schema_of(arguments[0])}
    if is_typeddict(hint) or is_dataclass(hint):
        return _refer_to(hint)
    return dict(_PLAIN[hint])


def add_components(result: dict[str, Any], **context: Any) -> dict[str, Any]:
    """drf-spectacular's last step: define all that `schema_of` has referred to."""
    result["components"]["schemas"] |= _components
    return result


def _refer_to(kind: Any) -> dict[str, Any]:
    hints = get_type_hints(kind, include_extras=True)
    _components[kind.__name__] = {
        "type": "object",
        "properties": {name: schema_of(hint) for name, hint in hints.items()},
        "required": [name for name, hint in hints.items() if get_origin(hint) is not NotRequired],
        "additionalProperties": False,
    }
    return {"$ref": f"#/components/schemas/{kind.__name__}"}
