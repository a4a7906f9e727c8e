import csv
import json
import math
from io import BytesIO
from zipfile import ZipFile

import pytest

from contest.services import accounts, contests, releases, resolutions
from tests import build
from tests.api.support import KINDS, Caller, fault


@pytest.fixture
def ann():
    return Caller(build.user("Ann"))


@pytest.fixture
def scored(contest, ann):
    """Two questions, scored on the spot. Ann does well on both, and Bob badly."""
    contests.update(contest, ann.user, {"timing": "spot"})
    bob = build.user("Bob")
    people = {ann.user: 0.8, bob: 0.2, accounts.create_bot(bob, "Bot"): 0.4}
    made = [
        build.question(contest, categories=["Sport"]),
        build.question(contest, categories=["Weather"], weight=0.5),
    ]
    for question in made:
        for person, probability in people.items():
            build.forecast(person, question, probability)
        build.resolve(question, "yes")
    build.work()
    return made


def test_a_contest_with_no_results(contest, visitor):
    board = visitor.read("contests/league/leaderboard/")
    assert (board["count"], board["results"], board["is_pending"]) == (0, [], False)
    assert board["rule"]["summary"] == contest.rule.describe()
    assert visitor.read("contests/league/track-record/")["record"] is None
    assert visitor.read(f"questions/{build.question(contest).pk}/scores/")["results"] == []
    assert visitor.read("leaderboard/")["results"] == []
    for part in ("scores", "track-record"):
        assert visitor.get(f"contests/league/entrants/1/{part}/").status_code == 404


def test_the_leaderboard_is_paged_and_marks_bots(scored, ann):
    board = ann.read("contests/league/leaderboard/")
    people = [row for row in board["results"] if row["entrant"] > 0]
    assert [(row["name"], row["rank"], row["is_bot"]) for row in people] == [
        ("Ann", 1, False),
        ("Bot", 2, True),
        ("Bob", 3, False),
    ]
    assert board["my_entry"] == people[0]
    assert people[0]["total"] == pytest.approx(1.5 * 100 * math.log(4))
    assert (people[0]["rank_low"], people[0]["rank_high"]) == (1, 1)
    assert (board["count"], board["questions"]) == (5, [each.pk for each in scored])
    part = ann.read("contests/league/leaderboard/", limit=2, offset=1)
    assert part["results"] == board["results"][1:3]


def test_a_total_is_made_of_its_scores_even_while_results_are_pending(scored, organiser, visitor):
    def check(*, is_pending, questions):
        board = visitor.read("contests/league/leaderboard/")
        assert board["is_pending"] == is_pending
        for row in board["results"]:
            own = visitor.read(f"contests/league/entrants/{row['entrant']}/scores/")
            total = sum(each["score"] * each["weight"] for each in own["results"])
            assert (own["entry"], own["count"]) == (row, questions)
            assert total == pytest.approx(row["total"])

    check(is_pending=False, questions=2)
    resolutions.undo(scored[0], organiser.user)
    check(is_pending=True, questions=2)
    assert visitor.read(f"questions/{scored[0].pk}/scores/")["results"] == []
    build.work()
    check(is_pending=False, questions=1)


def test_a_deleted_accounts_name_goes_at_once(scored, ann, visitor):
    assert b"Ann" in visitor.get("contests/league/leaderboard/").content
    accounts.delete(ann.user)
    assert b"Ann" not in visitor.get("contests/league/leaderboard/").content


def test_a_questions_scores_come_best_first(scored, visitor):
    rows = visitor.read(f"questions/{scored[0].pk}/scores/")["results"]
    assert [row["name"] for row in rows] == ["Ann", "Community Prediction", "Bot", "Bob"]
    assert (rows[0]["error"], rows[0]["log"]) == pytest.approx((0.04, math.log(0.8)))


def test_track_records_narrow_by_category(scored, ann):
    for path in ("track-record/", "contests/league/track-record/"):
        whole, sport = ann.read(path), ann.read(path, category="Sport")
        assert whole["categories"] == ["Sport", "Weather"]
        assert [each["record"]["binary"]["questions"] for each in (whole, sport)] == [2, 1]
        assert whole["record"]["binary"]["community_brier"] == pytest.approx(0.25)
        assert fault(ann.get(path, category="Opera")) == (400, "category")
    entrant = ann.read("contests/league/leaderboard/")["my_entry"]["entrant"]
    own = ann.read(f"contests/league/entrants/{entrant}/track-record/")
    assert own["record"]["entrant"]["binary"]["brier"] == pytest.approx(0.04)


def test_every_type_has_results_and_ten_answers_rank_on_the_site(contest, ann, player):
    outcomes = ("yes", "Red", "40", "2", "2031-06-01")
    for kind, outcome in [*zip(KINDS.values(), outcomes, strict=True)] * 2:
        question = build.question(contest, kind)
        ann.forecast(question)
        player.forecast(question)
        build.resolve(question, outcome)
    build.work()
    record = ann.read("contests/league/track-record/")["record"]
    assert [part["questions"] for part in record.values()] == [2, 2, 6]
    first, _ = ann.read("leaderboard/")["results"]
    assert (first["user"]["username"], first["rank"], first["answered"]) == ("Ann", 1, 10)


def test_a_bundle_is_built_on_request_and_named_only_for_organisers(scored, organiser, ann):
    def files(caller, **query):
        waiting = caller.get("contests/league/bundle.zip", **query)
        assert (waiting.status_code, waiting["Retry-After"]) == (202, "1")
        build.work()
        return ZipFile(BytesIO(caller.get("contests/league/bundle.zip", **query).content))

    plain = files(ann)
    assert b"Ann" not in plain.read("forecasts.csv")
    assert b"Ann" in files(organiser, named="true").read("forecasts.csv")
    assert ann.get("contests/league/bundle.zip", named="true").status_code == 403
    record = ann.read("contests/league/track-record/")["record"]
    assert json.loads(plain.read("track-record.json"))["binary"].keys() == record["binary"].keys()


def test_releases_and_the_leaderboard_download(scored, contest, visitor):
    releases.finalise(contest, None)
    assert visitor.read("contests/league/releases/")["results"] == []
    assert visitor.get("contests/league/releases/1/bundle.zip").status_code == 404
    build.work()
    [release] = visitor.read("contests/league/releases/")["results"]
    assert (
        "forecasts.csv"
        in ZipFile(BytesIO(visitor.client.get(release["bundle"]).content)).namelist()
    )
    table = visitor.get("contests/league/leaderboard.csv").content.decode("utf-8-sig")
    assert "Ann" in next(row for row in csv.reader(table.splitlines()) if "1" in row[:2])
