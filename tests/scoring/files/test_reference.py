"""Published and independently computed scores, from the files to the leaderboard."""

import csv
import io
import os
from pathlib import Path

import numpy as np
import pytest

from scoring import COMMUNITY, Rule
from scoring.files import (
    ReadOptions,
    Source,
    read_contest,
    write_forecasts,
    write_questions,
    write_scores,
)
from scoring.results import score_contest
from tests.scoring.files.support import written

DATA = os.environ.get("FORETALLY_REFERENCE_DATA", "")
pytestmark = pytest.mark.skipif(not DATA, reason="FORETALLY_REFERENCE_DATA is not set")


def read(folder, **options):
    sources = [Source.from_path(Path(DATA, folder, f"{n}.csv")) for n in ("questions", "forecasts")]
    return read_contest(*sources, ReadOptions(**options))


def rows_of(folder, name):
    with Path(DATA, folder, name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.parametrize("timing", ["average", "spot"])
@pytest.mark.parametrize("folder", ["pro-tournament", "all-types", "edge-cases"])
def test_scores_match_the_expected_ones(folder, timing):
    results = score_contest(read(folder).contest(Rule(timing=timing)))
    rows = csv.DictReader(io.StringIO(written(write_scores, results).decode()))
    ours = {(row["question"], row["forecaster"]): row for row in rows}
    expected = rows_of(folder, f"expected-{timing}.csv")
    assert expected
    for row in expected:
        found = ours[row.pop("question"), row.pop("forecaster")]
        for score, value in row.items():
            if value:
                assert float(found[score]) == pytest.approx(float(value), abs=1e-6)
            elif score in ("brier", "crps"):
                assert found[score] == ""


@pytest.mark.parametrize(
    "folder", ["acx-2023", "pro-tournament", "predictionbook", "all-types", "edge-cases"]
)
def test_an_export_reads_back_the_same(folder):
    first = read(folder)
    second = read_contest(
        Source("questions", written(write_questions, first.questions)),
        Source("forecasts", written(write_forecasts, first.contest(Rule()))),
        ReadOptions(),
    )
    assert (second.questions, second.entrants) == (first.questions, first.entrants)
    for ours, theirs in zip(first.entries, second.entries, strict=True):
        np.testing.assert_equal(ours.columns(), theirs.columns())


def test_predictionbook_has_certainties_and_a_far_close():
    reading = read("predictionbook")
    assert (len(reading.questions), reading.summary.forecasts) == (1120, 10867)
    certain = [
        row for row in rows_of("predictionbook", "forecasts.csv") if not float(row["value"]) % 1
    ]
    assert reading.summary.moved.count == len(certain) > 0
    latest = max(question.close_time for question in reading.questions)
    assert str(np.datetime64(latest, "us")).startswith("3008")


@pytest.fixture(scope="module")
def acx():
    reading = read("acx-2023", group="Superforecaster")
    assert (reading.summary.forecasts, reading.default_timing) == (150_720, "spot")
    return {
        total: score_contest(reading.contest(Rule(timing="spot", total=total, min_answers=13)))
        for total in ("sum", "mean")
    }


def number_of(results, row):
    return next(n for n, each in results.contest.entrants.items() if each.name == f"Entrant {row}")


@pytest.mark.parametrize(
    ("total", "ranks", "superforecasters"),
    [("sum", [1, 282, 701, 9], 847), ("mean", [8, 394, 853, 1], 987)],
)
def test_acx_ranks(acx, total, ranks, superforecasters):
    results = acx[total]
    standings = results.standings
    rank = dict(zip(standings.forecaster.tolist(), standings.rank.tolist(), strict=True))
    assert (standings.rank > 0).sum() == 3284
    assert [rank[number_of(results, row)] for row in (536, 2031, 759, 289)] == ranks
    group = [
        rank[n]
        for n, each in results.contest.entrants.items()
        if each.group == "Superforecaster: Yes"
    ]
    assert np.median([each for each in group if each]) == pytest.approx(superforecasters, abs=0.5)


def test_acx_totals(acx):
    standings = acx["sum"].standings
    totals = [standings.total[standings.of(number_of(acx["sum"], row))] for row in (536, 2031, 759)]
    assert totals == pytest.approx([1374.32, 813.17, 583.48], abs=0.005)
    assert standings.place[standings.of(COMMUNITY)] == 78
    top = [float(row["total_over_5000"]) for row in rows_of("acx-2023", "published-top-1000.csv")]
    assert standings.total[standings.rank > 0][:1000] / 5000 == pytest.approx(top, abs=0.001)


def test_acx_published_peer_scores(acx):
    results = acx["sum"]
    scores = {q.id: each for q, each in zip(results.questions, results.scores, strict=True)}
    published = rows_of("acx-2023", "published-peer-scores.csv")
    assert len(published) == 150
    for row in published:
        peer = scores[row["question"]].of(number_of(results, row["entrant"]))["peer"]
        assert peer / 100 == pytest.approx(float(row["peer_over_100"]), abs=0.006)
