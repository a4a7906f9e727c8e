"""Reading an uploaded file for its preview, and importing it."""

import re
from dataclasses import asdict
from functools import partial
from typing import Any

from django.db.models import Q

from contest.jobs.results import Store
from contest.models import Upload
from contest.selectors import visibility
from contest.services import imports
from scoring import InvalidInput, files

# How much of an import's progress bar is reading.
_READING_PERCENT = 30
# An imported "Ann" became "Ann (2)" if the contest had one.
_COPY_NUMBER = re.compile(r" \(\d+\)$")


def process(upload_id: int) -> Store:
    upload = Upload.objects.select_related("contest", "uploader").get(pk=upload_id)
    contest, row = upload.contest, Upload.objects.filter(pk=upload_id)
    if not upload.is_busy:
        return lambda: None
    imports.discard(contest, upload.entrants.filter(is_active=False))
    questions = list(visibility.published_questions(contest))
    is_import = upload.state == Upload.State.IMPORTING

    def progress(start: int, end: int, task: str, done: int, total: int) -> None:
        percent = start + (end - start) * done // max(total, 1)
        if percent >= upload.percent_done + 3:
            upload.percent_done = percent
            row.update(percent_done=percent)

    summary = None
    try:
        data = b"".join(upload.chunks.order_by("pk").values_list("data", flat=True))
        reading = files.read_forecasts(
            files.Source(upload.name, data),
            [question.for_scoring() for question in questions],
            files.ReadOptions(**upload.options),
            partial(progress, 0, _READING_PERCENT if is_import else 100),
        )
        summary = reading.summary
        _check_newcomers(upload, reading)
        if not is_import:
            return partial(row.update, state=Upload.State.PREVIEW, preview=_preview(summary))
        read = reading.contest(contest.rule)
        staged = imports.stage(
            contest, questions, read, upload, partial(progress, _READING_PERCENT, 100)
        )
    except InvalidInput as error:
        return partial(row.update, state=Upload.State.PREVIEW, preview=_preview(summary, error))

    def store() -> None:
        imports.activate(contest, upload.uploader, staged, read)
        upload.chunks.all().delete()
        row.update(state=Upload.State.IMPORTED, preview={"notes": reading.summary.lines()})

    return store


def _check_newcomers(upload: Upload, reading: files.Reading) -> None:
    """Importing a newer copy of a sheet beside the old one would count its people twice."""
    if not reading.entrants:
        raise InvalidInput("The file has no forecasts.")
    # Those whom `import_contest` made have no upload.
    is_imported = Q(upload__isnull=False) | ~Q(claim_code="")
    earlier = upload.contest.entrants.filter(is_imported, is_active=True)
    known = {email or name for name, email in earlier.values_list("name", "email")}
    known |= {_COPY_NUMBER.sub("", name) for name in known}
    if again := [
        e.name for e in reading.entrants.values() if {e.email.lower() or e.name, e.name} & known
    ]:
        raise InvalidInput(
            f"{len(again):,} of these entrants, such as “{again[0]}”, are in an earlier import."
            " Take that import back first, or upload only the new people, with their names."
        )


def _preview(summary: files.Summary | None, error: InvalidInput | None = None) -> dict[str, Any]:
    problems: list[dict[str, Any]] = [{"cause": str(error)}] if error else []
    count = len(problems)
    if isinstance(error, files.FileError):
        problems, count, summary = (
            [asdict(each) for each in error.problems],
            error.count,
            error.summary,
        )
    return {
        "problems": problems,
        "problem_count": count,
        "layout": summary.layout if summary else "",
        "columns": summary.columns if summary else [],
        "notes": summary.lines() if summary else [],
        "forecasts": summary.forecasts if summary else 0,
    }
