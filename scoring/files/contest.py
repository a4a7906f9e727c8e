"""Read a questions file and a forecasts file together."""

from datetime import UTC, datetime

from scoring.arrays import Ints
from scoring.files.forecasts import Reading, read_forecasts
from scoring.files.options import ReadOptions
from scoring.files.questions import NO_CLOSE, NO_OPEN, read_drafts
from scoring.files.source import Source
from scoring.files.summary import counted
from scoring.question import Question
from scoring.results import Progress, no_progress
from scoring.times import DAY, SECOND, to_iso, to_micros

# Any instant would do: with no times at all, no score depends on it.
UNTIMED_CLOSE = to_micros(datetime(2000, 1, 2, tzinfo=UTC))


def read_contest(
    questions_source: Source,
    forecasts_source: Source,
    options: ReadOptions,
    progress: Progress = no_progress,
    untimed_close: int | None = None,
) -> Reading:
    """Missing question times are inferred. With no times anywhere, `untimed_close` ends them."""
    drafts = read_drafts(questions_source, options)
    fallback = UNTIMED_CLOSE if untimed_close is None else untimed_close

    def schedule(times: Ints | None) -> list[Question]:
        first, end = NO_CLOSE, fallback
        if times is not None and len(times):
            first, end = int(times.min()), int(times.max()) + SECOND
        return drafts.finish(lambda draft: _infer_times(draft, first, end))

    reading = read_forecasts(
        forecasts_source, drafts.questions, options, progress, schedule=schedule
    )
    notes = reading.summary.notes
    notes += drafts.grid.notes
    for field, missing in (("open_time", NO_OPEN), ("close_time", NO_CLOSE)):
        pairs = zip(drafts.questions, reading.questions, strict=True)
        if times := [getattr(q, field) for draft, q in pairs if getattr(draft, field) == missing]:
            span = " to ".join(map(to_iso, sorted({min(times), max(times)})))
            notes.append(f"Inferred the {field} of {counted(len(times), 'question')}: {span}.")
    return reading


def _infer_times(draft: Question, first: int, end: int) -> tuple[int, int]:
    """`first` and `end` enclose the forecasts. Where they do not fit, a question lasts a day."""
    open_time, close_time = draft.open_time, draft.close_time
    if close_time == NO_CLOSE:
        close_time = end if draft.resolved_time is None else draft.resolved_time
        if close_time <= open_time:
            close_time = open_time + DAY
    if open_time == NO_OPEN:
        ends = (close_time, draft.resolved_time, draft.spot_time)
        latest = min(time for time in ends if time is not None)
        open_time = first if first < latest else latest - DAY
    return open_time, close_time
