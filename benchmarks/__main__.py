"""`make bench`: seeded workloads through the real interfaces, on each database.

Every part runs in a process of its own, with a new database.
"""

import os
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from contextlib import ExitStack

from tests.servers import Postgres, Redis

PARTS = ("jobs", "commands", "serving", "rush", "pages", "workers")


def main() -> None:
    parser = ArgumentParser("make bench ARGS=")
    parser.add_argument("parts", nargs="*", default=PARTS, help=f"any of: {', '.join(PARTS)}")
    parser.add_argument("--database", choices=("sqlite", "postgres"), help="by default, both")
    options = parser.parse_args()
    for database in [options.database] if options.database else ["sqlite", "postgres"]:
        if database == "postgres" and not (Postgres.program() and Redis.program()):
            print("\nPostgreSQL or Redis is not installed, so that half is left out.")
            continue
        for part in options.parts:
            print(f"\n## {part}, on {database}\n", flush=True)
            _run(part, database)


def _run(part: str, database: str) -> None:
    with ExitStack() as stack:
        settings = {
            "FORETALLY_DATA_DIR": f"{stack.enter_context(tempfile.TemporaryDirectory())}/data",
            "DJANGO_SETTINGS_MODULE": "benchmarks.settings",
            "OPENBLAS_NUM_THREADS": "1",
            "DATABASE_URL": "",
            "REDIS_URL": "",
        }
        if database == "postgres":
            settings["DATABASE_URL"] = stack.enter_context(Postgres()).new_database()
            settings["REDIS_URL"] = stack.enter_context(Redis()).url
        start = f"import django; django.setup(); from benchmarks.{part} import main; main()"
        subprocess.run([sys.executable, "-c", start], env=os.environ | settings, check=True)


main()
