"""Installed in an environment of its own, far from the checkout. It needs a package index."""

import re
import shutil
import subprocess
import sys

import pytest

from tests.operations.outside import Visitor, among, family, query
from tests.site import MANAGE, Site

pytestmark = pytest.mark.slow
ROOT = MANAGE.parent


def run(*command):
    result = subprocess.run(list(map(str, command)), capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stdout + result.stderr


def copy_build_context(folder):
    """Only what the Dockerfile gets, so this shows too that it is enough."""
    folder.mkdir()
    for name in re.findall(r"^!(.+)", (ROOT / ".dockerignore").read_text(), re.MULTILINE):
        (shutil.copytree if (ROOT / name).is_dir() else shutil.copy)(ROOT / name, folder / name)
    return folder


def assert_it_serves_the_demo(folder, program):
    site = Site(folder, command=[program])
    site.environment.pop("PYTHONPATH", None)
    # Neither this nor anything in the working folder may stand in for the package.
    (folder / "contest.py").write_text("raise SystemExit('the wrong package')")
    with site.serving("--demo") as process:
        visitor = Visitor(site)
        [(slug,), *_] = query(site, "SELECT slug FROM contest_contest WHERE visibility = 'public'")
        for path in ("/", f"/contests/{slug}/", f"/contests/{slug}/leaderboard/", "/api/docs/"):
            page = visitor.get(path)
            assert page.status == 200
            assets = re.findall(r'"(/static/[^"]+)"', page.text)
            assert {visitor.get(asset).status for asset in assets} == {200}
        assert ["PYTHONPATH" in w.environ() for w in among(family(process), "--lane")] == [
            False
        ] * 2
    assert "Traceback" not in site.log


def test_serve_from_a_wheel_and_from_a_git_url(tmp_path):
    source = copy_build_context(tmp_path / "source")
    run(sys.executable, "-m", "build", "--wheel", "--outdir", tmp_path, source)
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    pip, program = tmp_path / "venv/bin/pip", tmp_path / "venv/bin/foretally"
    run(pip, "install", "--no-compile", *tmp_path.glob("*.whl"))
    assert_it_serves_the_demo(tmp_path / "from-wheel", program)

    run(pip, "uninstall", "--yes", "foretally")
    run(pip, "install", f"git+{ROOT.as_uri()}")
    assert_it_serves_the_demo(tmp_path / "from-git", program)
