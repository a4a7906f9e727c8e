import csv
import io
from dataclasses import replace
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scoring import (
    Binary,
    Contest,
    Date,
    Discrete,
    Entrant,
    Entries,
    MultipleChoice,
    Numeric,
    Question,
    Rule,
)
from scoring.files import (
    write_forecasts,
    write_leaderboard,
    write_questions,
    write_scores,
    write_table,
)
from scoring.results import score_contest
from scoring.times import DAY
from tests.scoring.files.support import (
    LOG,
    names,
    read,
    written,
)
from tests.scoring.strategies import random_forecast

KINDS = [
    (Binary(), "yes"),
    (MultipleChoice(("-1", "=2", "NA")), "-1"),
    (Numeric(-10.125, 1.234, open_lower=True), "-5"),
    (Numeric(0.1, 1e20, open_upper=True, zero_point=0.0), "above"),
    (Discrete(-3, 8), "0"),
    (Date(1.9e9, 2.5e9), "2040-06-01T00:00:00Z"),
]


def exported(contest):
    return written(write_forecasts, contest), written(write_questions, contest.questions)


def rows_of(data):
    return list(csv.DictReader(io.StringIO(data.decode(), newline="")))


def small_contest(entrants, rule=None, **fields):
    question = Question("q", Binary(), 0, DAY, "yes", title="Title")
    people = np.arange(len(entrants))
    entries = Entries(people, people * 0, np.linspace(0.9, 0.2, len(people))[:, None])
    return Contest(
        [replace(question, **fields)], [entries], dict(enumerate(entrants)), rule or Rule()
    )


@pytest.mark.parametrize("timing", ["average", "spot"])
@pytest.mark.parametrize("seed", range(5))
def test_scores_read_back_to_the_last_bit(seed, timing):
    random = np.random.default_rng(seed)
    entrants = {
        7 * n: Entrant(f"p{n}", is_bot=n == 3, unranked=n == 4, group="ab"[n % 2]) for n in range(9)
    }
    questions, entries = [], []
    for number, (kind, resolution) in enumerate(KINDS):
        times = {"spot_time": 8 * DAY + 1, "resolved_time": 9 * DAY, "reveal_time": DAY}
        texts = {"title": "T", "unit": "m", "categories": ("a", "b"), "resolution_criteria": "x\ny"}
        questions.append(Question(f"-{number}", kind, 0, 10 * DAY, resolution, **times, **texts))
        values = np.array([random_forecast(random, kind) for _ in range(30)])
        values[random.random(30) < 0.1] = np.nan
        made = random.integers(5, size=30) * (2 * DAY + 1)
        entries.append(Entries(random.choice(list(entrants), 30), made, values))
    contest = Contest(questions, entries, entrants, Rule(timing=timing))

    again = read(*exported(contest)).contest(contest.rule)
    assert (again.questions, [*again.entrants.values()]) == (questions, [*entrants.values()])
    for write in (write_scores, write_leaderboard):
        assert written(write, score_contest(again)) == written(write, score_contest(contest))


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("=+-@'\"\t\r\n,; aé1", min_size=1, max_size=6).map(lambda text: text + "x"))
def test_any_text_stays_text_and_reads_back(text):
    contest = small_contest([Entrant(text, group=text)], id=text, title=text, description=text)
    results = score_contest(contest)
    files = [
        *exported(contest),
        written(write_scores, results),
        written(write_leaderboard, results),
    ]
    cells = [cell for data in files for row in rows_of(data) for cell in row.values()]
    assert not any(cell[0] in "=+-@\t\r" for cell in cells if cell.endswith("x"))
    reading = read(*files[:2])
    assert (reading.questions, reading.entrants) == (contest.questions, contest.entrants)


def test_a_negative_outcome_stays_a_number():
    question = Question("q", Numeric(-10, 10), 0, DAY, "-5")
    [row] = rows_of(written(write_questions, [question]))
    assert (row["resolution"], row["min"]) == ("-5", "-10")


def test_an_empty_contest_reads_back():
    contest = small_contest([])
    forecasts, questions = exported(contest)
    assert forecasts.decode() == LOG
    reading = read(forecasts, questions)
    assert (reading.entrants, len(reading.entries[0]), reading.default_timing) == ({}, 0, "average")
    assert rows_of(written(write_leaderboard, score_contest(contest))) == []


def test_namesakes_stay_apart_and_addresses_stay_private():
    entrants = [Entrant("Ann", email="a@example.org"), Entrant("Ann"), Entrant("b@example.org")]
    forecasts, questions = exported(small_contest(entrants))
    assert b"example.org" not in forecasts
    assert names(read(forecasts, questions)) == ["Ann", "Ann (2)", "Entrant 3"]


def test_the_leaderboard():
    entrants = [Entrant("Ann"), Entrant("Bo", unranked=True), Entrant("Cy")]
    results = score_contest(small_contest(entrants, Rule(prize_pool=Decimal("10.50"))))
    rows = {row["forecaster"]: row for row in rows_of(written(write_leaderboard, results))}
    assert list(rows["Ann"]) == [
        *("rank", "forecaster", "total", "answered", "coverage", "percentile", "prize_share"),
        *("rank_low", "rank_high", "prize", "first_share"),
    ]
    columns = ("rank", "percentile", "rank_low", "prize", "first_share")
    assert [rows["Ann"][column] for column in columns] == ["1", "50.0", "1", "10.50", "1"]
    assert float(rows["Ann"]["total"]) == results.standings.total[0]
    for name in ("Bo", "Community Prediction"):
        assert (rows[name]["rank"], rows[name]["rank_high"]) == ("", "")


def test_a_table_of_mixed_columns():
    columns = {"=a": ["-1", None], "b": np.array([-0.1, np.nan]), "c": [True, Decimal("-2.50")]}
    assert written(write_table, columns) == b"'=a,b,c\n'-1,-0.1,true\n,,-2.50\n"
