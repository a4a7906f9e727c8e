import pytest
from django.apps import apps

from contest.models import Contest, Entrant, Forecast, results
from contest.services import imports
from tests import build
from tests.web.browsing import rows_of, visit
from tests.web.world import World, cast, forget_caches

RESULT_FILES = ("scores.csv", "leaderboard.csv", "track-record.json")


def test_an_import_is_private_scored_and_keeps_its_own_dates(foretally, files, ann):
    assert foretally("import_contest", "cup", *files, "--title", "Last year").code == 0
    contest, admin = Contest.objects.get(), build.user(is_admin=True)
    assert visit(ann, contest).status == 404
    page = visit(admin, contest, "leaderboard")
    assert page.ranks() == [("1", "Ann"), ("2", "Bob")]
    assert "pending" not in page
    assert "Closed 11 Jan 2029, 00:00 UTC" in visit(admin, contest.questions.first())
    assert not ann.entries.exists()


def test_a_dry_run_stores_nothing(foretally, files):
    done = foretally("import_contest", "cup", *files, "--dry-run")
    assert done.code == 0
    assert "4 forecasts from 2 entrants" in done.out
    assert not Contest.objects.exists()


def test_a_taken_address_is_left_alone(foretally, files, contest):
    for options in ([], ["--dry-run"]):
        assert "is taken" in foretally("import_contest", "cup", *files, *options).err
    assert not Contest.objects.get().questions.exists()


def test_an_interrupted_import_leaves_nothing(foretally, files, monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    monkeypatch.setattr(imports, "checkpoint", interrupt)
    assert foretally("import_contest", "cup", *files).code == 130
    assert not any(model.objects.exists() for model in (Contest, Entrant, Forecast))


def test_what_a_killed_import_left_is_hidden_and_replaced(foretally, files):
    left = build.contest("cup", is_ready=False)
    assert visit(build.user(is_admin=True), left).status == 404
    for options in (["--dry-run"], ["--public"]):
        assert foretally("import_contest", "cup", *files, *options).code == 0
    assert len(visit(None, left, "leaderboard").ranks()) == 2


def test_score_on_an_export_gives_the_same_results(foretally, tmp_path):
    people = cast()
    world = World("cup", people, blind=True, min_answers=2)
    build.played(world.contest, {build.user("Zoë  B."): 0.2, people.player: 0.7})
    assert foretally("export_contest", "cup", "--out", tmp_path).code == 0
    pair = tmp_path / "questions.csv", tmp_path / "forecasts.csv"
    options = ["--timing", "spot", "--min-answers", 2, "--prize-pool", 100]
    foretally("score", *pair, *options, "--out", tmp_path / "again")
    for name in RESULT_FILES:
        assert (tmp_path / "again" / name).read_text() == (tmp_path / name).read_text()
    assert b"@example" not in pair[1].read_bytes()

    # A copy is as blind as the original.
    foretally("import_contest", "copy", *pair, "--public")
    copied = Contest.objects.get(slug="copy").questions.get(key=world.open[0].key)
    assert "The crowd is hidden" in visit(None, copied)


def test_a_contest_with_nothing_scored_exports(foretally, contest, tmp_path):
    build.question(contest)
    assert foretally("export_contest", "cup", "--out", tmp_path).code == 0
    assert rows_of((tmp_path / "leaderboard.csv").read_bytes()) == []


@pytest.mark.parametrize("which", [[], ["cup"]])
def test_recompute_restores_deleted_results(foretally, which):
    World("cup", cast())
    tables = [model for model in apps.get_models() if model.__module__ == results.__name__]

    def digests():
        return {model: sorted(model.objects.values_list("digest")) for model in tables}

    before = digests()
    assert all(before.values())
    for model in tables:
        model.objects.all().delete()
    forget_caches()
    assert "No scores yet" in visit(None, "/contests/cup/leaderboard/")
    assert foretally("recompute", *which).code == 0
    assert digests() == before
