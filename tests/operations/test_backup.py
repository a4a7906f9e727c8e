import gzip
import itertools
import stat
import subprocess
from pathlib import Path

import pytest

from tests.operations import inside
from tests.operations.outside import call, query
from tests.operations.traffic import Traffic
from tests.site import Site

slow = pytest.mark.slow
either = pytest.mark.parametrize("kind", ["sqlite", pytest.param("postgres", marks=slow)])
# What version 1.0 wrote, before gzip. It is never to be made again: it stands for users' files.
FIRST_VERSION = Path(__file__).with_name("backup-1.0.jsonl")


@pytest.fixture(scope="module")
def lines():
    return FIRST_VERSION.read_bytes().splitlines(keepends=True)


def export(site, slug="cup"):
    site.run("export_contest", slug, "--out", site.folder / slug)
    return {path.name: path.read_bytes() for path in (site.folder / slug).iterdir()}


def refusal(site, *arguments):
    result = site.run(*arguments, check=False)
    assert result.returncode == 1
    assert "Traceback" not in result.stderr
    return result.stderr


@pytest.mark.parametrize(
    "kinds",
    [
        ("sqlite", "sqlite"),
        pytest.param(("sqlite", "postgres"), marks=slow),
        pytest.param(("postgres", "sqlite"), marks=slow),
    ],
    ids=" to ".join,
)
def test_a_restored_site_holds_and_exports_the_same(new_site, kinds):
    old, new = map(new_site, kinds)
    old.run("migrate")
    call(old, inside.add_one_of_everything)
    old.run("backup")
    [backup] = old.folder.glob("foretally-*.backup")
    assert stat.S_IMODE(backup.stat().st_mode) == 0o600

    new.run("restore", backup)
    assert query(new, "SELECT kind FROM contest_job WHERE stale_since > 0") == []
    held = call(old, inside.fingerprints)
    assert call(new, inside.fingerprints) == held
    for model in ("Release", "UploadChunk", "Token", "EmailAddress", "Comment", "Analysis"):
        assert held[model][0] > 0
    assert export(new) == export(old)
    assert call(new, inside.carry_on) is True


@slow
def test_the_demo_goes_to_postgres_and_back(new_site):
    sites = [new_site(kind) for kind in ("sqlite", "postgres", "sqlite")]
    with sites[0].serving("--demo"):
        pass
    for old, new in itertools.pairwise(sites):
        old.run("backup", "--out", old.folder / "saved")
        new.run("restore", old.folder / "saved")
    for (slug,) in query(sites[0], "SELECT slug FROM contest_contest"):
        assert export(sites[0], slug) == export(sites[1], slug) == export(sites[2], slug)


@slow
@pytest.mark.parametrize(
    "kinds", [("sqlite", "postgres"), ("production", "sqlite")], ids=" to ".join
)
def test_a_backup_of_a_busy_site_is_of_one_moment(new_site, kinds):
    old, new = map(new_site, kinds)
    with old.serving(), Traffic(old) as traffic:
        traffic.flow()
        before = len(traffic.acknowledged)
        old.run("backup", old.folder / "saved")
    assert traffic.faults == []
    new.run("restore", old.folder / "saved")
    # The two tables are written together, and read far apart.
    latest = "(SELECT MAX(time) FROM contest_forecast WHERE question_id = contest_question.id)"
    assert query(new, f"SELECT id FROM contest_question WHERE last_forecast != {latest}") == []
    traffic.site, traffic.acknowledged = new, traffic.acknowledged[:before]
    with new.serving():
        traffic.audit()


@either
def test_a_backup_from_the_first_version_restores_through_a_pipe(new_site, kind, lines):
    site = new_site(kind)
    site.run("migrate")
    command = [*site.command, "restore", "-"]
    subprocess.run(command, input=gzip.compress(b"".join(lines)), env=site.environment, check=True)
    assert call(site, inside.carry_on) is True
    assert query(site, "SELECT COUNT(*) FROM contest_questionscores") == [(2,)]
    assert "already holds a site" in refusal(site, "restore", save(site, lines))
    assert query(site, "SELECT 1 FROM contest_user WHERE username = 'newcomer'")


@either
def test_a_backup_is_restored_at_its_own_version_and_then_migrated(new_site, kind):
    old, new = new_site(), new_site(kind)
    old.run("migrate", "contest", "0001")
    query(
        old,
        "INSERT INTO contest_user (username, password, email, is_active, is_admin, is_host,"
        " wants_mail, date_joined) VALUES ('Ann', '!', '', 1, 0, 0, 1, '2026-01-01 00:00:00')",
    )
    piped = subprocess.check_output([*old.command, "backup", "-"], env=old.environment)
    assert b"0002_storage" not in gzip.decompress(piped)
    (new.folder / "saved").write_bytes(piped)
    new.run("restore", "saved")
    new.run("migrate", "--check")
    assert query(new, "SELECT username FROM contest_user") == [("Ann",)]


def save(site, lines, cut=None):
    (site.folder / "saved").write_bytes(gzip.compress(b"".join(lines))[:cut])
    return "saved"


@either
def test_a_bad_file_restores_nothing(new_site, kind, lines):
    site = new_site(kind)
    users = next(n for n, line in enumerate(lines) if b'"table":"contest_user"' in line) + 1
    newer = lines[0].replace(b'"migrations":[', b'"migrations":[["contest","9999_later"],')
    for content, cut, message in [
        (lines, -4, "cut short"),
        (lines, 2000, "cut short"),
        (lines[:-1], None, "cut short"),
        ([*lines[:users], *lines[users + 1 : -1], lines[users], lines[-1]], None, "Nothing was"),
        ([b"name,1\n"], None, "not a Foretally backup"),
        (lines, 0, "not a Foretally backup"),
        ([newer, *lines[1:]], None, "newer Foretally"),
    ]:
        assert message in refusal(site, "restore", save(site, content, cut))
    assert "No such file" in refusal(site, "restore", "missing")
    assert "no site here" in refusal(site, "backup")
    assert not list(site.folder.glob("*.backup"))
    site.run("restore", save(site, lines))


def test_backup_replaces_only_another_backup(tmp_path):
    site = Site(tmp_path)
    site.run("migrate")
    site.run("backup", "saved")
    site.run("backup", "saved")
    assert "is not a backup" in refusal(site, "backup", "data/foretally.sqlite3")
    assert query(site, "PRAGMA integrity_check") == [("ok",)]
