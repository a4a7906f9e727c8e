import io
from datetime import UTC, datetime
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from openpyxl import Workbook

from contest.models import Forecast, UploadChunk
from scoring.files import package
from tests import build
from tests.web.browsing import address, bundle_of, rows_of, visit

ROWS = [
    ["Timestamp", "Email Address", "Name", "Will it snow?", "Will it rain?", "Phone"],
    ["2030-09-30 14:00", "ann@example.org", "Ann", 10, 80, "555-0100"],
    ["2030-09-30 15:00", "cy@example.org", "Zoë", 62.5, "", "555-0101"],
    ["2030-09-30 16:00", "di@example.org", "", 100, 30, ""],
]
EXPECTED = {
    *(("1", "Ann", "0.1"), ("2", "Ann", "0.8"), ("1", "Zoë", "0.625")),
    *(("1", "Entrant 3", "0.999"), ("2", "Entrant 3", "0.3")),
}


def as_csv(rows, separator=",", end="\n"):
    return end.join(separator.join(map(str, row)) for row in rows)


def as_workbook(rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    book.save(stream := io.BytesIO())
    return stream.getvalue()


SAVED = {
    "plain.csv": as_csv(ROWS).encode(),
    "german.csv": as_csv([["Umfrage"], [], *ROWS], ";", "\r\n")
    .replace(".5", ",5")
    .encode("cp1252"),
    "book.xlsx": as_workbook(ROWS),
}


@pytest.fixture(autouse=True)
def asked(contest):
    return [build.question(contest, title=title) for title in ROWS[0][3:5]]


def worked(page):
    build.work()
    return page.reload()


def send(organiser, contest, data, name="answers.csv"):
    file = SimpleUploadedFile(name, data.encode() if isinstance(data, str) else data)
    return worked(visit(organiser, contest, "uploads").press("Upload", file=file))


def imported(organiser, contest):
    for question in contest.questions.all():
        build.resolve(question, "yes")
    rows = rows_of(bundle_of(organiser, contest, named="")["forecasts.csv"])
    return {(row["question"], row["forecaster"], row["value"]) for row in rows}


@pytest.mark.parametrize("name", SAVED)
def test_a_sheet_is_previewed_and_then_imported(organiser, contest, name):
    preview = send(organiser, contest, SAVED[name], name)
    for text in ("5 forecasts from 3 entrants", "Moved to the limits", "Ignored columns: “Phone”"):
        assert text in preview
    assert not contest.entrants.exists()
    page = worked(preview.press("Import 5 forecasts"))
    assert "Imported." in page
    assert imported(organiser, contest) == EXPECTED
    assert not UploadChunk.objects.exists()
    assert "555-01" not in str(contest.uploads.values().get())
    assert b"@example" not in b"".join(bundle_of(organiser, contest, named="").values())


def test_corrected_columns_are_previewed_before_they_are_imported(organiser, contest):
    preview = send(organiser, contest, "Name,Will it snow?,Wet,Team\nAnn,10,80,Owls")
    preview = worked(preview.press("Import 1 forecast", column2="question:2", column3="group"))
    assert not contest.entrants.exists()
    worked(preview.press("Import 2 forecasts"))
    assert imported(organiser, contest) == {("1", "Ann", "0.1"), ("2", "Ann", "0.8")}
    assert contest.entrants.get().group == "Owls"


def test_what_a_file_cannot_say_is_asked_and_times_are_in_the_contests_zone(organiser):
    contest = build.contest(organiser=organiser, time_zone="Asia/Tokyo")
    build.question(contest)
    preview = send(organiser, contest, "Time,Name,Q1\n01/10/2030 09:00,Ann,1")
    assert preview.errors
    preview = worked(preview.press("Preview again", scale="percent", date_order="dmy"))
    worked(preview.press("Import"))
    forecast = Forecast.objects.get()
    assert (forecast.made, forecast.values[0]) == (datetime(2030, 10, 1, tzinfo=UTC), 0.01)


def test_errors_are_listed_by_row_and_nothing_is_imported(organiser, contest):
    preview = send(organiser, contest, "Name,Q1,Q2\nAnn,10,20\nBo,maybe,20\nCy,10,120")
    assert "Row 3, column “Q1”" in preview.errors
    assert "Row 4, column “Q2”" in preview.errors
    response = build.browser_of(organiser).post(preview.url, {"confirm": ""}, follow=True)
    assert "Settle the problems first" in response.text
    build.work()
    assert not contest.entrants.exists()
    preview.press("Discard")
    assert not UploadChunk.objects.exists()


@pytest.mark.parametrize("data", [b"", b"\0\xff\xfe" * 50, b"PK\x03\x04broken", b"Name,Q1\n"])
def test_a_file_with_nothing_to_import_says_so(organiser, contest, data):
    assert "Nothing has been imported" in send(organiser, contest, data).errors


def test_too_large_a_file_is_refused_unread(organiser, contest):
    url, size = address(contest, "uploads"), str(201 * 10**6)
    response = build.browser_of(organiser).post(url, CONTENT_LENGTH=size)
    assert response.status_code == 413
    assert "The limit is 200 MB" in response.text


def test_a_workbook_that_unpacks_to_too_much_is_refused(organiser, contest, monkeypatch):
    monkeypatch.setattr(package, "MAX_UNPACKED_BYTES", 10**6)
    with ZipFile(stream := io.BytesIO(SAVED["book.xlsx"]), "a", ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b" " * 10**6)
    assert "unpacks to more than" in send(organiser, contest, stream.getvalue(), "a.xlsx").errors


def test_an_import_can_be_taken_back_and_made_again(organiser, contest, asked, bob):
    build.forecast(bob, asked[0], 0.5)
    build.resolve(asked[0], "yes")
    build.work()
    before = build.totals(contest)
    page = worked(send(organiser, contest, SAVED["plain.csv"]).press("Import"))
    assert "Ann" in build.totals(contest)
    links = [row["link"] for row in rows_of(page.press("Download claim links").content)]
    assert "in an earlier import" in send(organiser, contest, SAVED["book.xlsx"]).errors

    worked(page.press("Take it back"))
    assert build.totals(contest) == before
    assert [visit(None, link).status for link in links] == [404] * 3
    assert "Took back an import" in visit(bob, contest, "log")
    worked(send(organiser, contest, SAVED["book.xlsx"]).press("Import"))
    assert imported(organiser, contest) == EXPECTED | {("1", "Bob", "0.5")}
