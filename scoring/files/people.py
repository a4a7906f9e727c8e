"""Who each row of a forecasts file is from."""

from collections.abc import Callable

import numpy as np
import pandas as pd

from scoring.arrays import Ints
from scoring.contest import Entrant
from scoring.files.columns import Columns
from scoring.files.grid import Distinct, Grid
from scoring.files.limits import length_fault
from scoring.files.names import public_names
from scoring.files.problems import Problems
from scoring.files.summary import Tally
from scoring.files.text import FLAGS, NULL_MARKS, find_email, key, shown


def identify(
    grid: Grid, columns: Columns, rows: Ints, problems: Problems
) -> tuple[Ints, dict[int, Entrant]]:
    """The forecaster of each of `rows`, numbered in order of first appearance, and the entrants."""

    def cells(role: str) -> np.ndarray:
        return grid.joined(columns.having(role), rows)

    def check(role: str, texts: Distinct, fault: Callable[[str], str]) -> None:
        causes, column = [fault(text) for text in texts.texts], columns.first(role)
        problems.add_each(
            np.flatnonzero(np.array(causes, object).astype(bool)[texts.codes]),
            lambda at: grid.problem(rows[at], column, causes[texts.codes[at]]),
        )

    names = Distinct.of(cells("name"))
    emails = _each(find_email, names)
    if columns.having("email"):
        stated = _each(find_email, Distinct.of(cells("email")))
        emails = np.where(stated.astype(bool), stated, emails)
    # A log's names are exact, since two accounts may differ only in case.
    name_keys = _each(str if columns.is_log else _fold, names)
    codes, keys = Distinct.of(np.where(emails.astype(bool), emails, name_keys))
    nameless = np.array([not each for each in keys], bool)[codes]
    if columns.is_log:
        column, cause = columns.first("name"), "The forecaster is missing."
        problems.add_each(rows[nameless], lambda row: grid.problem(row, column, cause))
    people = pd.factorize(np.where(nameless, -1 - np.arange(len(rows)), codes))[0]
    firsts = np.flatnonzero(np.diff(np.maximum.accumulate(people), prepend=-1))

    def latest(texts: np.ndarray) -> list[str]:
        """Each person's last text that is not empty."""
        filled = np.flatnonzero(texts.astype(bool))
        last = firsts.copy()
        np.maximum.at(last, people[filled], filled)
        return list(texts[last])

    def detail(role: str, fault: Callable[[str], str]) -> list[str]:
        if not columns.having(role):
            return [""] * len(firsts)
        texts = cells(role)
        check(role, Distinct.of(texts), fault)
        return latest(texts)

    usable = _each(lambda name: "" if find_email(name) else name, names)
    check("name", names, lambda name: length_fault("name", name))
    typed = [name or other for name, other in zip(usable[firsts], latest(usable), strict=True)]
    numbers = np.arange(len(firsts)) if columns.is_log else rows[firsts]
    public = public_names(typed, (numbers + 1).tolist())
    group_header = "".join(grid.header[at] for at in columns.having("group")[:1])
    groups = detail("group", lambda group: length_fault("group", group))
    details = zip(detail("bot", _flag_fault), detail("unranked", _flag_fault), groups, strict=True)
    entrants = [
        Entrant(name, _flag(bot), _flag(unranked), _group(group, group_header), email)
        for name, email, (bot, unranked, group) in zip(public, emails[firsts], details, strict=True)
    ]

    def note(label: str, applies: list[bool]) -> None:
        if any(applies):
            grid.notes.append(f"{label}: {Tally.of(grid.numbers[rows[firsts[applies]]])}.")

    if columns.having("name") or columns.having("email"):
        note("Given a pseudonym, for want of a name", [not name for name in typed])
    else:
        grid.notes.append("No column holds names, so entrants are numbered by row.")
    renamed = [bool(name) and name != given for name, given in zip(typed, public, strict=True)]
    note("Given a number after a name that was taken", renamed)
    alike = pd.Series([name.casefold() for name in public], dtype=object).duplicated().tolist()
    note("Kept apart from a name that differs only in case", alike)
    note("Left with no group, as theirs is an email address", [bool(find_email(g)) for g in groups])
    return people, dict(enumerate(entrants))


def _each(function: Callable[[str], str], cells: Distinct) -> np.ndarray:
    return np.array([function(text) for text in cells.texts], object)[cells.codes]


def _fold(name: str) -> str:
    """Two rows from "Anonymous" are not from one person."""
    name = " ".join(name.casefold().split())
    return "" if name in NULL_MARKS or name in ("anonymous", "anon", "-") else name


def _flag_fault(text: str) -> str:
    return f"“{shown(text)}” is not true or false." if text and text.casefold() not in FLAGS else ""


def _flag(text: str) -> bool:
    return FLAGS.get(text.casefold(), False)


def _group(text: str, header: str) -> str:
    """A bare Yes or No means nothing on a leaderboard without the question that it answers."""
    if not text or find_email(text) or text.casefold() in NULL_MARKS:
        return ""
    if text.casefold() in FLAGS and key(header) != "group":
        return f"{header[:80]}: {text}"
    return text
