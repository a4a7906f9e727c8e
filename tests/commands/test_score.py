import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from tests.web.browsing import rows_of

MANAGE = Path(__file__).parents[2] / "manage.py"


def test_it_prints_the_rule_and_the_leaderboard_and_makes_no_data_folder(files, tmp_path):
    home = tmp_path / "home"
    home.mkdir()
    settings = {"FORETALLY_DATA_DIR": str(home / "data"), "DATABASE_URL": "nonsense"}
    done = subprocess.run(
        [sys.executable, MANAGE, "score", *files, "--out", tmp_path / "out"],
        env=os.environ | settings | {"HOME": str(home), "PYTHONIOENCODING": "ascii"},
        cwd=home,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "Rule: Sum of time-averaged Peer scores" in done.stdout
    # 100 × (0.5 ln 2 + 0.8 ln 1.4)
    assert re.search(r"1\W+Ann\W+61\.6 ", done.stdout)
    assert list(home.iterdir()) == []


def test_a_sheet_is_scored_at_the_close_by_default(foretally, files):
    files[1].write_text("Name,Will it snow?\nAnn,80\nBob,40")
    assert "Rule: Sum of spot Peer scores" in foretally("score", *files).out


def test_the_result_files_have_their_columns_and_keys(foretally, files, tmp_path):
    foretally("score", *files, "--out", tmp_path / "new" / "out")
    written = {path.name: path.read_bytes() for path in (tmp_path / "new" / "out").iterdir()}
    assert written.keys() == {"scores.csv", "leaderboard.csv", "track-record.json", "report.html"}
    assert ",".join(rows_of(written["scores.csv"])[0]) == (
        "question,forecaster,coverage,brier,crps,log,baseline,peer,relative"
    )
    standings = rows_of(written["leaderboard.csv"])
    assert ",".join(standings[0]).startswith(
        "rank,forecaster,total,answered,coverage,percentile,prize_share,rank_low,rank_high"
    )
    ranks = {row["forecaster"]: row["rank"] for row in standings}
    assert ranks == {"Ann": "1", "Bob": "2", "Community Prediction": "", "Skill Prediction": ""}
    record = json.loads(written["track-record.json"], parse_constant=pytest.fail)
    assert record["binary"]["questions"] == 2
    for key in ("community_brier", "skill_brier", "share_worse_if_calibrated"):
        assert 0 < record["binary"][key] < 1
    ranged = ("questions", "community_crps", "skill_crps", "uniform_crps")
    assert [record["ranged"][key] for key in ranged] == [0, None, None, None]


def test_the_report_needs_no_other_file(foretally, files, tmp_path):
    foretally("score", *files, "--out", tmp_path, "--title", "<b>Cup</b>")
    html = (tmp_path / "report.html").read_text()
    page = BeautifulSoup(html, "html.parser")
    assert page.h1.get_text() == "<b>Cup</b>"
    assert "Ann" in page.select_one(".standings").get_text()
    assert page.svg
    assert not page.select('script, link, [src], [href]:not([href^="#"])')
    assert not re.search(r"@import|url\((?![\"']?(#|data:))", html)


def test_a_files_text_cannot_command_the_terminal(foretally, files):
    rows = "Name,Q1,\x1b[2JNotes,Team\n\x1b]0;x\x07[red]Ann[/red],80,a,\x9b31mOwls\nBob,{},b,"
    files[1].write_text(rows.format(40))
    done = foretally("score", *files, "--group", "Team")
    assert "[red]Ann[/red]" in done.out
    files[1].write_text(rows.format("\x1b[2J"))
    failed = foretally("score", *files)
    assert failed.code
    assert not re.search("[\x07\x1b\x9b]", done.out + failed.err)


def test_an_unwritable_folder_is_explained(foretally, files):
    done = foretally("score", *files, "--out", files[0] / "out")
    assert done.code
    assert "Cannot write to" in done.err
