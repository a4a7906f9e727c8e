import pytest

from scoring import Numeric
from scoring.files import ReadOptions, questions_from_titles, read_questions
from tests.scoring.files.support import (
    at,
    place,
    questions_in,
    refusal,
    source,
)


def test_ids_and_titles_stand_in_for_each_other():
    found = questions_in("title\nWill A, or B, win?\n\nWill C?")
    assert [(q.id, q.title) for q in found] == [("1", "Will A, or B, win?"), ("2", "Will C?")]
    assert [(q.id, q.title) for q in questions_in("id\n007")] == [("007", "007")]


def test_a_plain_list_of_titles():
    found = questions_from_titles('1. Will A, or B?\r\n\r\n- "C"\0 wins?\n2.5% growth?', (0, 9))
    assert [(q.id, q.title, q.close_time) for q in found] == [
        ("1", "Will A, or B?", 9),
        ("2", '"C" wins?', 9),
        ("3", "2.5% growth?", 9),
    ]
    assert place(refusal(questions_from_titles, "Fine\n\n" + "x" * 501, (0, 9)))[0] == 3
    assert "10,000" in str(refusal(questions_from_titles, "x\n" * 10_001, (0, 9)))


def test_times_are_needed_unless_there_are_defaults():
    content = source("id,open_time\n1,2024-01-01")
    assert place(refusal(read_questions, content, ReadOptions())) == (2, "close_time", "")
    [found] = read_questions(content, ReadOptions(), (0, at("2025-01-01T00:00")))
    assert (found.open_time, found.close_time) == (at("2024-01-01T00:00"), at("2025-01-01T00:00"))


@pytest.mark.parametrize(
    ("cells", "resolution"),
    [
        (",,TRUE", "yes"),
        ("Binary,,0.0", "no"),
        (",,#N/A", ""),
        (",,Annulled", "annulled"),
        ("Multiple choice,NA|1,na", "NA"),
        ("multiple_choice,NA|1,1.0", "1"),
    ],
)
def test_resolutions(cells, resolution):
    assert questions_in(f"id,type,options,resolution\n1,{cells}")[0].resolution == resolution


@pytest.mark.parametrize(
    ("cell", "value"),
    [
        *((cell, 1234.5) for cell in ("1,234.5", "1.234,5", "1 234,5", "1'234.5", "$1234.50")),
        *((cell, -5) for cell in ("-5", "−5", "(5)", "'-5", "-5e0")),
        ("1,234,567", 1234567),
        ("1.234.567", 1234567),
        ("0,125", 0.125),
        ("1.234", 1.234),
    ],
)
def test_number_spellings(cell, value):
    [found] = questions_in(f'id,type,min,max,resolution\n1,numeric,-10,1e7,"{cell}"')
    assert float(found.resolution) == value


@pytest.mark.parametrize(("cell", "with_comma"), [("1.500", 1500), ("1,500", 1.5)])
def test_an_unclear_number_follows_its_file_or_the_option(cell, with_comma):
    content = "id;type;min;max\n1;numeric;{};" + cell
    assert place(refusal(questions_in, content.format("0"))) == (2, "max", "decimal")
    assert questions_in(content.format("0"), decimal=",")[0].type.maximum == with_comma
    assert questions_in(content.format("0,5"))[0].type.maximum == with_comma


@pytest.mark.parametrize(("unit", "cell"), [("%", "4000%"), ("km", "4000 km"), ("000", "4000")])
def test_a_value_may_carry_its_unit(unit, cell):
    [found] = questions_in(f"id,type,unit,min,max\n1,numeric,{unit},0,{cell}")
    assert found.type.maximum == 4000


def test_a_log_scale_has_zero_point_0_by_default():
    [found] = questions_in("id,type,min,max,scale,open_upper\n1,numeric,1,100,Log,Yes")
    assert found.type == Numeric(1, 100, open_upper=True, zero_point=0)


def test_a_date_outcome_is_the_same_day_in_every_zone():
    content = "id,type,min,max,resolution\n1,date,1/1/2030,31/12/2040,10/8/2040"
    assert questions_in(content, timezone="Asia/Tokyo")[0].resolution == "2040-08-10T00:00:00Z"


@pytest.mark.parametrize(
    ("header", "cells", "column"),
    [
        ("type", "essay", "type"),
        ("resolution", "maybe", "resolution"),
        ("weight", "-1", "weight"),
        ("title", "x" * 501, "title"),
        ("unit", "x" * 41, "unit"),
        ("categories", "a|" + "x" * 61, "categories"),
        ("open_time,close_time", "2024-02-01,2024-01-01", "close_time"),
        ("type,options", "multiple_choice,A|A|B", "options"),
        ("type,min", "numeric,0", "max"),
        ("type,min,max,resolution", "numeric,0,100,120", "resolution"),
        ("type,min,max,resolution", "numeric,0,100,45%", "resolution"),
        ("type,min,max,zero_point", "numeric,1,100,0", "scale"),
        ("type,min,max,open_lower", "numeric,1,100,perhaps", "open_lower"),
    ],
)
def test_faults_name_their_cell(header, cells, column):
    assert place(refusal(questions_in, f"id,{header}\n1,{cells}")) == (2, column, "")


def test_faults_of_the_whole_file():
    assert place(refusal(questions_in, "id\na\nb\na")) == (4, "id", "")
    assert "“id” or “title”" in str(refusal(questions_in, "a,b\n1,2"))
    assert "Two columns" in str(refusal(questions_in, "id,ID\n1,2"))
    assert "no questions" in str(refusal(questions_in, "id,title\n"))
    assert "10,000" in str(refusal(questions_in, "title\n" + "x\n" * 10_001))
