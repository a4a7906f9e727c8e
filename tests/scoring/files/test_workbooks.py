import io
import zipfile
from datetime import date, datetime

import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from scoring.files import package
from tests.scoring.files.support import (
    answers,
    at,
    names,
    place,
    questions_in,
    read,
    refusal,
    workbook,
)

SHEET = "xl/worksheets/sheet1.xml"


def edited(data, part, old, new):
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    assert old in parts.setdefault(part, b"")
    parts[part] = parts[part].replace(old, new, 1)
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return stream.getvalue()


def with_shared_string(text, uses, claimed=1):
    cells = b'<row><c t="s"><v>0</v></c><c><v>5</v></c></row>' * uses
    data = edited(workbook([["Name", "Q1"]]), SHEET, b"</sheetData>", cells + b"</sheetData>")
    strings = b'<sst uniqueCount="%d"><si><t>%s</t></si></sst>' % (claimed, text)
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        old = b"".join(archive.read(n) for n in archive.namelist() if "sharedStrings" in n)
    return edited(data, "xl/sharedStrings.xml", old, strings)


@pytest.mark.parametrize("style", ["0%", "0.0%"])
def test_percent_cells_are_percents_beside_plain_ones(style):
    def change(book):
        for cell in ("C4", "C5"):
            book.active[cell].number_format = style
        book.active["D4"].number_format = '0"%"'

    rows = [[], [], [None, "Name", "Q1", "Q2"], [None, "Ann", 0.07, 30], [None, "Bo", 1, 1]]
    expected = [("1", "Ann", 0.07), ("1", "Bo", 0.999), ("2", "Ann", 0.3), ("2", "Bo", 0.01)]
    assert answers(read(workbook(rows, change))) == expected


@pytest.mark.parametrize("change", [None, lambda book: setattr(book, "epoch", CALENDAR_MAC_1904)])
def test_date_cells_are_in_the_chosen_zone(change):
    moment = datetime.fromisoformat("2024-01-05T14:03:22")
    data = workbook([["Timestamp", "Q1"], [moment, 5], [date(3008, 1, 2), 6]], change)
    times = read(data, timezone="America/New_York").entries[0].time.tolist()
    assert times == [at("2024-01-05T19:03:22"), at("3008-01-02T05:00")]


def test_typed_cells_in_a_questions_file():
    rows = [["id", "type", "min", "max", "resolution"], [1, None, None, None, True]]
    found = questions_in(workbook([*rows, [2, "numeric", -1, 2, 1.234]]), decimal=",")
    assert [(each.id, each.resolution) for each in found] == [("1", "yes"), ("2", "1.234")]


def test_the_sheet_with_the_table_is_chosen():
    def change(book):
        book.create_sheet("Notes", 0).append(["Read me"])
        hidden = book.create_sheet("Old", 0)
        hidden.append(["Name", "Q1", "Q2"])
        hidden.sheet_state = "hidden"
        book.active = 1

    reading = read(workbook([["Name", "Q1"], ["Ann", 5]], change))
    assert answers(reading) == [("1", "Ann", 0.05)]
    assert "Of the sheets in file.csv, only “Sheet” was read." in reading.summary.lines()


def test_null_marks_are_skips_but_broken_formulas_are_not():
    assert answers(read(workbook([["Q1", "Q2"], ["#N/A", 5]]))) == [("2", "Entrant 1", 0.05)]
    assert place(refusal(read, workbook([["Q1", "Q2"], [5, "#REF!"]]))) == (2, "Q2", "")
    assert "formulas" in str(refusal(read, workbook([["Q1", "Q2"], [5, "=A2*2"]])))


def test_a_far_cell_is_refused_unless_it_is_only_formatted():
    rows = [["Name", "Q1"], ["Ann", 5]]
    far = workbook(rows, lambda book: book.active.cell(1_000_000, 16_000, 1))
    assert "limit" in str(refusal(read, far))
    styled = b'<row r="1048576"><c r="XFD1048576" s="0"/></row></sheetData>'
    assert names(read(edited(workbook(rows), SHEET, b"</sheetData>", styled))) == ["Ann"]


def test_a_workbook_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(package, "MAX_UNPACKED_BYTES", 100_000)
    padded = edited(workbook([["Q1"], [5]]), SHEET, b"<sheetData>", b"<sheetData>" + b" " * 100_000)
    assert "unpacks" in str(refusal(read, padded))
    assert "unpacks" in str(refusal(read, with_shared_string(b"x" * 1000, uses=200)))


def test_a_false_count_of_strings_is_ignored():
    assert names(read(with_shared_string(b"Ann", uses=1, claimed=10**13))) == ["Ann"]


@pytest.mark.parametrize("serial", [b"1e300", b"-1e15", b"99999999"])
def test_impossible_date_cells_are_refused(serial):
    data = workbook([["Timestamp", "Q1"], [date(2024, 1, 5), 5]])
    assert refusal(read, edited(data, SHEET, b"45296", serial)).problems
