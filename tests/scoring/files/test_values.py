import numpy as np
import pytest

from scoring.files import answers as answers_module
from tests.scoring.files.support import (
    LOG,
    MIXED,
    QUESTIONS,
    answers,
    place,
    read,
    refusal,
    roles,
)


def numbers(content, questions=QUESTIONS, **options):
    return [n for answer in answers(read(content, questions, **options)) for n in answer[2:]]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("1,2.5", [0.01, 0.025]),
        ("1,0.25", [0.999, 0.25]),
        ("80%,0.5", [0.8, 0.5]),
        ("0.5%,1 %", [0.005, 0.01]),
        ("0.5,99.9", [0.005, 0.999]),
        ("0,100", [0.001, 0.999]),
        ("0.0005,99.95%", [0.001, 0.999]),
        ("８０,1e1", [0.8, 0.1]),
        ("1,1\n30,40", [0.01, 0.3, 0.01, 0.4]),
    ],
)
def test_percent_or_probability(rows, expected):
    assert numbers("Q1,Q2\n" + rows) == expected


@pytest.mark.parametrize(
    ("rows", "row"),
    [
        ("0,1\n1,0", 2),
        ("80,30\n0.8,0.3\n60,10", 3),
        ("0.8,0.3\n0.2,0.1\n0.4,70", 4),
        ("80%,30%\n20%,10%\n0.5,", 4),
    ],
)
def test_a_scale_that_the_file_cannot_tell_is_asked_for(rows, row):
    error = refusal(read, "Q1,Q2\n" + rows)
    assert place(error)[::2] == (row, "scale")
    assert roles(error.summary) == ["question:1", "question:2"]


def test_a_chosen_scale_settles_it():
    assert numbers("Q1,Q2\n0,1", scale="percent") == [0.001, 0.01]
    assert numbers("Q1,Q2\n0,1", scale="probability") == [0.001, 0.999]


@pytest.mark.parametrize("cell", ["", "  ", "#NULL!", "#N/A", "NA", "n/a", "NaN", "-"])
def test_skips(cell):
    reading = read(f"Q1,Q2\n{cell},30")
    assert (answers(reading), reading.summary.skipped.count) == ([("2", "Entrant 1", 0.3)], 1)


@pytest.mark.parametrize(
    "cell", ["-5", "101", "inf", "1e999", "-nan", "yes", "5_0", "8%0", "20|80", "40-50", "#DIV/0!"]
)
def test_what_is_no_probability_is_refused(cell):
    assert place(refusal(read, f"Q1,Q2\n30,{cell}")) == (2, "Q2", "")


def test_percents_apply_to_options_but_never_to_a_cdf():
    assert numbers("b,m,d\n1,20|30|50,0|0.4|1", MIXED) == [0.01, 0.2, 0.3, 0.5, 0, 0.4, 1]
    assert numbers("b,d\n0.5,0%|40%|100%", MIXED) == [0.5, 0, 0.4, 1]
    assert place(refusal(read, "b,d\n50,0|40|100", MIXED)) == (2, "d", "")


def test_only_options_beyond_the_limits_are_moved():
    reading = read("m\n1|0|0\n0.333333|0.333333|0.333333\n0|0.5|0.5", MIXED)
    values = reading.entries[1].values
    np.testing.assert_allclose(values[[0, 2]], [[0.998, 0.001, 0.001], [0.001, 0.4995, 0.4995]])
    assert values[1].tolist() == [0.333333] * 3
    assert reading.summary.moved.rows == [2, 4]
    assert numbers("m\n1|0|0", MIXED) == pytest.approx([0.998, 0.001, 0.001])


@pytest.mark.parametrize(("cell", "cause"), [("0|0.2|0.3", "add up"), ("0.5|0.5", "3 numbers")])
def test_invalid_options_are_refused(cell, cause):
    assert cause in str(refusal(read, f"m\n{cell}", MIXED))


def test_a_log_keeps_its_order_withdrawals_and_repeats():
    rows = "1,a,2024-01-09,Withdrawn\n1,a,2024-01-05,0.2\nwill it rain,a,2024-01-05,0.3\n"
    reading = read(LOG + rows)
    np.testing.assert_equal(reading.entries[0].values[:, 0], [np.nan, 0.2, 0.3])
    assert (reading.summary.repeated.rows, reading.default_timing) == ([4], "average")


@pytest.mark.parametrize(
    ("row", "column"),
    [("9,a,2024-01-05,0.2", "question"), ("1,,2024-01-05,0.2", "forecaster"), ("1,a,,0.2", "time")],
)
def test_a_log_row_needs_all_its_parts(row, column):
    assert place(refusal(read, LOG + row)) == (2, column, "")


@pytest.mark.parametrize("limit", ["MAX_FORECASTS", "MAX_NUMBERS"])
def test_limits(limit, monkeypatch):
    monkeypatch.setattr(answers_module, limit, 3)
    assert len(numbers("Q1,Q2\n5,5\n5,")) == 3
    assert "limit" in str(refusal(read, "Q1,Q2\n5,5\n5,5"))
