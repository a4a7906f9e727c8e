"""Results are dataclasses of arrays, stored whole: a row per score would cost most of the time."""

import hashlib
from dataclasses import fields
from typing import Any, TypeVar

import numpy as np
from safetensors.numpy import load, save

T = TypeVar("T")


def pack(result: Any) -> bytes:
    arrays = {field.name: getattr(result, field.name) for field in fields(result)}
    return save({name: np.ascontiguousarray(array) for name, array in arrays.items()})


def unpack(kind: type[T], blob: bytes | memoryview) -> T:
    return kind(**load(bytes(blob)))


def digest(*parts: object) -> str:
    """Names some content. Caches are keyed by it, so they cannot outlive a change."""
    hasher = hashlib.sha256()
    for part in parts:
        hasher.update(part if isinstance(part, bytes) else repr(part).encode())
    return hasher.hexdigest()[:32]
