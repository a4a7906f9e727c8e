"""Write the two files from which a contest can be scored again."""

from collections.abc import Mapping, Sequence
from typing import IO

import numpy as np

from scoring.arrays import Ints
from scoring.contest import Contest, Entrant
from scoring.files.names import public_names
from scoring.files.question_cells import TIME_COLUMNS
from scoring.files.questions import COLUMNS
from scoring.files.write_csv import (
    BATCH_NUMBERS,
    cell,
    number_cells,
    write_header,
    write_rows,
    write_table,
)
from scoring.question import Entries, Question
from scoring.times import to_iso
from scoring.types import Date, MultipleChoice, Ranged

_DETAILS = {"bot": "is_bot", "unranked": "unranked", "group": "group"}


def write_questions(questions: Sequence[Question], stream: IO[bytes]) -> None:
    rows = [_question_row(question) for question in questions]
    write_table({name: [row.get(name) for row in rows] for name in COLUMNS}, stream)


def _question_row(question: Question) -> dict[str, object]:
    kind = question.type
    plain = ("id", "title", "description", "resolution_criteria", "resolution", "weight", "unit")
    row = {name: getattr(question, name) for name in plain}
    row |= {"type": kind.name, "categories": "|".join(question.categories)}
    times = {name: getattr(question, name) for name in TIME_COLUMNS}
    row |= {name: to_iso(time) for name, time in times.items() if time is not None}
    if isinstance(kind, MultipleChoice):
        row["options"] = "|".join(kind.options)
    if isinstance(kind, Ranged):
        points = {"min": kind.minimum, "max": kind.maximum, "zero_point": kind.zero_point}
        if question.resolution[-1:].isdigit():
            points["resolution"] = kind.parse_value(question.resolution)
        spell = kind.spell_value if isinstance(kind, Date) else float
        row |= {name: spell(value) for name, value in points.items() if value is not None}
        row["scale"] = "linear" if kind.zero_point is None else "log"
        row |= {"open_lower": kind.open_lower, "open_upper": kind.open_upper}
    return row


def exported_names(entrants: Mapping[int, Entrant]) -> dict[int, str]:
    """In order of number. Two people of one name would be read back as one."""
    numbers = sorted(entrants)
    names = public_names([entrants[n].name for n in numbers], range(1, len(numbers) + 1))
    return dict(zip(numbers, names, strict=True))


def write_forecasts(contest: Contest, stream: IO[bytes]) -> None:
    """A log, with the columns `bot`, `unranked` and `group` if anyone needs them."""
    names = exported_names(contest.entrants)
    entrants = [contest.entrants[number] for number in names]
    details = {
        column: np.array([cell(getattr(each, field) or None) for each in entrants], object)
        for column, field in _DETAILS.items()
        if any(getattr(each, field) for each in entrants)
    }
    write_header(["question", "forecaster", "time", "value", *details], stream)
    if not any(map(len, contest.entries)):
        return
    name_cells = np.array([cell(name) for name in names.values()], object)
    id_cells = np.array([cell(question.id) for question in contest.questions], object)
    numbers = np.array(list(names))
    people = [np.searchsorted(numbers, each.forecaster) for each in contest.entries]
    order = _row_order(people)

    sizes = np.array([len(each) for each in contest.entries])
    question = np.repeat(np.arange(len(sizes)), sizes)[order]
    entry = order - (sizes.cumsum() - sizes)[question]
    person = np.concatenate(people)[order]
    time = np.concatenate([each.time for each in contest.entries])[order]
    widths = np.array([each.values.shape[1] for each in contest.entries])
    batch = widths[question].cumsum() // (4 * BATCH_NUMBERS)
    for rows in np.split(np.arange(len(order)), np.flatnonzero(np.diff(batch)) + 1):
        columns = [
            id_cells[question[rows]],
            name_cells[person[rows]],
            _time_cells(time[rows]),
            _value_cells(contest.entries, question[rows], entry[rows]),
            *(cells[person[rows]] for cells in details.values()),
        ]
        write_rows([column.tolist() for column in columns], stream)


def _row_order(people: list[Ints]) -> Ints:
    """Interleave the questions' entries so that people first appear in order of number.

    Reading numbers them that way, and sums repeat to the last bit only in the same order.
    """
    person = np.concatenate(people)
    turn = np.concatenate([np.maximum.accumulate(each) for each in people])
    # Someone who follows a higher number on every question has one entry brought forward.
    stuck = np.flatnonzero(~np.isin(person, person[turn == person]))
    numbers, firsts = np.unique(person[stuck], return_index=True)
    turn[stuck[firsts]] = numbers
    return np.argsort(turn, kind="stable")


def _time_cells(times: Ints) -> np.ndarray:
    distinct, codes = np.unique(times, return_inverse=True)
    text = "Z ".join(np.datetime_as_string(distinct.astype("datetime64[us]")).tolist()) + "Z"
    return np.array(text.replace(".000000", "").encode().split(), object)[codes]


def _value_cells(entries: Sequence[Entries], question: Ints, entry: Ints) -> np.ndarray:
    cells = np.empty(len(entry), object)
    order = np.argsort(question, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(question[order])) + 1):
        # Adding 0 turns -0.0, which would start a formula, into 0.0.
        values = entries[question[rows[0]]].values[entry[rows]] + 0.0
        cells[rows] = np.array(number_cells(values, b"|"), object)
        cells[rows[np.isnan(values[:, 0])]] = b"withdrawn"
    return cells
