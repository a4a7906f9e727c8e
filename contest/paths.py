"""Where the package's own files are. `score` needs this without loading the settings."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent
STATIC = PACKAGE / "static" / "contest"
# A wheel carries the templates inside the package; a checkout has them beside it.
TEMPLATES = (
    PACKAGE / "templates" if (PACKAGE / "templates").is_dir() else PACKAGE.parent / "templates"
)
