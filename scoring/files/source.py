import math
import os
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from charset_normalizer import from_bytes

from scoring.files.limits import MAX_BYTES
from scoring.files.problems import FileError

# Best first. Given a free choice, the library mistakes short files for rare code pages.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252"]
# Western text has no such run, but other scripts do when they are read as Windows-1252.
_GARBLED = re.compile(r"[^\x00-\x7f\xa0]{4}|Ã[\xa1-\xbf]|â€|^ï»¿")
_TOO_LARGE = f"The file is larger than {MAX_BYTES // 10**6} MB, which is the limit."


@dataclass(frozen=True)
class Source:
    """A CSV file, an XLSX file or pasted text. `name` is only for messages."""

    name: str
    data: bytes = field(repr=False)

    def __post_init__(self) -> None:
        if len(self.data) > MAX_BYTES:
            raise FileError.of(self.name, _TOO_LARGE)

    @classmethod
    def from_path(cls, path: str | os.PathLike[str]) -> Self:
        name = os.fsencode(path).decode(errors="replace")
        try:
            with Path(path).open("rb") as file:
                if os.fstat(file.fileno()).st_size > MAX_BYTES:
                    raise FileError.of(name, _TOO_LARGE)
                # A pipe has no size to check beforehand.
                return cls(name, file.read(MAX_BYTES + 1))
        except OSError as error:
            raise FileError.of(name, f"The file cannot be read: {error.strerror}.") from None

    def encoding(self) -> str:
        matches = from_bytes(
            self.data, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
        )
        best = min(matches, key=lambda match: _ENCODINGS.index(match.encoding), default=None)
        if best is None or (best.encoding == "cp1252" and _GARBLED.search(str(best))):
            cause = "The text is not UTF-8, UTF-16 or Windows-1252. Save it as CSV UTF-8."
            raise FileError.of(self.name, cause, option="encoding")
        return best.encoding

    def utf8(self, encoding: str) -> bytes:
        """The text as UTF-8, without a byte-order mark, or NULs, which PostgreSQL refuses."""
        try:
            return self.data.decode(encoding).lstrip("\ufeff").replace("\0", "").encode()
        except UnicodeError:
            cause = f"The file is not {encoding} text."
            raise FileError.of(self.name, cause, option="encoding") from None
