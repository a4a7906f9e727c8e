from types import SimpleNamespace

import pytest
from django.core.management import execute_from_command_line

from contest.management import score
from tests.web.fixtures import *  # noqa: F403

QUESTIONS = """id,title,open_time,close_time,resolution
snow,Will it snow?,2029-01-01,2029-01-11,yes
rain,Will it rain?,2029-01-01,2029-01-11,no
"""
FORECASTS = """question,forecaster,time,value
snow,Ann,2029-01-01,0.8
snow,Bob,2029-01-06,0.4
rain,Ann,2029-01-02,0.3
rain,Bob,2029-01-03,0.5
"""


@pytest.fixture
def foretally(capsys, monkeypatch):
    """Run a command in this process, on the test's database. A traceback fails the test."""
    # Django would close the connection that holds the test's transaction.
    monkeypatch.setattr("django.core.management.base.connections.close_all", lambda: None)

    def run(command, *arguments):
        words, code = [str(each) for each in arguments], 0
        try:
            if command == "score":
                score.main(words)
            else:
                execute_from_command_line(["foretally", command, *words])
        except SystemExit as stop:
            code = stop.code
        out, err = capsys.readouterr()
        if isinstance(code, str):
            code, err = 1, err + code
        return SimpleNamespace(code=code, out=out, err=err)

    return run


@pytest.fixture
def files(tmp_path):
    """A small contest's two files."""
    paths = tmp_path / "questions.csv", tmp_path / "forecasts.csv"
    for path, text in zip(paths, (QUESTIONS, FORECASTS), strict=True):
        path.write_text(text)
    return paths
