"""Final results, and the files that anyone can recompute them from."""

import shlex
from datetime import UTC, datetime
from decimal import Decimal

import pytest

from contest.management import score
from contest.services import accounts, resolutions
from scoring import Binary, Date
from tests import build
from tests.web.browsing import bundle_of, rows_of, unzip, visit

RESULT_FILES = ("scores.csv", "leaderboard.csv", "track-record.json")


def finalise(organiser, contest, **typed):
    page = visit(organiser, contest, "finalise").press("Publish release", typed)
    build.work()
    return page


@pytest.fixture
def recompute(tmp_path, monkeypatch):
    """Follow a bundle's README, and return the result files that it makes."""
    monkeypatch.chdir(tmp_path)

    def run(files):
        for name, data in files.items():
            (tmp_path / name).write_bytes(data)
        program, command, *arguments = shlex.split(files["README.txt"].decode().splitlines()[-1])
        assert (program, command) == ("foretally", "score")
        score.main(arguments)
        return {name: (tmp_path / "recomputed" / name).read_bytes() for name in RESULT_FILES}

    return run


@pytest.mark.parametrize(
    "rule",
    [
        {"prize_pool": Decimal("1000.50"), "min_payout": 5, "min_answers": 2},
        {"timing": "spot", "score": "relative", "total": "mean", "bots_are_peers": True},
    ],
)
def test_the_command_in_a_bundle_recomputes_it_byte_for_byte(organiser, clock, recompute, rule):
    contest = build.contest("cup", organiser, **rule)
    people = [build.user(f"Player {n}") for n in range(6)]
    people.append(accounts.create_bot(organiser, "Bot"))
    asked = [build.question(contest, kind, weight=n / 2) for n, kind in enumerate(build.KINDS, 1)]
    for turn, question in enumerate(asked):
        for number, person in enumerate(people[::-1][: 7 - turn % 2]):
            clock.wait(hours=1, microseconds=7)
            build.lean(person, question, ((number + turn) % 7 + 1) / 9)
        clock.wait(hours=1)
        build.forecast(people[2], question)
    build.rule_on(people[3].entries.get(), unranked=True, group="Staff")
    build.rule_on(people[4].entries.get(), disqualified=True)
    for question, outcome in zip(asked, build.KINDS.values(), strict=True):
        build.resolve(question, outcome)
    build.lean(people[0], build.question(contest), 0.5)
    build.work()
    finalise(organiser, contest)

    files = unzip(visit(None, contest, "release_bundle", 1).content)
    assert recompute(files) == {name: files[name] for name in RESULT_FILES}
    assert b"Player" not in b"".join(files.values())
    names = {f"Forecaster {each.pk}": each.name for each in contest.entrants.all()}
    released = {
        names.get(r["forecaster"], r["forecaster"]): r for r in rows_of(files["leaderboard.csv"])
    }
    live = {r["forecaster"]: r for r in rows_of(visit(None, contest, "leaderboard_file").content)}
    assert live.keys() == released.keys()
    for name, row in live.items():
        assert float(row.pop("total")) == pytest.approx(float(released[name]["total"]))
        assert (row["rank"], row["prize"]) == (released[name]["rank"], released[name]["prize"])
    assert live["Player 3"]["rank"] == ""
    assert "Player 4" not in live
    assert sum(Decimal(row["prize"] or 0) for row in live.values()) == rule.get("prize_pool", 0)


def test_a_release_never_changes_and_a_correction_shows_what_moved(organiser, ann, bob):
    contest, cy = build.contest(None, organiser, timing="spot", prize_pool=90), build.user("Cy")
    question = build.played(contest, {ann: 0.8, bob: 0.4, cy: 0.5}, title="Snow?")
    finalise(organiser, contest)

    def first_release():
        page = visit(None, contest, "release", 1)
        return page.table(), page.texts(".lead"), visit(None, contest, "release_bundle", 1).content

    frozen = first_release()
    assert {row["Forecaster"]: row["Prize"] for row in frozen[0]}["Ann"] == "$90.00"
    assert "These results are final" in visit(None, contest, "leaderboard")
    assert "Nothing has changed" in finalise(organiser, contest, note="Again").errors

    build.resolve(question, "no")
    build.rule_on(cy.entries.get(), disqualified=True)
    assert "still being computed" in finalise(organiser, contest, note="Too soon").errors
    assert "Results have moved" in visit(None, contest, "leaderboard")
    assert "Say what this release corrects" in finalise(organiser, contest).errors
    finalise(organiser, contest, note="It was No")

    second = visit(None, contest, "release", 2)
    assert "“Snow?” was Yes, and is now No." in second
    assert "No longer listed: Cy." in second
    assert second.ranks()[0] == ("1", "Bob Was rank 3, total −45.8, prize $0.00")
    assert first_release() == frozen
    assert "corrected by release 2" in visit(None, contest, "release", 1)


def test_finalising_twice_makes_one_release(organiser, contest, ann):
    build.played(contest, {ann: 0.8})
    form = visit(organiser, contest, "finalise")
    assert "Release 1 is being published" in form.press("Publish")
    form.press("Publish")
    build.work()
    form.press("Publish")
    assert contest.releases.count() == 1


def test_only_organisers_get_names_and_a_bundle_is_never_stale(organiser, contest, ann, bob):
    question = build.played(contest, {ann: 0.8, bob: 0.4})
    for user, has_names in ((organiser, True), (ann, False), (None, False)):
        assert (b"Bob" in bundle_of(user, contest, named="")["forecasts.csv"]) == has_names
    resolutions.undo(question, organiser)
    resolutions.reopen(question, organiser)
    assert visit(None, contest, "bundle").status == 202
    assert rows_of(bundle_of(None, contest)["forecasts.csv"]) == []


def test_exports_have_real_dates_and_columns_that_line_up(contest, ann):
    kind = next(kind for kind in build.KINDS if isinstance(kind, Date))
    question = build.question(contest, kind, close_time=datetime(2040, 3, 1, tzinfo=UTC))
    build.lean(ann, question, 0.5)
    build.resolve(question, "2040-08-10")
    files = bundle_of(None, contest)
    [row] = rows_of(files["questions.csv"])
    days = [row[name][:10] for name in ("min", "resolution", "close_time")]
    assert days == ["2039-01-01", "2040-08-10", "2040-03-01"]
    for name in ("scores.csv", "leaderboard.csv"):
        rows = rows_of(files[name])
        assert {"Community Prediction", "Skill Prediction"} < {row["forecaster"] for row in rows}
        assert all(None not in (*row, *row.values()) for row in rows)
        assert {row["coverage"] for row in rows} == {"1.0"}


def test_formulas_stay_text_in_every_download_and_read_back(organiser, contest, recompute, capsys):
    texts = ["=1+1", "+SUM(A1)", "-2+3", "@cmd"]
    asked = [build.question(contest, Binary(), title=text, categories=[text]) for text in texts]
    rows = (f"1,{text},0.{n},{text}" for n, text in enumerate(texts, 1))
    build.upload(contest, organiser, "\n".join(["question,forecaster,value,group", *rows]))
    build.resolve(asked[0], "yes")
    files = bundle_of(organiser, contest, named="")
    links = visit(organiser, contest, "manage_entrants").press("Download claim links")
    downloads = [data for name, data in files.items() if name.endswith(".csv")]
    for data in (*downloads, links.content, visit(None, contest, "leaderboard_file").content):
        cells = {cell for row in rows_of(data) for cell in row.values()}
        assert {f"'{text}" for text in texts} <= cells
        assert not cells & set(texts)
    recompute(files)
    assert set(texts) <= set(capsys.readouterr().out.split())


def test_a_release_is_what_was_finalised_or_nothing(organiser):
    contest = build.contest("cup", organiser)
    question = build.played(contest, {build.user(): 0.9, build.user(): 0.2})
    visit(organiser, contest, "finalise").press("Publish release")
    build.resolve(question, "no")
    build.work()
    build.work()
    assert not contest.releases.exists()
    assert "was not published, because the results changed" in visit(organiser, contest, "log")
    assert build.release(contest).number == 1
