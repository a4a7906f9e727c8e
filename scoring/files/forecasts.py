"""Read a forecasts file, which is a log or a sheet."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from scoring.arrays import Ints
from scoring.contest import Contest, Entrant
from scoring.files.answers import Answers
from scoring.files.columns import Columns, recognise
from scoring.files.dates import parse_times
from scoring.files.grid import Distinct, Grid, read_grid
from scoring.files.matching import QuestionIndex
from scoring.files.options import ReadOptions
from scoring.files.people import identify
from scoring.files.problems import FileError, Problems
from scoring.files.source import Source
from scoring.files.summary import Summary, Tally
from scoring.question import Entries, Question
from scoring.results import Progress, no_progress
from scoring.rule import Rule

# Given the times in the file, if it has any, returns the questions with all of theirs.
Schedule = Callable[[Ints | None], Sequence[Question]]


@dataclass(frozen=True, eq=False)
class Reading:
    """`entries` has an item for each question. Entrants are numbered as they first appear."""

    questions: list[Question]
    entries: list[Entries]
    entrants: dict[int, Entrant]
    summary: Summary

    @property
    def default_timing(self) -> str:
        return "average" if self.summary.layout == "log" else "spot"

    def contest(self, rule: Rule) -> Contest:
        return Contest(self.questions, self.entries, self.entrants, rule)


def read_forecasts(
    source: Source,
    questions: Sequence[Question],
    options: ReadOptions,
    progress: Progress = no_progress,
    *,
    schedule: Schedule | None = None,
) -> Reading:
    """`schedule` is for questions whose times depend on those of the forecasts."""
    index = QuestionIndex(questions)
    grid = read_grid(source, options.encoding, partial(recognise, index), progress)
    problems = Problems()
    columns = Columns(grid, questions, index, options, problems)
    summary = columns.summary()
    try:
        problems.check()
        answers = Answers(grid, columns, questions, index, problems)
        starts_row = np.diff(answers.places.row, prepend=-1) > 0
        rows, row_of_answer = answers.places.row[starts_row], starts_row.cumsum() - 1
        row_people, entrants = identify(grid, columns, rows, problems)
        row_times = _times(grid, columns.having("time"), rows, options, problems)
        people, numbers = row_people[row_of_answer], grid.numbers[answers.places.row]
        summary.forecasts, summary.entrants = len(people), len(entrants)
        summary.skipped = answers.skipped

        scale = answers.choose_scale(options.scale, people)
        if scale is None:
            problems.check()
        summary.scale = scale or ""
        shares, values, moved = answers.by_question(), [], np.zeros(len(people), bool)
        for done, (question, items) in enumerate(zip(questions, shares, strict=True), 1):
            forecasts, moved[items] = answers.forecasts(question, items, summary.scale)
            values.append(forecasts)
            progress("Checking", done, len(questions))
        summary.moved = Tally.of(numbers[moved])
        problems.check()
        questions = schedule(row_times) if schedule else questions
    except FileError as error:
        error.summary = summary
        raise

    position = answers.places.question
    opens = np.array([question.open_time for question in questions], np.int64)
    closes = np.array([question.actual_close for question in questions], np.int64)
    times = opens[position] if row_times is None else row_times[row_of_answer]
    summary.late = Tally.of(numbers[times >= closes[position]])
    if columns.is_log:
        summary.repeated = Tally.of(numbers[_repeats(position * len(entrants) + people, times)])
    else:
        summary.repeated = Tally.of(grid.numbers[rows[_repeats(row_people)]])
    entries = [
        Entries(people[items], times[items], forecasts)
        for items, forecasts in zip(shares, values, strict=True)
    ]
    return Reading(list(questions), entries, entrants, summary)


def _times(
    grid: Grid, columns: list[int], rows: Ints, options: ReadOptions, problems: Problems
) -> Ints | None:
    if not columns:
        grid.notes.append("No column holds times, so forecasts count from each question's opening.")
        return None
    # A clock time goes after its date, whichever column comes first.
    columns = sorted(columns, key=lambda at: ":" in "".join(grid.samples(at, 1)))
    # Rows with no answer need no time, but theirs may show whether the day comes first.
    codes, texts = Distinct.of(grid.joined(columns, slice(None)))
    instants = parse_times(texts, options)
    problems.add_each(
        rows[instants.faults[codes[rows]] > 0],
        lambda row: grid.problem(row, columns[0], *instants.fault(codes[row])),
    )
    if len(twice := grid.numbers[rows[instants.twice[codes[rows]]]]):
        label = "Times that came twice as the clocks went back, taken as the first"
        grid.notes.append(f"{label}: {Tally.of(twice)}.")
    return instants.micros[codes[rows]]


def _repeats(*keys: Ints) -> Ints:
    """The items whose keys all equal those of an earlier item."""
    order = np.lexsort(keys[::-1])
    return order[1:][np.all([np.diff(key[order]) == 0 for key in keys], axis=0)]
