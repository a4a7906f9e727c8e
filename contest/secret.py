import os
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path


def stored_secret(folder: Path) -> str:
    """The site's generated secret, made on first use and readable by its owner alone."""
    path = folder / "secret-key"
    if not path.exists():
        # Linking a finished file means that processes starting together agree on one secret.
        with tempfile.NamedTemporaryFile(dir=folder) as draft, suppress(FileExistsError):
            draft.write(secrets.token_urlsafe(50).encode())
            draft.flush()
            os.fsync(draft.fileno())
            path.hardlink_to(draft.name)
    return path.read_text().strip()
