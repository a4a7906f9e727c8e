"""A table reads the same however it was saved."""

import csv
import io
import unicodedata

import pytest

from scoring.errors import InvalidInput
from scoring.files import MAX_BYTES, MAX_FORECASTS, ReadOptions, Source
from tests.scoring.files.support import (
    answers,
    names,
    place,
    questions_in,
    read,
    refusal,
    workbook,
)

TABLES = {
    "questions": [
        ["id", "title", "open_time", "close_time", "resolution", "weight"],
        ["1", "Will Zoë win, at €5?", "2024-01-01 00:00", "2024-02-01 00:00", "yes", "0.5"],
        ["2", "Will it snow?", "2024-01-01 00:00", "2024-02-01 00:00", "no", "2"],
    ],
    "log": [
        ["question", "forecaster", "time", "value"],
        ["1", "Zoë Müller", "2024-01-05 10:00", "0.125"],
        ["2", "Lee, Bo", "2024-01-06 11:00", "0.8"],
    ],
    "sheet": [
        ["Timestamp", "Name", "1. Will it rain?", "Q2"],
        ["2024-01-05 10:00", "Zoë Müller", "12.5", "1"],
        ["2024-01-06 11:00", "Lee, Bo", "80", ""],
    ],
}


def text(rows, **dialect):
    csv.writer(stream := io.StringIO(), **dialect).writerows(rows)
    return stream.getvalue()


def decimal_commas(rows):
    return [rows[0], *([cell.replace(".", ",") for cell in row] for row in rows[1:])]


FORMS = {
    "semicolons": lambda rows: text(decimal_commas(rows), delimiter=";"),
    "quoted decimal commas": lambda rows: text(decimal_commas(rows)),
    "tabs": lambda rows: text(rows, delimiter="\t"),
    "all quoted": lambda rows: text(rows, quoting=csv.QUOTE_ALL),
    "old Mac line ends": lambda rows: text(rows, lineterminator="\r"),
    "no last line end": lambda rows: text(rows).rstrip(),
    "Windows-1252": lambda rows: text(rows).encode("cp1252"),
    "UTF-8 with a mark": lambda rows: text(rows).encode("utf-8-sig"),
    "UTF-16": lambda rows: text(rows, delimiter="\t").encode("utf-16"),
    "UTF-16 big-endian": lambda rows: ("\ufeff" + text(rows)).encode("utf-16-be"),
    "separate accents": lambda rows: unicodedata.normalize("NFD", text(rows)),
    "NUL": lambda rows: text(rows).replace("ë", "ë\0"),
    "capital header": lambda rows: text(
        [[c.upper().replace("_", " ") for c in rows[0]], *rows[1:]]
    ),
    "spaces": lambda rows: text([[f" {cell} " for cell in row] for row in rows]),
    "title": lambda rows: text([["2024 contest"], [], *rows]),
    "two-row header": lambda rows: text([["Details", "", "Values"], *rows]),
    "separator line": lambda rows: "sep=;\n" + text(rows, delimiter=";"),
    "empty rows": lambda rows: text([rows[0], [], rows[1], [" ", ""], rows[2], ["", ""], []]),
    "totals": lambda rows: text([*rows, ["Total", "", "", "81"]]),
    "code fence": lambda rows: f"```csv\n{text(rows)}```\n",
    "reversed": lambda rows: text([row[::-1] for row in rows]),
    "trailing separator": lambda rows: text([[*row, ""] for row in rows]),
    "extra column": lambda rows: text([[*row, "Notes"] for row in rows]),
    "workbook": workbook,
    "workbook with margins": lambda rows: workbook([[], [], *([None, *row] for row in rows)]),
}


def meaning(kind, content):
    if kind == "questions":
        return questions_in(content)
    reading = read(content)
    return answers(reading), [entries.time.tolist() for entries in reading.entries]


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("kind", TABLES)
def test_the_same_as_the_clean_file(kind, form):
    assert meaning(kind, FORMS[form](TABLES[kind])) == meaning(kind, text(TABLES[kind]))


@pytest.mark.parametrize("name", ["é", "Zoë", "ÅÄÖ ßø", "O’Neil – “Bo”", "François Œuvre"])
@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
def test_short_files_keep_their_accents(name, encoding):
    assert names(read(f"Name,Q1\n{name},5".encode(encoding))) == [name]


@pytest.mark.parametrize(
    ("name", "encoding"), [("Борис", "cp1251"), ("姜回", "gbk"), ("やまだ", "shift_jis")]
)
def test_other_code_pages_must_be_named(name, encoding):
    data = f"Name,Q1\n{name},5".encode(encoding)
    assert place(refusal(read, data))[2] == "encoding"
    assert names(read(data, encoding=encoding)) == [name]
    assert names(read(f"Name,Q1\n{name},5")) == [name]


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    error = refusal(read, 'Title\n\nName,Q1\n"Two\nlines",5\n\nBo,oops\n')
    assert (
        str(error)
        == "file.csv, row 6, column “Q1”: “oops” is not a probability such as 0.8 or 80%."
    )


@pytest.mark.parametrize(
    ("content", "row", "cause"),
    [
        ("Name,Q1\nAnn,12,5\n", 2, "more cells"),
        ('Name,Q1\nAnn,5\n"Bo,5\nCy,6\n', 3, "quotation mark"),
        ('Name,Q1\n"Bo,5\n"Cy",6\n', 2, "quotation mark"),
        ("Name,Q1\n" + "x" * 200_000 + ",5", 2, "characters long"),
        ("", None, "empty"),
        (b"\xd0\xcf\x11\xe0....", None, "XLS"),
        (b"PK\x03\x04....", None, "damaged"),
        (b"Name,Q1\n" + b"a,5\n" * (MAX_FORECASTS + 2000), None, "limit"),
        (b"Name,Q1" + b",x" * 20_000, None, "limit"),
    ],
    ids=range(9),
)
def test_broken_files_are_refused(content, row, cause):
    problem = refusal(read, content).problems[0]
    assert problem.row == row
    assert cause in problem.cause


def test_only_the_first_hundred_problems_are_listed():
    error = refusal(read, "Name,Q1\n" + "Ann,x\n" * 250)
    assert ([problem.row for problem in error.problems], error.count) == ([*range(2, 102)], 250)
    assert str(error).endswith("150 more.")


def test_paths_that_cannot_be_read(tmp_path):
    assert "No such file" in str(refusal(Source.from_path, tmp_path / "missing.csv"))
    assert "cannot be read" in str(refusal(Source.from_path, tmp_path))
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(MAX_BYTES + 1)
    assert "200 MB" in str(refusal(Source.from_path, tmp_path / "large.csv"))


@pytest.mark.parametrize(
    "option",
    [
        {"timezone": "Mars/Base"},
        {"timezone": "America"},
        {"timezone": ""},
        {"scale": "odds"},
        {"encoding": "hex"},
        {"columns": {0: "boss"}},
        {"columns": {-1: "name"}},
    ],
)
def test_bad_options_are_named(option):
    with pytest.raises(InvalidInput) as caught:
        ReadOptions(**option)
    assert caught.value.field in option
