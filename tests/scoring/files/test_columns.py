import json
from dataclasses import asdict

import pytest

from tests.scoring.files.support import (
    QUESTIONS,
    answers,
    at,
    place,
    read,
    refusal,
    roles,
)


@pytest.mark.parametrize(
    "header",
    ["2", "WILL IT SNOW", "@2.WillItSn", "Q2", "2) Snow, then?", "Question 2: snow", "Q02"],
)
def test_headers_that_name_a_question(header):
    reading = read(f'Name,"{header}"\nAnn,30')
    assert answers(reading) == [("2", "Ann", 0.3)]
    assert reading.summary.questions_without_column == ["1"]


@pytest.mark.parametrize("header", ["2nd choice", "2.5 degrees", "2024 forecast", "Age", "Q1.2"])
def test_headers_that_do_not(header):
    assert read(f"Q1,{header}\n30,40").summary.ignored_columns == [header]


def test_numbers_are_positions_only_when_ids_are_not_numbers():
    assert answers(read("Q2\n30", "id\nrain\nsnow")) == [("snow", "Entrant 1", 0.3)]
    assert place(refusal(read, "Q2\n30", "id\n101\n102"))[2] == "by_position"


@pytest.mark.parametrize(
    ("content", "questions"),
    [
        ("Q1,1. Again\n30,40", QUESTIONS),
        ("1. Will it snow?\n30", QUESTIONS),
        ("Same\n30", "id,title\n1,Same\n2,Same"),
        ("1. Your name,2. Rain?,3. Snow?\nAnn,30,40", QUESTIONS),
        ("Rain,Snow\n30,40", QUESTIONS),
    ],
)
def test_doubtful_matches_are_refused_with_the_columns(content, questions):
    error = refusal(read, content, questions)
    assert place(error)[::2] == (1, "by_position")
    assert error.summary.columns


def test_titles_that_differ_only_in_punctuation():
    reading = read("x < 5,x > 5\n30,40", "id,title\na,x > 5\nb,x < 5")
    assert roles(reading.summary) == ["question:b", "question:a"]


def test_by_position():
    reading = read("Name,Score,Country,Rain,Snow\nAnn,7,UK,2,1\nBo,8,US,30,", by_position=True)
    assert answers(reading) == [("1", "Ann", 0.02), ("1", "Bo", 0.3), ("2", "Ann", 0.01)]
    assert "3 answer columns" in str(refusal(read, "Age,A,B\n33,4,5", by_position=True))
    assert "header" in str(refusal(read, "30,40\n50,60", by_position=True))


def test_corrections_win_and_survive_json():
    columns = json.loads(json.dumps({0: "name", 1: "question:2", 2: "ignore"}))
    assert answers(read("Team,Q1,Q2\nRed,30,40", columns=columns)) == [("2", "Red", 0.3)]
    log = read("a,b,c\n2,Ann,0.3", columns={0: "question", 1: "name", 2: "value"})
    assert (answers(log), log.summary.layout) == ([("2", "Ann", 0.3)], "log")


@pytest.mark.parametrize("columns", [{0: "question:9"}, {0: "question:1", 1: "question:1"}])
def test_impossible_corrections_are_refused(columns):
    assert place(refusal(read, "A,Q2\n30,40", columns=columns))[2] == "columns"


def test_a_google_forms_quiz():
    reading = read(
        "Timestamp,Username,Total score,What is your name?,May we email you?,"
        "1. Will it rain?,1. Will it rain? [Score],Q1 reasoning,Will it snow?\n"
        "2024/01/05 2:03:22 PM EST,ann@example.org,0 / 0,Ann,Yes,30,0,Clouds,40\n"
    )
    assert roles(reading.summary) == [
        *("time", "email", "ignore", "name", "ignore"),
        *("question:1", "ignore", "ignore", "question:2"),
    ]
    assert reading.default_timing == "spot"
    stored = json.dumps(asdict(reading.summary))
    assert "example.org" not in stored


def test_a_microsoft_form():
    reading = read(
        "ID,Start time,Completion time,Email,Name,Your name,Will it rain?,Points - Will it rain?\n"
        "1,1/15/24 10:00:00,1/15/24 10:05:00,anonymous,,Ann,30,\n"
        "2,1/15/24 11:00:00,1/15/24 11:05:00,anonymous,,Bo,40,\n"
    )
    assert answers(reading) == [("1", "Ann", 0.3), ("1", "Bo", 0.4)]
    assert reading.entries[0].time[0] == at("2024-01-15T10:05")
