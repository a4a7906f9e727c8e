from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from contest.display.result_files import Create
from scoring import InvalidInput


@contextmanager
def writing_to(folder: Path) -> Iterator[Create]:
    """Files take their places together at the end, so a failure leaves older ones as they were."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder, prefix=".writing-") as scratch:
            yield lambda name: (Path(scratch) / name).open("wb")
            for path in Path(scratch).iterdir():
                path.replace(folder / path.name)
    except OSError as error:
        raise InvalidInput(f"Cannot write to {folder}: {error.strerror}.") from error
