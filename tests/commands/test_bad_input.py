"""Bad input exits non-zero, says where and why, and writes nothing."""

import pytest

from contest.models import Contest, Question


@pytest.fixture(params=["score", "import_contest"])
def refusal(request, foretally, tmp_path):
    def run(*arguments):
        own = ["cup"] if request.param == "import_contest" else ["--out", tmp_path / "out"]
        done = foretally(request.param, *own, *arguments)
        assert done.code
        assert not (tmp_path / "out").exists()
        assert not Contest.objects.exists()
        return done.err

    return run


@pytest.mark.parametrize(
    ("file", "good", "bad", "expected"),
    [
        (1, "0.4", "likely", ["forecasts.csv", "row 3", "value", "likely"]),
        (1, "rain,Bob", "hail,Bob", ["forecasts.csv", "row 5", "question", "hail"]),
        (1, "2029-01-06", "Twelfth Night", ["forecasts.csv", "row 3", "time", "Twelfth Night"]),
        (0, ",no", ",perhaps", ["questions.csv", "row 3", "resolution", "perhaps"]),
        (0, "11,yes", "01,yes", ["questions.csv", "row 2", "close_time", "close after it opens"]),
    ],
)
def test_a_bad_cell(refusal, files, file, good, bad, expected):
    files[file].write_text(files[file].read_text().replace(good, bad))
    message = refusal(*files)
    assert [text for text in expected if text not in message] == []


def test_an_ambiguous_file_names_the_option_that_settles_it(refusal, files):
    files[1].write_text("Name,Q1\nAnn,1\nBob,0")
    assert "--scale" in refusal(*files)


@pytest.mark.parametrize("name", ["missing.csv", "."])
def test_something_that_is_not_a_file(refusal, files, tmp_path, name):
    assert (tmp_path / name).name in refusal(files[0], tmp_path / name)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--timezone Mars/Olympus", "not a time zone"),
        ("--min-answers -1", "answers cannot"),
        ("--group Team", "Team"),
        ("--prize-pool 40 --min-payout 50", "more than the prize pool"),
        ("--prize-pool nan", "amount"),
        ("--encoding klingon", "not an encoding"),
    ],
)
def test_a_bad_option(refusal, files, options, expected):
    assert expected in refusal(*files, *options.split())


@pytest.mark.parametrize(
    "arguments",
    [
        *([slug] for slug in ("no spaces", "x" * 61, "2030", "new", "")),
        ["cup", "--title", "x" * 201],
        ["cup", "--min-answers", str(10**30)],
    ],
)
def test_a_contest_that_cannot_be_stored(foretally, files, arguments):
    for rehearsal in ([], ["--dry-run"]):
        done = foretally("import_contest", arguments[0], *files, *arguments[1:], *rehearsal)
        assert done.code
        assert "cannot" in done.err
    assert not Question.objects.exists()


@pytest.mark.parametrize("command", ["export_contest", "recompute", "token"])
def test_an_unknown_name(foretally, tmp_path, command):
    options = ["--out", tmp_path / "out"] * (command == "export_contest")
    done = foretally(command, "nope", *options)
    assert (bool(done.code), done.out) == (True, "")
    assert "“nope”" in done.err
    assert not (tmp_path / "out").exists()
