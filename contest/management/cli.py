"""The `foretally` command."""

import os
import sys

USAGE = """Usage: foretally COMMAND [OPTIONS]

  serve           Run the site and its background work
  score           Score a questions file and a forecasts file
  import_contest  Create a contest from those two files
  export_contest  Write a contest's data and results to a folder
  token           Print a new API token for an account
  password_link   Print a link that sets an account's password
  worker          Run only the background work
  backup          Write everything that the site holds to one file
  restore         Load a backup into an empty database
  recompute       Rebuild every result from the forecasts

`foretally COMMAND --help` lists a command's options."""


def main() -> None:
    # Parallel work comes from processes; numpy's own threads would only fight them for cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    os.environ.setdefault("DJANGO_SETTINGS_MODULE", "contest.settings")
    command = sys.argv[1] if len(sys.argv) > 1 else "--help"
    if command in ("-h", "--help"):
        print(USAGE)
    elif command == "score":
        # It runs without the settings, which would create a data folder.
        from contest.management import score

        score.main(sys.argv[2:])
    else:
        _run_with_django()


def _run_with_django() -> None:
    from django.conf import settings
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    try:
        settings.INSTALLED_APPS  # noqa: B018 (reading a setting loads them all)
    except ImproperlyConfigured as error:
        sys.exit(f"Foretally cannot start. {error}")
    except OSError as error:
        sys.exit(f"Foretally cannot start. Set FORETALLY_DATA_DIR to a writable folder. {error}")
    execute_from_command_line(["foretally", *sys.argv[1:]])
