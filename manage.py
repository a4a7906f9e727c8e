#!/usr/bin/env python
"""The `foretally` command, for a checkout. It keeps its data in `data/`, beside this file."""

import os
from pathlib import Path

from contest.management.cli import main

if __name__ == "__main__":
    os.environ.setdefault("FORETALLY_DATA_DIR", str(Path(__file__).resolve().parent / "data"))
    main()
