"""Published and independently computed results, through the commands and the pages."""

import json
import re

import pytest

from contest.models import Contest, Forecast
from contest.services import contests
from tests import build
from tests.web.browsing import address, rows_of, visit
from tests.web.world import routes

ACX_OPTIONS = ["--min-answers", 13, "--group", "Superforecaster"]
ACX_ENTRANTS = ["Entrant 536", "Entrant 2031", "Entrant 759", "Entrant 289"]
# Those entrants' ranks, Entrant 759's percentile, and the superforecasters' rank and percentile.
ACX = {
    "sum": (["1", "282", "701", "9"], 79, 847, 74),
    "mean": (["8", "394", "853", "1"], 74, 987, 70),
}


def pair(folder):
    return folder / "questions.csv", folder / "forecasts.csv"


def read(path):
    return rows_of(path.read_bytes())


def assert_published(folder, peer_score_of):
    published = read(folder / "published-peer-scores.csv")
    assert len(published) == 150
    found = [peer_score_of(row["question"], f"Entrant {row['entrant']}") / 100 for row in published]
    assert found == pytest.approx([float(row["peer_over_100"]) for row in published], abs=0.006)


def assert_acx_by_sum(folder, standings):
    rows = {row["forecaster"]: row for row in standings}
    totals = [float(rows[name]["total"]) for name in ACX_ENTRANTS[:3]]
    assert totals == pytest.approx([1374.32, 813.17, 583.48], abs=0.005)
    top = [float(row["total_over_5000"]) for row in read(folder / "published-top-1000.csv")]
    ranked = [float(row["total"]) / 5000 for row in standings if row["rank"]]
    assert (len(ranked), ranked[:1000]) == (3284, pytest.approx(top, abs=0.001))
    winner = rows["Entrant 536"]
    assert float(winner["first_share"]) == pytest.approx(0.04, abs=0.015)
    assert 1 <= int(winner["rank_low"]) <= 3
    assert 280 <= int(winner["rank_high"]) <= 420


@pytest.mark.parametrize("total", ACX)
def test_acx_through_score(foretally, reference_data, tmp_path, total):
    folder, (ranks, percentile, *group) = reference_data / "acx-2023", ACX[total]
    done = foretally("score", *pair(folder), *ACX_OPTIONS, "--total", total, "--out", tmp_path)
    assert "3,284 entrants ranked" in done.out
    assert "56 in “Superforecaster: Yes”: rank {}, {}th percentile".format(*group) in done.out
    rows = {row["forecaster"]: row for row in read(tmp_path / "leaderboard.csv")}
    assert [rows[name]["rank"] for name in ACX_ENTRANTS] == ranks
    assert round(float(rows["Entrant 759"]["percentile"])) == percentile
    if total == "sum":
        assert re.search(r"Community Prediction \(unranked; would be 78\)", done.out)
        assert_acx_by_sum(folder, list(rows.values()))
        peer = {(r["question"], r["forecaster"]): r["peer"] for r in read(tmp_path / "scores.csv")}
        assert_published(folder, lambda *key: float(peer[key]))
        record = json.loads((tmp_path / "track-record.json").read_text())["binary"]
        assert record["community_brier"] == pytest.approx(0.1655, abs=5e-5)
        assert record["skill_brier"] <= 0.162


def test_acx_through_import_and_the_pages(foretally, reference_data):
    folder = reference_data / "acx-2023"
    assert foretally("import_contest", "acx", *pair(folder), *ACX_OPTIONS, "--public").code == 0
    contest = Contest.objects.get()
    assert_acx_by_sum(folder, rows_of(visit(None, contest, "leaderboard_file").content))
    assert "Community Prediction would be 78th" in visit(None, contest, "leaderboard")
    assert "The mean error is 0.1655" in visit(None, contest, "track_record")

    david = contest.entrants.get(name="Entrant 759")
    report = visit(None, contest, "report", david.pk, **{"with": ["Entrant 2031", "Entrant 536"]})
    assert "Rank 701 of 3,284 Percentile 79th Total 583.5" in report
    lines = dict(
        zip(contest.questions.values_list("key", flat=True), report.table(".report"), strict=True)
    )

    def shown(question, name):
        cell = lines[question][name + " first place" * (name == "Entrant 536")]
        return float(cell.split()[0].replace("−", "-"))

    assert_published(folder, shown)

    for total, (ranks, percentile, group_rank, group_percentile) in ACX.items():
        contests.update(contest, None, {"total": total}, "To compare")
        build.work()
        pages = [visit(None, contest, "leaderboard", q=name) for name in ACX_ENTRANTS]
        rows = {row["Forecaster"]: row for page in pages for row in page.table(".standings")}
        assert [rows[name]["Rank"] for name in ACX_ENTRANTS] == ranks
        assert rows["Entrant 759"]["Percentile"] == f"{percentile}th"
        assert (
            f"Yes (56) was at the {group_percentile}th percentile , rank {group_rank}" in pages[0]
        )


@pytest.mark.parametrize("timing", ["average", "spot"])
@pytest.mark.parametrize("name", ["pro-tournament", "all-types", "edge-cases"])
def test_expected_scores_through_score_and_through_import_and_export(
    foretally, reference_data, tmp_path, name, timing
):
    folder = reference_data / name
    for command in (
        ("score", *pair(folder), "--timing", timing, "--out", tmp_path / "scored"),
        ("import_contest", "cup", *pair(folder), "--timing", timing),
        ("export_contest", "cup", "--out", tmp_path / "export"),
        ("score", *pair(tmp_path / "export"), "--timing", timing, "--out", tmp_path / "again"),
    ):
        assert foretally(*command).code == 0
    expected = {
        (row["question"], row["forecaster"], score): float(value)
        for row in read(folder / f"expected-{timing}.csv")
        for score, value in list(row.items())[2:]
        if value
    }
    assert expected
    for out in ("scored", "export"):
        rows = {(r["question"], r["forecaster"]): r for r in read(tmp_path / out / "scores.csv")}
        found = {key: float(rows[key[:2]][key[2]]) for key in expected}
        assert found == pytest.approx(expected, abs=1e-6)
    for file in ("scores.csv", "leaderboard.csv", "track-record.json"):
        assert (tmp_path / "again" / file).read_text() == (tmp_path / "export" / file).read_text()


def test_predictionbook_imports_and_its_pages_render(foretally, reference_data):
    assert foretally("import_contest", "book", *pair(reference_data / "predictionbook")).code == 0
    contest, admin = Contest.objects.get(), build.user(is_admin=True)
    assert "Questions scored 1,120" in visit(admin, contest, "leaderboard")
    assert Forecast.objects.count() == 10_867
    pages = [address(contest, name) for name, keys in routes().items() if keys == ("slug",)]
    questions = contest.questions.order_by("close_time")
    for question in (*questions[::80], questions.last()):
        pages += [address(question), address(question, "edit_question")]
    for entrant in contest.entrants.all()[:3]:
        pages += [address(contest, name, entrant.pk) for name in ("report", "entrant_record")]
    client = build.browser_of(admin)
    assert {client.get(url, follow=True).status_code for url in pages} == {200, 202, 405}
