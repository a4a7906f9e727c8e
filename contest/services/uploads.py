"""Files that an organiser uploads. The worker reads forecasts; questions are read at once."""

import re
from datetime import datetime, timedelta
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.utils import timezone

from contest.models import Contest, Event, Job, Question, Upload, UploadChunk, User
from contest.services import audit, questions, staleness
from scoring import InvalidInput
from scoring.times import to_micros

_CHUNK_BYTES = 4 * 1024 * 1024
# A file holds columns that are not imported, so it is not kept for long.
_KEEP_UNIMPORTED = timedelta(days=1)
_HEADER_LINE = re.compile(r'\t|(^|[,;])\s*"?(title|id)"?\s*([,;]|$)', re.IGNORECASE)


def read_questions(
    contest: Contest,
    upload: UploadedFile | None,
    text: str,
    times: tuple[datetime, datetime],
    options: dict[str, Any],
) -> list[Question]:
    """Unsaved questions, from a file or from pasted text. `times` fill in what they leave out."""
    # Imported here because it loads pandas, which no other page needs.
    from scoring import files

    span = to_micros(times[0]), to_micros(times[1])
    if upload is None and not _HEADER_LINE.search(text.splitlines()[0]):
        specs = files.questions_from_titles(text, span)
    else:
        name, data = (str(upload.name), upload.read()) if upload else ("Pasted text", text.encode())
        read_options = files.ReadOptions(timezone=contest.time_zone, **options)
        specs = files.read_questions(files.Source(name, data), read_options, span)
    for spec in specs:
        if spec.is_scored and spec.actual_close <= spec.open_time:
            raise InvalidInput(
                f"“{spec.title}” would open after its outcome was known, so nobody would be scored."
                " Give the dates that the questions really had."
            )
    read = [questions.from_scoring(spec) for spec in specs]
    existing = dict(contest.questions.values_list("key", "title"))
    if repeated := set(existing.values()) & {question.title for question in read}:
        raise InvalidInput(f"The contest already has the question “{min(repeated)}”.")
    # Ids that only count the rows carry on from the questions that are there.
    if existing and [q.key for q in read] == [str(n + 1) for n in range(len(read))]:
        for question in read:
            question.key = ""
    return read


def receive(contest: Contest, uploader: User, file: UploadedFile) -> Upload:
    abandoned = (Upload.State.RECEIVING, Upload.State.PREVIEW)
    Upload.objects.filter(
        state__in=abandoned, created__lt=timezone.now() - _KEEP_UNIMPORTED
    ).delete()
    upload = contest.uploads.create(
        uploader=uploader, name=str(file.name)[:255], options={"timezone": contest.time_zone}
    )
    while data := file.read(_CHUNK_BYTES):
        UploadChunk.objects.create(upload=upload, data=data)
    _start(upload, Upload.State.RECEIVING, Upload.State.READING)
    return upload


def reread(upload: Upload, options: dict[str, Any]) -> None:
    _start(upload, Upload.State.PREVIEW, Upload.State.READING, options=options)


def confirm(upload: Upload) -> None:
    if upload.preview.get("problems"):
        raise InvalidInput("Settle the problems first.")
    _start(upload, Upload.State.PREVIEW, Upload.State.IMPORTING)


@transaction.atomic
def remove(upload: Upload, actor: User) -> None:
    """Discard a previewed file, or take back an import. Its forecasts then count nowhere."""
    contest = upload.contest
    staleness.touch(contest)
    row = Upload.objects.filter(pk=upload.pk)
    row.filter(state=Upload.State.PREVIEW).delete()
    if row.filter(state=Upload.State.IMPORTED).update(state=Upload.State.REMOVED):
        upload.entrants.update(is_active=False, user=None, email="", claim_code="")
        audit.record(contest, actor, Event.Kind.IMPORT, "Took back an import.")
        staleness.rescore(contest)


@transaction.atomic
def _start(upload: Upload, was: Upload.State, state: Upload.State, **fields: Any) -> None:
    if Upload.objects.filter(pk=upload.pk, state=was).update(state=state, percent_done=0, **fields):
        staleness.request(Job.Kind.UPLOAD, [upload.pk], upload.contest_id)
