import pytest

from scoring import Entrant
from tests.scoring.files.support import (
    LOG,
    answers,
    names,
    place,
    read,
    refusal,
)


def test_names_stay_as_typed():
    typed = ["NA", "007", "null", "1e5", "@bo", "O'Neil"]
    assert names(read("Name,Q1\n" + "".join(f"{name},5\n" for name in typed))) == typed


def test_a_second_row_is_an_update():
    reading = read("Name,Q1\nAnn Lee,10\nBo,20\nann  lee,30")
    assert answers(reading) == [("1", "Ann Lee", 0.1), ("1", "Bo", 0.2), ("1", "Ann Lee", 0.3)]
    assert reading.summary.repeated.rows == [4]


def test_email_identifies_before_name():
    rows = "Ann,a@example.org,10\nAnn,b@example.org,20\nAnnie,A@Example.org,30"
    reading = read("Name,Email Address,Q1\n" + rows)
    assert list(reading.entrants.values()) == [
        Entrant("Ann", email="a@example.org"),
        Entrant("Ann (2)", email="b@example.org"),
    ]
    assert reading.entries[0].forecaster.tolist() == [0, 1, 0]


@pytest.mark.parametrize(
    "content",
    [
        "Name,Q1\nann@example.org,5\nBo,6",
        "Name,Q1\nAnn <Ann@example.org>,5",
        "Email,Q1\nann@example.org,5",
        LOG + "1,ann@example.org,2024-01-05,0.5",
    ],
)
def test_an_address_is_never_a_name(content):
    assert read(content).entrants[0] == Entrant("Entrant 1", email="ann@example.org")


def test_the_nameless_are_numbered_by_data_row_and_kept_apart():
    rows = "Ann,\n,10\n\n,20\nEntrant 2,30\nAnonymous,40\nAnonymous,50"
    expected = ["Entrant 2 (2)", "Entrant 3", "Entrant 2", "Anonymous", "Anonymous (2)"]
    assert names(read("Name,Q1\n" + rows)) == expected


def test_nobody_takes_an_aggregates_name():
    assert names(read("Name,Q1\ncommunity prediction,5")) == ["community prediction (2)"]


@pytest.mark.parametrize("header", ["First name,Last name", "Name,Surname"])
def test_two_name_columns_are_joined(header):
    assert names(read(f"{header},Q1\nAnn,Lee,5\nAnn,Roy,6")) == ["Ann Lee", "Ann Roy"]


def test_a_logs_names_are_exact():
    reading = read(LOG + "1,Ann,2024-01-05,0.5\n1,ann,2024-01-05,0.5")
    assert names(reading) == ["Ann", "ann"]
    assert any("only in case" in line for line in reading.summary.lines())


def test_groups():
    content = "Name,Email,Team,Q1\nAnn,a@example.org,Red,5\nBo,,b@example.org,6"
    assert [each.group for each in read(content).entrants.values()] == ["", ""]
    assert [each.group for each in read(content, group="team").entrants.values()] == ["Red", ""]
    assert place(refusal(read, content, group="Email"))[2] == "group"
    assert place(refusal(read, content, group="Class"))[2] == "group"


def test_long_names_and_groups_are_refused():
    assert place(refusal(read, f"Name,Q1\n{'x' * 151},5")) == (2, "Name", "")
    assert place(refusal(read, f"Team,Q1\n{'x' * 101},5", group="Team")) == (2, "Team", "")
