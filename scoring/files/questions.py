"""Read a questions file."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from scoring.errors import InvalidInput
from scoring.files.grid import Grid, read_grid
from scoring.files.limits import MAX_QUESTIONS, length_fault
from scoring.files.options import ReadOptions
from scoring.files.problems import FileError, Problem, Problems
from scoring.files.question_cells import (
    TIME_COLUMNS,
    CellFault,
    Cells,
    Row,
    blame,
    flag,
    is_empty,
    type_name,
)
from scoring.files.source import Source
from scoring.files.summary import listed
from scoring.files.text import FLAGS, clean, key, shown
from scoring.question import Question
from scoring.types import TYPES, Binary, MultipleChoice, QuestionType, Ranged, question_type

# Each column, and other names for it as `key` spells them.
COLUMNS = {
    "id": ("questionid", "number", "questionnumber"),
    "title": ("question", "questiontitle", "questiontext"),
    "description": (),
    "resolution_criteria": ("criteria",),
    "type": ("questiontype",),
    "open_time": ("open", "opens", "opendate", "opensat"),
    "close_time": ("close", "closes", "closedate", "closesat", "deadline"),
    "resolved_time": ("resolvetime", "resolveddate", "resolvedat", "resolutiontime"),
    "spot_time": (),
    "reveal_time": (),
    "resolution": ("outcome", "result", "answer"),
    "weight": (),
    "categories": ("category",),
    "options": ("choices",),
    "unit": ("units",),
    "min": ("minimum",),
    "max": ("maximum",),
    "scale": (),
    "zero_point": (),
    "open_lower": ("openlowerbound",),
    "open_upper": ("openupperbound",),
}
_KEYS = {name: (key(name), *others) for name, others in COLUMNS.items()}
_KNOWN = {each for keys in _KEYS.values() for each in keys}
_LIST_MARK = re.compile(r"^(?:[-*•]|\d{1,5}[.)])\s+")
# Stand-ins for missing times, which no time in a file can equal.
NO_OPEN, NO_CLOSE = -(2**62), 2**62


@dataclass(frozen=True, eq=False)
class Drafts:
    """Questions that may still have `NO_OPEN` or `NO_CLOSE` for a time."""

    questions: list[Question]
    grid: Grid
    columns: dict[str, int]

    def finish(self, times: Callable[[Question], tuple[int, int]]) -> list[Question]:
        problems, finished = Problems(), []
        for row, draft in enumerate(self.questions):
            try:
                open_time, close_time = times(draft)
                finished.append(replace(draft, open_time=open_time, close_time=close_time))
            except InvalidInput as error:
                problems.add(_problem(self.grid, self.columns, row, error))
        problems.check()
        return finished


def read_questions(
    source: Source, options: ReadOptions, default_times: tuple[int, int] | None = None
) -> list[Question]:
    """`default_times` are the opening and the close of questions that give none."""
    default_open, default_close = default_times or (NO_OPEN, NO_CLOSE)

    def times(draft: Question) -> tuple[int, int]:
        open_time = default_open if draft.open_time == NO_OPEN else draft.open_time
        close_time = default_close if draft.close_time == NO_CLOSE else draft.close_time
        if open_time == NO_OPEN or close_time == NO_CLOSE:
            column = "open_time" if open_time == NO_OPEN else "close_time"
            raise InvalidInput("The time is missing.", column)
        return open_time, close_time

    return read_drafts(source, options).finish(times)


def questions_from_titles(
    text: str, default_times: tuple[int, int], name: str = "Pasted questions"
) -> list[Question]:
    """A yes-or-no question for each line that is not empty, without its bullet or number."""
    lines = [_LIST_MARK.sub("", clean(line)) for line in text.replace("\0", "").splitlines()]
    titles = {number: line for number, line in enumerate(lines, 1) if line}
    _check_count(name, len(titles))
    faults = {number: length_fault("title", title) for number, title in titles.items()}
    if problems := [Problem(name, row, "", fault) for row, fault in faults.items() if fault]:
        raise FileError(problems)
    return [
        Question(str(number), Binary(), *default_times, title=title)
        for number, title in enumerate(titles.values(), 1)
    ]


def read_drafts(source: Source, options: ReadOptions) -> Drafts:
    grid = read_grid(source, options.encoding, _recognise)
    columns = _find_columns(grid)
    _check_count(grid.file, len(grid))
    empty = dict.fromkeys(COLUMNS, "")
    rows = [empty | {name: cells[at] for name, at in columns.items()} for cells in grid.cells]
    cells = Cells(rows, options, grid.delimiter)
    problems, questions = Problems(), []
    first_rows: dict[str, int] = {}
    for position, row in enumerate(rows):
        try:
            if not row["id"] and not row["title"]:
                raise InvalidInput("A question needs an id or a title.")
            row["id"] = row["id"] or str(position + 1)
            if (first := first_rows.setdefault(row["id"], position)) != position:
                cause = f"Row {grid.numbers[first]} has the id “{shown(row['id'])}” too."
                raise InvalidInput(cause, "id")
            questions.append(_question(row, cells))
        except InvalidInput as error:
            problems.add(_problem(grid, columns, position, error))
    problems.check()
    return Drafts(questions, grid, columns)


def _check_count(file: str, count: int) -> None:
    if not count:
        raise FileError.of(file, "There are no questions.")
    if count > MAX_QUESTIONS:
        raise FileError.of(file, f"There are {count:,} questions. The limit is {MAX_QUESTIONS:,}.")


def _problem(grid: Grid, columns: dict[str, int], row: int, error: InvalidInput) -> Problem:
    option = error.option if isinstance(error, CellFault) else ""
    problem = grid.problem(row, columns.get(error.field), shown(str(error), 300), option)
    return replace(problem, column=problem.column or error.field)


def _recognise(cells: Sequence[str], stands_out: bool) -> int:
    return len(_KNOWN.intersection(key(cell[:50]) for cell in cells))


def _find_columns(grid: Grid) -> dict[str, int]:
    headers = [key(header) for header in grid.header]
    columns = {}
    for name, keys in _KEYS.items():
        if found := next((each for each in keys if each in headers), None):
            columns[name] = headers.index(found)
            if headers.count(found) > 1:
                raise FileError([grid.problem(None, columns[name], "Two columns have this name.")])
    if "id" not in columns and "title" not in columns:
        raise FileError([grid.problem(None, None, "No column is headed “id” or “title”.")])
    used = set(columns.values())
    if ignored := [header for at, header in enumerate(grid.header) if header and at not in used]:
        grid.notes.append(f"Ignored columns of {grid.file}: {listed(ignored)}.")
    return columns


def _question(row: Row, cells: Cells) -> Question:
    categories = tuple(dict.fromkeys(filter(None, map(str.strip, row["categories"].split("|")))))
    for column in ("id", "title", "unit"):
        if fault := length_fault(column, row[column]):
            raise InvalidInput(fault, column)
    if fault := length_fault("category", max(categories, key=len, default="")):
        raise InvalidInput(fault, "categories")
    kind = _type(row, cells)
    times = {column: cells.time(row, column) for column in TIME_COLUMNS}
    with blame("resolution"):
        resolution = _resolution(row, kind, cells)
    return Question(
        id=row["id"],
        type=kind,
        open_time=NO_OPEN if times["open_time"] is None else times["open_time"],
        close_time=NO_CLOSE if times["close_time"] is None else times["close_time"],
        resolution=resolution,
        resolved_time=times["resolved_time"],
        spot_time=times["spot_time"],
        weight=cells.weight(row),
        title=row["title"] or row["id"],
        description=row["description"],
        unit=row["unit"],
        categories=categories,
        reveal_time=times["reveal_time"],
        resolution_criteria=row["resolution_criteria"],
    )


def _type(row: Row, cells: Cells) -> QuestionType:
    name = type_name(row)
    kind = TYPES.get(name)
    if kind is MultipleChoice:
        return MultipleChoice(tuple(row["options"].split("|")))
    if kind is None or not kind.ranged:
        return question_type(name if kind else row["type"])
    scale = key(row["scale"])
    has_zero_point = not is_empty(row["zero_point"])
    if scale not in ("linear", "log", "logarithmic") and (scale or has_zero_point):
        raise InvalidInput("The scale must be “linear” or “log”.", "scale")
    zero_point = None
    if scale.startswith("log"):
        zero_point = cells.value(row, "zero_point") if has_zero_point else 0.0
    return question_type(
        name,
        minimum=cells.value(row, "min"),
        maximum=cells.value(row, "max"),
        open_lower=flag(row, "open_lower"),
        open_upper=flag(row, "open_upper"),
        zero_point=zero_point,
    )


def _resolution(row: Row, kind: QuestionType, cells: Cells) -> str:
    text = row["resolution"]
    if isinstance(kind, Ranged) and re.search(r"\d", text):
        return kind.parse_resolution(kind.spell_value(cells.value(row, "resolution")))
    try:
        return kind.parse_resolution(text)
    except InvalidInput:
        # Tried second, because an option may be spelt like any of these.
        if is_empty(text):
            return ""
        if isinstance(kind, Binary) and text.casefold() in FLAGS:
            return "yes" if FLAGS[text.casefold()] else "no"
        return kind.parse_resolution(text.removesuffix(".0"))
