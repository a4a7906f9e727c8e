"""Decide what each column of a forecasts file is for."""

from collections import defaultdict
from collections.abc import Sequence

from scoring.files.grid import Grid
from scoring.files.matching import QuestionIndex
from scoring.files.options import ANSWERS, ReadOptions
from scoring.files.problems import Problems
from scoring.files.roles import RoleFinder, is_bookkeeping, role_of
from scoring.files.summary import ColumnUse, Summary, counted, listed
from scoring.files.text import key, shown
from scoring.files.values import looks_like_answers
from scoring.question import Question

_SHEET_ROLES = ("time", "email", "name")
_LOG_ROLES = ("question", "value", *_SHEET_ROLES, "bot", "unranked", "group")


def recognise(index: QuestionIndex, cells: Sequence[str], stands_out: bool) -> int:
    roles = {role_of(cell)[0] for cell in set(cells) if "@" not in cell} - {""}
    questions = {at for cell in cells if stands_out for at in index.for_header(cell)[:1]}
    return len(roles) + len(questions)


class Columns:
    """`roles` has the columns that were given one. Doubts go to `problems`."""

    def __init__(
        self,
        grid: Grid,
        questions: Sequence[Question],
        index: QuestionIndex,
        options: ReadOptions,
        problems: Problems,
    ) -> None:
        self._grid, self._questions, self._index, self._problems = grid, questions, index, problems
        self._suggested = [role_of(header) for header in grid.header]
        self.roles = {at: role for at, role in options.columns.items() if at < len(grid.header)}
        self._find_group(options.group)
        hints = {self.roles.get(at, role) for at, (role, _) in enumerate(self._suggested)}
        self.is_log = {"question", "value"} <= hints
        finder = RoleFinder(grid, self.is_log)
        titled = {at for at, each in enumerate(grid.header) if index.named(each)}
        for role in _LOG_ROLES if self.is_log else _SHEET_ROLES:
            if role not in self.roles.values():
                free = [at for at in self._free() if self.is_log or at not in titled]
                self.roles |= dict.fromkeys(finder.find(role, free, problems), role)
        if not self.is_log and options.by_position:
            self._match_by_position()
        elif not self.is_log:
            self._match_by_header()
            self._check_numbering(options)
        self._check()

    def having(self, role: str) -> list[int]:
        return sorted(at for at, each in self.roles.items() if each == role)

    def first(self, role: str) -> int | None:
        return min(self.having(role), default=None)

    def answers(self) -> dict[int, int]:
        """The position of the question in each of a sheet's answer columns."""
        positions = {ANSWERS + each.id: at for at, each in enumerate(self._questions)}
        return {at: positions[role] for at, role in sorted(self.roles.items()) if role in positions}

    def summary(self) -> Summary:
        grid = self._grid
        uses = [
            ColumnUse(at, header, self.roles.get(at, "ignore"), shown("".join(grid.samples(at, 1))))
            for at, header in enumerate(grid.header)
        ]
        uses = [use for use in uses if use.header or use.sample or use.role != "ignore"]
        return Summary(
            file=grid.file,
            layout="log" if self.is_log else "sheet",
            columns=uses,
            ignored_columns=[grid.label(use.index) for use in uses if use.role == "ignore"],
            questions_without_column=[] if self.is_log else self._unmatched(),
            notes=grid.notes,
        )

    def _doubt(self, column: int | None, cause: str, option: str = "columns") -> None:
        self._problems.add(self._grid.problem(None, column, cause, option))

    def _free(self) -> list[int]:
        return [at for at in range(len(self._grid.header)) if at not in self.roles]

    def _unmatched(self) -> list[str]:
        taken = set(self.roles.values())
        return [each.id for each in self._questions if ANSWERS + each.id not in taken]

    def _find_group(self, name: str) -> None:
        if not name or "group" in self.roles.values():
            return
        headers = self._grid.header
        found = [at for at, header in enumerate(headers) if header == name] or [
            at for at, header in enumerate(headers) if key(header) == key(name)
        ]
        # An exported log calls the column "group", whatever it was called when it was imported.
        if not found and {"question", "forecaster", "value", "group"} <= set(headers):
            return
        if len(found) != 1:
            self._doubt(None, f"There must be one column “{shown(name)}” to group by.", "group")
        elif self._suggested[found[0]][0] == "email":
            self._doubt(found[0], "Email addresses are private, so cannot be groups.", "group")
        else:
            self.roles.setdefault(found[0], "group")

    def _match_by_header(self) -> None:
        taken = set(self.roles.values())
        claims = defaultdict(list)
        for at in self._free():
            header = self._grid.header[at]
            if is_bookkeeping(header) and not self._index.named(header):
                continue
            ids = [self._questions[each].id for each in self._index.for_header(header)]
            ids = [each for each in ids if ANSWERS + each not in taken]
            if len(ids) > 1:
                self._doubt(at, f"This could be any of the questions {listed(ids)}.", "by_position")
            elif ids:
                claims[ids[0]].append(at)
        for question, columns in claims.items():
            # "Q1 reasoning" is no rival to "Q1".
            rivals = [at for at in columns if looks_like_answers(self._grid.samples(at))]
            first, *others = rivals or columns[:1]
            self.roles[first] = ANSWERS + question
            for at in others:
                cause = f"This and “{self._grid.label(first)}” both match question “{question}”."
                self._doubt(at, cause, "by_position")

    def _check_numbering(self, options: ReadOptions) -> None:
        """A form that starts "1. Your name" has numbered every question one too high."""
        if options.columns:
            return
        unmatched = set(self._unmatched())
        for at in (at for role in _SHEET_ROLES for at in self.having(role)):
            numbered = self._index.for_header(self._grid.header[at])
            if any(self._questions[each].id in unmatched for each in numbered):
                cause = "This has a question's number, so the others may be numbered differently."
                self._doubt(at, cause, "by_position")

    def _match_by_position(self) -> None:
        grid, ids = self._grid, self._unmatched()
        free = [at for at in self._free() if grid.header[at]]
        free = [at for at in free if not is_bookkeeping(grid.header[at])]
        filled = [at for at in free if looks_like_answers(grid.samples(at))]
        possible = sorted({*filled, *(at for at in free if not grid.samples(at, 1))})
        columns = next((each for each in (filled, possible, free) if len(each) == len(ids)), None)
        if columns is None:
            found = f"{counted(len(possible), 'answer column')} for {counted(len(ids), 'question')}"
            self._doubt(None, f"The file has {found}, so they cannot be paired in order.")
            return
        headers = [grid.header[at] for at in columns]
        counting = [str(number + 1) for number in range(len(ids))]
        if headers not in (ids, counting) and looks_like_answers(headers, share=1):
            self._doubt(None, "The first row holds answers. Add a header above it.", "")
        self.roles |= {at: ANSWERS + each for at, each in zip(columns, ids, strict=True)}

    def _check(self) -> None:
        allowed = _LOG_ROLES if self.is_log else (*_SHEET_ROLES, "group", "bot", "unranked")
        answers = {} if self.is_log else self.answers()
        seen = set()
        for at, role in sorted(self.roles.items()):
            if role != "ignore" and role not in allowed and at not in answers:
                layout = "log" if self.is_log else "sheet"
                self._doubt(at, f"This {layout} has no use for a column as “{shown(role)}”.")
            elif role in seen and role not in ("ignore", "name", "time"):
                self._doubt(at, f"Another column is used as “{shown(role)}” already.")
            seen.add(role)
        if self.is_log and not seen & {"name", "email"}:
            self._doubt(None, "A log needs a “forecaster” column.")
        if not self.is_log and not answers and not self._problems:
            cause = (
                "No column matches a question's id, title or number, and this is not a log with "
                "the columns “question”, “forecaster”, “time” and “value”."
            )
            self._doubt(None, cause, "by_position")
